"""Test sets: readings with their right answers.

A text file has one case a line, in any of three forms; `#` and `;;` start a comment line.

    なつはあつい<tab>夏は暑い<tab>夏はあつい     any number of right answers
    |なつは|あつい| |夏は|暑い|                 the Anthy corpus
    夏/なつ は/は 暑い/あつい                   Akaza's `surface/reading` tokens

A JSON file is AJIMEE-Bench's list of `input`, `expected_output` and `context_text`.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from kanaforge.text.files import (
    READING_TITLES,
    SPACES,
    SURFACE_TITLES,
    compose_marks,
    decode,
    read_file,
    split_cells,
)
from kanaforge.text.kana import HIRAGANA, KANJI, READING, to_hiragana
from kanaforge.text.normalize import normalize
from kanaforge_schemas.errors import InputError

MAX_CASE_CHARACTERS = 10_000
"""Edit distance takes quadratic time, and a case is a sentence or a paragraph."""

_ANSWER_TITLE = re.compile(SURFACE_TITLES, re.IGNORECASE)
_TITLES = {
    role: re.compile(titles, re.IGNORECASE)
    for role, titles in {
        "reading": READING_TITLES,
        "answer": f"(?:{SURFACE_TITLES}|alt|variant|other|別|他|許容).*|",
        "note": r"id|no\.?|index|(?:note|memo|comment|remark|source|status|categor|tag|date).*"
        "|番号|連番|備考|メモ|注記?|コメント|出典|状態|分類|日付|品詞",
    }.items()
}
_JSON_START = re.compile(r'\s*(?:\[\s*[{\["\]]|\{\s*")')
_ANTHY = re.compile(r"\|([^\t]+?)\|\s+\|([^\t]+)\|")
_TOKEN_GAP = re.compile(r" +|(?<![/ ])\u3000+(?!/)")
_KANJI = re.compile(f"[{KANJI}]")
_PASSES_THROUGH = re.compile(f"[a-z{KANJI}]")
_KANA_ONLY = re.compile(f"[{READING}、。]{{3,}}")
_HIRAGANA = re.compile(f"[{HIRAGANA}]")


class Case(NamedTuple):
    reading: str
    answers: tuple[str, ...]
    context: str = ""
    """Text already written to the left of the reading."""


def read_cases(path: str | os.PathLike[str]) -> list[Case]:
    return parse_cases(read_file(path), os.fspath(path))


def parse_cases(content: bytes, where: str) -> list[Case]:
    """The cases of a file's content, in order. `where` names the file in errors."""
    text = decode(content, where)
    cases = list(_json_cases(text, where) if _JSON_START.match(text) else _line_cases(text, where))
    if not cases:
        raise InputError(f"{where} holds no test case")
    return cases


def short_names(paths: Sequence[str]) -> list[str]:
    """Each file's own name, or its whole path where two files share a name."""
    names = [os.path.basename(path) for path in paths]
    return [
        name if names.count(name) == 1 else path for name, path in zip(names, paths, strict=True)
    ]


def _line_cases(text: str, where: str) -> Iterator[Case]:
    first: list[str] = []
    header: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        cells = split_cells(compose_marks(line))
        if not line.strip() or cells[0].startswith(("#", ";;")):
            continue
        first = first or cells
        try:
            if roles := _column_roles(cells):
                header = roles
                continue
            case = _checked(_line_case(_by_role(cells, header)))
        except ValueError as error:
            raise InputError(f"{where}, line {number}: {error}") from error
        # Joined files repeat their header.
        if not (cells == first and len(cells) > 1 and _is_titles(case)):
            yield case


def _column_roles(titles: list[str]) -> list[str]:
    """What each column holds, if this row has the usual titles of a header."""
    if not any(map(_TITLES["reading"].fullmatch, titles)):
        return []
    roles = [
        next((role for role, known in _TITLES.items() if known.fullmatch(title)), "")
        for title in titles
    ]
    if not any(_ANSWER_TITLE.match(title) for title in titles):
        return []
    if "" in roles:
        raise ValueError(
            f"does the column {titles[roles.index('')][:40]!r} hold answers? "
            "Give it the title `answer` or `note`"
        )
    return roles


