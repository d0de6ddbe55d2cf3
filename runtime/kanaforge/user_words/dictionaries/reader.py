"""Reading a dictionary file of any supported format into entries."""

import os
import re

from kanaforge.text.files import decode, read_file
from kanaforge.text.kana import READING
from kanaforge.user_words.dictionaries import ime_export, skk
from kanaforge.user_words.dictionaries.entry import MAX_WORD_CHARACTERS, Entry
from kanaforge_schemas.errors import InputError

# Nearly every line of a large file has one of two plain shapes. One pass of this expression
# splits those, several times faster than the line parsers, which get the others (`rest`).
_UP_TO_LIMIT = f"{{1,{MAX_WORD_CHARACTERS}}}+"
_LINE = re.compile(
    rf"""^(?:
        (?!よみ\t) (?P<reading>[{READING}]{_UP_TO_LIMIT})
        (?: \t (?P<surface>[^\s"]{_UP_TO_LIMIT}) \t (?P<pos>[^\s"]++) (?:\t.*+)?
          | \ / (?P<candidates>[^\s(;]{_UP_TO_LIMIT}) (?<=/) )
        | (?P<rest>.*+)
    )$""",
    re.MULTILINE | re.VERBOSE,
)


def read_dictionary(path: str | os.PathLike[str]) -> list[Entry]:
    return parse_dictionary(read_file(path), os.fspath(path))


def parse_dictionary(content: bytes, where: str) -> list[Entry]:
    """The entries in the file's order, which is its order of preference. `where` names the file."""
    entries: list[Entry] = []
    labels: dict[str, str] = {}
    new_entry = tuple.__new__  # Skips the Python-level constructor, which would double the time.
    for number, line in enumerate(_LINE.finditer(_decode(content, where)), start=1):
        reading, surface, pos, candidates, rest = line.groups()
        if surface:
            pos = labels.setdefault(pos, pos)
            suppress = pos == ime_export.SUPPRESS_POS
            entries.append(new_entry(Entry, (reading, surface, pos, suppress)))
        elif candidates:
            for surface in candidates.split("/"):
                if surface:
                    entries.append(new_entry(Entry, (reading, surface, "", False)))
        else:
            try:
                entries += _parse_line(rest)
            except ValueError as error:
                raise InputError(f"{where}, line {number}: {error}") from error
    return entries


def _decode(content: bytes, where: str) -> str:
    try:
        return decode(content, where, skk.declared_encoding(content, where) or "UTF-8")
    except InputError as error:
        if content.startswith(b";") and isinstance(error.__cause__, UnicodeError):
            hint = "the first line must name the coding, as in `;; -*- coding: euc-jp -*-`"
            raise InputError(f"{error} ({hint})") from error
        raise


def _parse_line(line: str) -> list[Entry]:
    line = line.lstrip(" \u3000").rstrip("\t ")
    is_row = "\t" in line
    if not line or line.startswith((";", "#")) or (line.startswith("!") and not is_row):
        return []
    if skk.LINE_START.match(line):
        entries = skk.parse_line(line)
    elif is_row:
        entries = ime_export.parse_line(line)
    else:
        raise ValueError(
            f"{line[:40]!r} is not an entry: write reading, word and part of speech with tabs "
            "between them, or SKK's `reading /word/`; a comment starts with #"
        )
    for entry in entries:
        if len(entry.reading) > MAX_WORD_CHARACTERS or len(entry.surface) > MAX_WORD_CHARACTERS:
            raise ValueError(f"a reading or word is over {MAX_WORD_CHARACTERS} characters long")
    return entries
