"""CSV and TSV, as programs write them and as spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from kanaforge_pipeline.corpus.formats.fields import TextField, find_column, no_such_column
from kanaforge_pipeline.corpus.formats.records import (
    MAX_RECORD_CHARACTERS,
    Outcome,
    RecordFilter,
    Rejected,
    Unreadable,
    split_records,
)

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\0"
_OPENING_LINES = 50
_MIN_REGULAR_SHARE = 0.75
_COLUMN_NAME = re.compile(r"(?:[\w#][\w ()（）/・.#-]{0,30})?(?<![ぁ-ゖ]{3})")

csv.field_size_limit(MAX_RECORD_CHARACTERS)


@dataclass(frozen=True)
class _Layout:
    separator: str
    width: int
    column: int
    header: list[str] | None = None


def read_table(
    chunks: Iterable[str], field: TextField, separator: str, own: RecordFilter
) -> Iterator[Outcome]:
    """`separator` is the one that the file's name suggests. Its content may show another."""
    lines = split_records(chunks, "\n")
    opening = list(islice(lines, _OPENING_LINES))
    if not (layout := _find_layout(opening, field.name, separator)):
        return
    rows = _rows(chain(opening, lines), layout.separator, layout.width)
    if layout.header:  # What stands above it is a title.
        next(row for _, row in rows if row == layout.header)
    for line, row in own(rows):
        if row == layout.header or not any(row):  # Joined files repeat the header.
            continue
        if len(row) <= layout.column or any(row[layout.width :]):
            cause = f"a row of {len(row)} cells, where the table has {layout.width}"
            yield Rejected(line, cause, ",".join(row))
        else:
            yield field.document(row[layout.column])


def looks_like_table(head: str, wanted: str | None) -> bool:
    """For a file whose name does not say so, such as the .txt that Excel saves."""
    lines = head.split("\n")[:_OPENING_LINES]
    return any(_is_table(_opening_rows(lines, each), each, wanted) for each in _SEPARATORS)


def _is_table(rows: list[list[str]], separator: str, wanted: str | None) -> bool:
    is_by_number = (wanted or "").isdecimal()
    name = None if is_by_number else wanted
    if name and any(len(row) > 1 and find_column(name, row) is not None for row in rows):
        return True
    width = _usual_width(rows)
    regular = [row for row in rows if len(row) == width]
    if width < 2 or len(regular) < _MIN_REGULAR_SHARE * len(rows):
        return False
    header, *body = regular
    if is_by_number or (separator == "\t" and len(body) > 1 and all(row[0] for row in regular)):
        return True
    # Japanese prose has few ASCII commas, and its first line is not a row of short names.
    has_names = all(_COLUMN_NAME.fullmatch(cell) for cell in header)
    return has_names and not all(cell.isascii() for cell in chain(*body))


def _find_layout(opening: list[str], wanted: str, suggested: str) -> _Layout | None:
    """None for a file without rows."""
    opening = [line for line in opening if not line.startswith("sep=")]
    tables = {each: _opening_rows(opening, each) for each in suggested + _SEPARATORS}
    if not any(tables.values()):
        return None
    if not wanted.isdecimal():
        headed = [
            _Layout(separator if len(row) > 1 else _NO_SEPARATOR, len(row), column, row)
            for separator, rows in tables.items()
            for row in rows
            if (column := find_column(wanted, row)) is not None
        ]
        if headed:
            return headed[0]
    separator = max(tables, key=lambda each: _regular_rows(tables[each]))
    width = _usual_width(tables[separator])
    if not (wanted.isdecimal() and 1 <= int(wanted) <= width):
        first = next((row for row in tables[separator] if len(row) == width and all(row)), None)
        raise no_such_column(wanted, first or tables[separator][0])
    return _Layout(separator if width > 1 else _NO_SEPARATOR, width, int(wanted) - 1)


def _opening_rows(lines: list[str], separator: str) -> list[list[str]]:
    return [row for _, row in _rows(lines, separator, 0) if any(row)]


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _regular_rows(rows: list[list[str]]) -> int:
    width = _usual_width(rows)
    return sum(len(row) == width > 1 for row in rows)


def _rows(lines: Iterable[str], separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts. A `width` of 0 is for a look at the opening.

    Many TSV files quote nothing, so a cell may begin with a quotation mark that is only text.
    Where the quoting does not work out, the line is taken as it stands.
    """
    rest = iter(lines)
    returned: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := returned.popleft() if returned else next(rest, None)) is not None:
            taken.append(line)
            yield f"{line}\n"

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    while True:
        taken.clear()
        try:
            row = next(reader, None)
            if row is None:
                return
            is_sound = len(taken) == 1 or not _are_unquoted_rows(taken, separator, width)
        except csv.Error as error:
            if "end of data" in str(error) and separator != "\t" and width:
                raise Unreadable(
                    f"is cut short, or the quotation mark in line {number} is never closed"
                ) from error
            is_sound = False
        if not is_sound:
            row = _loose_row(taken[0], separator)
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = csv.reader(feed(), reader.dialect)
        yield number, row or []
        number += len(taken)


def _are_unquoted_rows(lines: list[str], separator: str, width: int) -> bool:
    return separator == "\t" and all(line.count("\t") == width - 1 for line in lines)


def _loose_row(line: str, separator: str) -> list[str]:
    if separator == "\t":
        return line.split("\t")
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