def _by_role(cells: list[str], roles: list[str]) -> list[str]:
    """The reading, then the answers. Those past the header's end are answers too."""
    if len(cells) == 1 or not roles:
        return cells
    columns = list(zip_longest(cells, roles, fillvalue=""))
    reading = columns[roles.index("reading")][0]
    return [reading, *(cell for cell, role in columns if role in ("answer", ""))]


def _is_titles(row: Case) -> bool:
    """Kanji and Latin letters in a reading pass through, so a real case has them in its answer."""
    answer = normalize("".join(row.answers)).lower()
    return any(letter not in answer for letter in _PASSES_THROUGH.findall(row.reading.lower()))


def _line_case(cells: list[str]) -> Case:
    line = " ".join(cells).strip()
    if len(line) > 10 * MAX_CASE_CHARACTERS:
        raise ValueError(f"a case may have at most {MAX_CASE_CHARACTERS:,} characters")
    if line.startswith("|") and line.endswith("|") and (anthy := _ANTHY.fullmatch(line)):
        return Case(anthy[1].replace("|", ""), (anthy[2].replace("|", ""),))
    if len(cells) > 2 and cells[0].isdecimal() and _KANA_ONLY.fullmatch(cells[1]):
        raise ValueError("the first column holds a number: remove it, so that the reading is first")
    if len(cells) > 1:
        return Case(cells[0], tuple(filter(None, cells[1:])))
    if "/" not in line:
        raise ValueError(
            f"{line[:40]!r} is not a case: write the reading, a tab and the answer, "
            "or start a comment with #"
        )
    surfaces, readings = zip(*map(_split_token, _TOKEN_GAP.split(line)), strict=True)
    return Case("".join(readings), ("".join(surfaces),))


def _split_token(token: str) -> tuple[str, str]:
    half = token[: len(token) // 2]
    if half and token == f"{half}/{half}":  # Text that passes through may hold slashes itself.
        return half, half
    surface, _, reading = token.rpartition("/")
    if not surface or not reading:
        raise ValueError(f"the token {token[:40]!r} is not surface/reading")
    return surface, reading


def _json_cases(text: str, where: str) -> Iterator[Case]:
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{where}, line {error.lineno}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{where} is nested too deeply, or holds a huge number") from error
    if not isinstance(items, list):
        raise InputError(f"{where} must hold a JSON list of cases, as AJIMEE-Bench does")
    for number, item in enumerate(items, start=1):
        try:
            yield _checked(_json_case(item))
        except ValueError as error:
            raise InputError(f"{where}, item {number}: {error}") from error


def _json_case(item: Any) -> Case:
    match item:
        case {"input": str(reading), "expected_output": str() | list() as expected}:
            answers = [expected] if isinstance(expected, str) else expected
            context = item.get("context_text") or ""
            if not all(isinstance(each, str) for each in (*answers, context)):
                raise ValueError("`expected_output` and `context_text` must hold text")
            reading, *answers = (compose_marks(each).strip(SPACES) for each in (reading, *answers))
            return Case(to_hiragana(reading), tuple(answers), compose_marks(context))
    raise ValueError("a case needs `input` (text) and `expected_output` (a list of texts)")


def _checked(case: Case) -> Case:
    if not case.reading:
        raise ValueError("the reading is empty")
    if not case.answers or not all(case.answers):
        raise ValueError("the answer is empty")
    if max(map(len, (case.reading, *case.answers))) > MAX_CASE_CHARACTERS:
        raise ValueError(f"a case may have at most {MAX_CASE_CHARACTERS:,} characters")
    answer = case.answers[0]
    if _KANJI.search(case.reading) and _HIRAGANA.search(answer) and not _KANJI.search(answer):
        raise ValueError("the reading has kanji and the answer has none: are they swapped?")
    return case
