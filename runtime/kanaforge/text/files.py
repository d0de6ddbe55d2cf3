"""Reading the text files that users write: test sets, dictionaries and settings."""

import codecs
import os
import re
import unicodedata
from collections.abc import Callable

from kanaforge_schemas.errors import InputError

MAX_FILE_BYTES = 256 << 20

SPACES = " \u3000\u00a0"
READING_TITLES = (
    "reading|yomi|yomigana|furigana|kana|hiragana|input"
    "|(?:読み|よみ|ヨミ)(?:がな|ガナ|仮名|かた|方)?|ふりがな|フリガナ|ひらがな|かな|カナ|入力"
)
SURFACE_TITLES = (
    "surface|word|kanji|expected|answer|output|target|text|sentence|reference|gold|correct"
    "|単語|語句|表記|正解|正答|正しい|解答|回答|答え|期待|漢字|変換|表層|候補|用語|出力|文章|原文"
)
"""The beginnings of such titles."""

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_HEADING = re.compile(f"(?:{READING_TITLES})\t(?:{SURFACE_TITLES})", re.IGNORECASE)
_WITH_MARKS = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_INNER_BYTE_ORDER_MARK = re.compile("(?<=[^\n\ufeff])\ufeff")


def read_file(path: str | os.PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> bytes:
    def read(size: int) -> bytes:
        with open(path, "rb") as file:
            return file.read(size)

    return read_within(max_bytes, read, os.fspath(path))


def read_within(max_bytes: int, read: Callable[[int], bytes], where: str) -> bytes:
    """A whole file, given a way to read its first so many bytes. `where` names it in errors."""
    try:
        content = read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {where}: {error.strerror}") from error
    if len(content) > max_bytes:
        raise InputError(f"{where} is over the limit of {max_bytes:,} bytes")
    return content


def decode(content: bytes, where: str, encoding: str = "UTF-8") -> str:
    """The text, with every line end made a line feed. A byte order mark overrides `encoding`."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "UTF-16"
    elif content.startswith(codecs.BOM_UTF8):
        encoding = "UTF-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{where}, line {line}: not {encoding}; save the file as UTF-8") from error
    if "\0" in text:
        raise InputError(
            f"{where} holds null bytes, so it is not {encoding} text; save it as UTF-8"
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\ufeff" in text[1:]:  # joined files, of which one may lack its last line end
        text = _INNER_BYTE_ORDER_MARK.sub("\n", text)
    return text.replace("\ufeff", "")


def compose_marks(text: str) -> str:
    """Undo NFD. Unlike NFC, this keeps the variant kanji that names are written with."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return _WITH_MARKS.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def split_cells(line: str) -> list[str]:
    """A tab-separated row, without the padding and the quoting that a spreadsheet adds."""
    cells = [cell.strip(SPACES) for cell in line.rstrip(f"\t{SPACES}").split("\t")]
    if '"' not in line:
        return cells
    # A word may itself be in quotes; a spreadsheet quotes every cell, or doubles a quote inside.
    all_quoted = cells[0].startswith('"')
    return [
        cell[1:-1].replace('""', '"')
        if _QUOTED_CELL.fullmatch(cell) and (all_quoted or '""' in cell[1:-1])
        else cell
        for cell in cells
    ]


def is_heading(cells: list[str]) -> bool:
    """Whether a row is the column titles of a table of readings and surfaces."""
    return bool(_HEADING.match("\t".join(cells)))
