"""JSON Lines, which includes CirrusSearch dumps and wikiextractor's JSON, and JSON documents."""

import json
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from kanaforge_pipeline.corpus.formats import records
from kanaforge_pipeline.corpus.formats.fields import EACH, TextField
from kanaforge_pipeline.corpus.formats.records import (
    CutShort,
    Outcome,
    RecordFilter,
    Rejected,
    Unreadable,
    split_records,
)

_NOT_SPACE = re.compile(r"[^ \t\n]")
_DECODER = json.JSONDecoder()


def read_json_lines(chunks: Iterable[str], field: TextField) -> Iterator[Outcome]:
    is_cut = False
    for number, line in enumerate(split_records(chunks, "\n"), 1):
        is_cut = False
        if not line or line.isspace():
            continue
        try:
            record = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            is_cut = line.startswith("{") and not line.rstrip().endswith("}")
            yield Rejected(number, f"not JSON: {getattr(error, 'msg', 'too large')}", line)
            continue
        yield from _documents(record, field, number, line)
    if is_cut:
        raise CutShort("is cut short: it ends in the middle of a JSON record")


def read_json(chunks: Iterable[str], field: TextField, own: RecordFilter) -> Iterator[Outcome]:
    """A list of records, one record, or several in a row. One list item is in memory at a time."""
    values = own(_values(_JsonStream(chunks), field.path))
    for is_nested, run in groupby(values, lambda value: value.is_nested):
        if is_nested:
            yield from field.documents_in_list((value.line, value.content) for value in run)
        else:
            for value in run:
                yield from _documents(value.content, field, value.line)


def _documents(record: Any, field: TextField, line: int, excerpt: str = "") -> Iterable[Outcome]:
    if isinstance(record, str):
        return [field.document(record)]
    if isinstance(record, dict) and len(record) == 1 and "index" in record:
        return []  # CirrusSearch puts such a line before each page.
    return field.documents(record, line, excerpt)


class _Value(NamedTuple):
    line: int
    content: Any
    is_nested: bool = False
    """An item of the first list on the field's path, as opposed to a record."""


def _values(stream: _JsonStream, path: Sequence[str]) -> Iterator[_Value]:
    while opener := stream.peek():
        if opener == "[":
            yield from stream.items()
        elif opener == "{" and EACH in path:
            line = stream.line
            keys = yield from stream.items_under(path[: path.index(EACH)])
            if keys is not None:
                yield _Value(line, dict.fromkeys(keys, False))  # To be rejected, with its keys.
        else:
            yield stream.value()


class _JsonStream:
    """Steps through the outer brackets of a document, and lets `json` parse each value in them."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunks = iter(chunks)
        self._text = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def value(self, is_nested: bool = False) -> _Value:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # No token spans lines, so more text cannot mend a fault that a line end follows.
                if self._text.find("\n", error.pos) >= 0 or not self._read_more():
                    self._move_to(error.pos)
                    raise self._fault(error.msg.removesuffix(" at")) from error
            except (ValueError, RecursionError) as error:
                raise self._fault("a value is too large or nested too deeply") from error
            else:
                if self._is_whole(value, end) or not self._read_more():
                    line = self.line
                    self._move_to(end)
                    return _Value(line, value, is_nested)

    def items(self, is_nested: bool = False) -> Iterator[_Value]:
        for _ in self._members("[", "]"):
            yield self.value(is_nested)

    def items_under(self, keys: Sequence[str]) -> Generator[_Value, None, list[str] | None]:
        """Of the list under these nested keys. If there is none, returns the object's keys."""
        seen, is_found = [], False
        for _ in self._members("{", "}"):
            seen.append(str(self.value().content))
            self._take(":")
            opener, is_on_path = self.peek(), seen[-1] == keys[0]
            if is_on_path and opener == "[" and len(keys) == 1:
                yield from self.items(is_nested=True)
                is_found = True
            elif is_on_path and opener == "{" and len(keys) > 1:
                is_found = (yield from self.items_under(keys[1:])) is None
            else:
                deque(self.items() if opener == "[" else [self.value()], maxlen=0)
        return None if is_found else seen

    def _members(self, opener: str, closer: str) -> Iterator[None]:
        """Stops before each member, for the caller to read it."""
        self._take(opener)
        if self.peek() != closer:
            yield
            while self.peek() != closer:
                self._take(",")
                if self.peek() == closer:
                    raise self._fault(f"a comma before '{closer}'")
                yield
        self._take(closer)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._fault(f"Expecting '{mark}'")
        self._at += 1

    def _is_whole(self, value: Any, end: int) -> bool:
        """A number may go on in the next chunk, as 1 does in 1e+5."""
        return not isinstance(value, int | float) or end + 2 < len(self._text)

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Doubles the unread text, so that a long value is parsed only a few times."""
        unread = self._text[self._at :]
        if len(unread) > records.MAX_RECORD_CHARACTERS:
            raise records.too_long()
        more, size = [], 0
        while size <= len(unread) and (chunk := next(self._chunks, None)) is not None:
            more.append(chunk)
            size += len(chunk)
        if size:
            self._text, self._at = "".join([unread, *more]), 0
        return size > 0

    def _fault(self, cause: str) -> Unreadable:
        return Unreadable(f"line {self.line} is not JSON, or is cut short: {cause}")
