"""Reads a dictionary file: SKK's lines, or the rows that input methods export.

A row is a reading, a surface, a part of speech and perhaps a comment, with tabs between them.
"""

import logging
import os
import re

from kanaforge.text.files import (
    READING_TITLES,
    SPACES,
    compose_marks,
    decode,
    is_heading,
    read_file,
    split_cells,
)
from kanaforge.text.kana import READING
from kanaforge.user_words.dictionaries import skk
from kanaforge.user_words.dictionaries.entry import (
    MAX_WORD_CHARACTERS,
    DictionaryEntry,
    Role,
    normal_reading,
    role_of,
)
from kanaforge_schemas.errors import InputError

_LISTED_LINES = 10

# Nearly every line of a large file has one of two plain shapes. One pass of this expression
# splits those, several times faster than the line parsers, which get the others (`rest`).
_UP_TO_LIMIT = f"{{1,{MAX_WORD_CHARACTERS}}}+"
_LINE = re.compile(
    rf"""^(?:
        (?!(?:{READING_TITLES})\t) (?P<reading>[{READING}]{_UP_TO_LIMIT})
        (?: \t (?P<surface>[^\s"]{_UP_TO_LIMIT}) \t (?P<pos>[^\s"]++) (?:\t.*+)?
          | \ / (?P<candidates>[^\s(;]{_UP_TO_LIMIT}) (?<=/) )
        | (?P<rest>.*+)
    )$""",
    re.MULTILINE | re.VERBOSE,
)

_log = logging.getLogger("kanaforge")


def read_dictionary(path: str | os.PathLike[str]) -> list[DictionaryEntry]:
    return parse_dictionary(read_file(path), os.fspath(path))


def parse_dictionary(content: bytes, where: str) -> list[DictionaryEntry]:
    """The entries in the file's order, which is its order of preference. `where` names the file.

    Unusable lines are skipped with one warning, unless they outnumber the others.
    """
    entries: list[DictionaryEntry] = []
    labels: dict[str, tuple[str, Role]] = {}
    usable, skipped, first_cause = 0, [], ""
    new_entry = tuple.__new__  # Skips the Python-level constructor, which would double the time.
    unlabelled = "", Role.WORD
    for number, line in enumerate(_LINE.finditer(_decode(content, where)), start=1):
        reading, surface, pos, candidates, rest = line.groups()
        if surface:
            label = labels.get(pos) or labels.setdefault(pos, (pos, role_of(pos)))
            entries.append(new_entry(DictionaryEntry, (reading, surface, *label)))
        elif candidates:
            for surface in filter(None, candidates.split("/")):
                entries.append(new_entry(DictionaryEntry, (reading, surface, *unlabelled)))
        elif _is_remark(rest := rest.lstrip(SPACES)):
            continue
        else:
            try:
                entries += _parse_line(rest)
            except ValueError as error:
                skipped.append(number)
                first_cause = first_cause or f"line {number}: {error}"
                continue
        usable += 1

    if len(skipped) > usable:
        count = f"{len(skipped):,} of its {len(skipped) + usable:,} lines are unusable"
        raise InputError(f"{where}, {first_cause} ({count})")
    if skipped:
        _log.warning("%s: skipped %s; %s", where, _locate(skipped), first_cause)
    elif usable and not entries:
        _log.warning("%s has no word with a kana reading", where)
    return entries


def _locate(lines: list[int]) -> str:
    listed = ", ".join(map(str, lines[:_LISTED_LINES])) + ", …" * (len(lines) > _LISTED_LINES)
    return f"{len(lines):,} unusable line{'s' * (len(lines) > 1)} ({listed})"


def _decode(content: bytes, where: str) -> str:
    try:
        text = decode(content, where, skk.declared_encoding(content, where) or "UTF-8")
    except InputError as error:
        if content.startswith(b";") and isinstance(error.__cause__, UnicodeError):
            hint = "the first line must name the coding, as in `;; -*- coding: euc-jp -*-`"
            raise InputError(f"{error} ({hint})") from error
        raise
    return compose_marks(text)


def _is_remark(line: str) -> bool:
    """An empty row, a comment, a line of MS-IME's header, or the titles of the columns."""
    if "\t" not in line:
        return not line.strip() or line.startswith((";", "#", "!"))
    cells = split_cells(line)
    is_header = line.startswith("!") and len(cells) == 1  # a spreadsheet pads it with tabs
    return is_header or not any(cells) or line.startswith((";", "#")) or is_heading(cells)


def _parse_line(line: str) -> list[DictionaryEntry]:
    if skk.LINE_START.match(stripped := line.rstrip(f"\t{SPACES}")):
        entries = skk.parse_line(stripped)
    elif "\t" in line:
        reading, surface, pos = (*split_cells(line), "", "")[:3]
        if not surface and line.split("\t")[1] == "\u3000":  # the word is a full-width space
            surface = "\u3000"
        if not surface:
            raise ValueError("the word is empty")
        entries = [DictionaryEntry(normal_reading(reading), surface, pos, role_of(pos))]
    else:
        raise ValueError(
            f"{line[:40]!r} is not an entry: write reading, word and part of speech with tabs "
            "between them, or SKK's `reading /word/`; a comment starts with #"
        )
    for entry in entries:
        if len(entry.reading) > MAX_WORD_CHARACTERS or len(entry.surface) > MAX_WORD_CHARACTERS:
            raise ValueError(f"a reading or word is over {MAX_WORD_CHARACTERS} characters long")
    return entries
