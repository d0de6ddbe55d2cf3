"""Chooses a file's reader, by its source's kind and its first lines."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from kanaforge_pipeline.corpus.formats.aozora import read_work
from kanaforge_pipeline.corpus.formats.json_lines import read_json_lines
from kanaforge_pipeline.corpus.formats.lines import read_annotated, read_plain
from kanaforge_pipeline.corpus.formats.mediawiki import read_dump
from kanaforge_pipeline.corpus.formats.wikiextractor import read_docs
from kanaforge_pipeline.corpus.sources.records import Outcome, Unreadable
from kanaforge_pipeline.settings import Source

Format = Literal["dump", "docs", "json", "plain", "annotated", "aozora"]

RECORD_MARKS: dict[Format, bytes] = {"dump": b"<page>", "docs": b"<doc id="}
"""What a record starts with, in the formats whose records are not lines."""

_DUMP = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<mediawiki\b", re.DOTALL)
_DOCS = re.compile(r"\s*<doc id=")
_JSON_DOCUMENT = re.compile(r'\s*(?:\[\s*\{\s*"|\[\s*"[^"]*"\s*,|\{\s*\n\s*")')
_JSON_RECORD = re.compile(r'\s*\{\s*"')


def detect_format(head: str, source: Source, is_named_json: bool) -> Format:
    if source.kind == "aozora" or source.kind == "annotated":
        return source.kind
    if _DUMP.match(head):
        return "dump"
    if _DOCS.match(head):
        return "docs"
    if _JSON_DOCUMENT.match(head):
        raise Unreadable("is one JSON document; write it as JSON Lines, one object a line")
    lines = [line for line in head.split("\n") if line.strip()]
    records = sum(bool(_JSON_RECORD.match(line)) for line in lines)
    if is_named_json or 2 * records >= len(lines) > 0:
        return "json"
    if source.kind == "wikipedia" and lines:
        raise Unreadable(
            "is not a MediaWiki dump, wikiextractor's output or JSON Lines; "
            "give plain text with --text"
        )
    return "plain"


def read_format(form: Format, chunks: Iterable[str], source: Source) -> Iterator[Outcome]:
    match form:
        case "dump":
            return read_dump(chunks)
        case "docs":
            return read_docs(chunks)
        case "json":
            return read_json_lines(chunks, source)
        case "plain":
            return read_plain(chunks)
        case "annotated":
            return read_annotated(chunks)
        case "aozora":
            return read_work(chunks, source)
