"""From a record of JSON, Parquet or CSV to its documents, by way of the source's text field."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.lines import group_lines
from kanaforge_pipeline.corpus.formats.markup import running_text
from kanaforge_pipeline.corpus.formats.mediawiki import is_article_title, is_redirect
from kanaforge_pipeline.corpus.formats.records import Outcome, Rejected, Skipped, Unreadable
from kanaforge_pipeline.settings import FieldMarkup, Source

EACH = "[]"
"""The step of a path that goes through a list."""

_STEP = re.compile(r"\[\*?\]|[^.\[\]]+")
_MARKDOWN_FILE = re.compile(r"\S+\.(?:md|markdown)")
_NAMES_SHOWN = 20


class TextField:
    """A column or key, or a path to one such as `utterances[].text`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.name = source.text_field or "text"
        steps = [EACH if step[0] == "[" else step for step in _STEP.findall(self.name)]
        # A list at the top of a file is its records, whether or not the path says so.
        self.path = steps[1:] if steps[:1] == [EACH] else steps

    def document(self, text: str) -> Outcome:
        """For a text that stands alone, such as a cell."""
        return self._page({}, text)

    def documents(self, record: Any, line: int, excerpt: str = "") -> Iterator[Outcome]:
        try:
            is_key = isinstance(record, dict) and self.name in record  # A key may have dots.
            text = _follow(record, [self.name] if is_key else self.path)
            if isinstance(text, list):
                yield from self._grouped(text)
            else:
                yield self._page(record if isinstance(record, dict) else {}, text)
        except LookupError:
            yield self._rejected(record, line, excerpt)
        except Unreadable as error:
            yield Rejected(line, str(error), excerpt or str(record))

    def documents_in_list(self, items: Iterator[tuple[int, Any]]) -> Iterator[Outcome]:
        """For the first list on the path, when its items come one by one, with their lines."""
        line, first = next(items)
        contents = chain([first], (item for _, item in items))
        rest_of_path = self.path[self.path.index(EACH) + 1 :]
        try:
            yield from self._grouped(_texts_in(contents, rest_of_path))
        except LookupError:
            yield self._rejected(first, line)

    def _rejected(self, record: Any, line: int, excerpt: str = "") -> Rejected:
        keys = f" (the keys are {_listed(record)})" if isinstance(record, dict) else ""
        cause = f'no text in the field "{self.name}"{keys}'
        return Rejected(line, _encodable(cause), excerpt or str(record))

    def _grouped(self, texts: Iterable[str]) -> Iterator[Outcome]:
        """The items of a list are like lines: a greeting that opens every dialogue counts."""
        markup = self._source.markup or "plain"
        return group_lines(running_text(text, markup) for text in texts)

    def _page(self, record: Mapping[str, Any], text: str | None) -> Outcome:
        if not text:
            return Skipped("empty")
        title = record.get("title")
        title = _encodable(title.strip()) if isinstance(title, str) else ""
        text = text.replace("\r\n", "\n")
        if self._source.kind != "wikipedia":
            markup = self._source.markup or _markup_of(title, record.get("path"))
            return Document(title, running_text(text, markup), "plain", is_page=True)
        if str(record.get("namespace", 0)) != "0" or not is_article_title(title):
            return Skipped("not_an_article")
        if is_redirect(text):
            return Skipped("redirect")
        return Document(title, text, "extracted", is_page=True)


def _follow(value: Any, path: Sequence[str]) -> str | list[str] | None:
    """A list if the path goes through one. Raises `LookupError` if it does not lead to text."""
    if value is None or (isinstance(value, str) and not path):
        return value
    if isinstance(value, list):
        return list(_texts_in(value, path[1:] if path and path[0] == EACH else path))
    if not (path and isinstance(value, dict)):
        raise LookupError(path)
    return _follow(value[path[0]], path[1:])


def _texts_in(items: Iterable[Any], path: Sequence[str]) -> Iterator[str]:
    """Some items may lack the text, as a picture in a chat does, but not all of them."""
    lacking = found = False
    for item in items:
        try:
            text = _follow(item, path)
            found = True
            yield from text if isinstance(text, list) else filter(None, [text])
        except LookupError, RecursionError:
            lacking = True
    if lacking and not found:
        raise LookupError(path)


def _encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no Parquet file can hold."""
    return text.encode(errors="replace").decode()


def _markup_of(*names: object) -> FieldMarkup:
    """A record that is named like a Markdown file holds that file."""
    is_file = any(isinstance(name, str) and _MARKDOWN_FILE.fullmatch(name) for name in names)
    return "markdown" if is_file else "plain"


def find_column(wanted: str, names: Sequence[str]) -> int | None:
    """Letter case, width and the spaces around a name count only where two would be alike."""
    found = [at for at, name in enumerate(names) if name == wanted]
    found = found or [at for at, name in enumerate(names) if _folded(name) == _folded(wanted)]
    if len(found) > 1:
        numbers = " or ".join(str(at + 1) for at in found)
        raise Unreadable(f'has {len(found)} columns named "{wanted}"; give --text-field {numbers}')
    return found[0] if found else None


def no_such_column(wanted: str, names: Sequence[str]) -> Unreadable:
    return Unreadable(
        f'has no column "{wanted}"; its columns are {_listed(names)}. '
        "Give --text-field the text's column, by name or by number; or --format plain for prose"
    )


def _listed(names: Iterable[str]) -> str:
    shown = [name[:40] for name in names]
    return ", ".join(shown[:_NAMES_SHOWN]) + ", …" * (len(shown) > _NAMES_SHOWN)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
