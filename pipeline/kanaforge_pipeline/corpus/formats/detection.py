"""Tells a file's format from its source, its name and its first lines, and chooses the reader."""

import mimetypes
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.aozora import read_work
from kanaforge_pipeline.corpus.formats.delimited import looks_like_table, read_table
from kanaforge_pipeline.corpus.formats.fields import EACH, TextField
from kanaforge_pipeline.corpus.formats.json_records import read_json, read_json_lines
from kanaforge_pipeline.corpus.formats.lines import read_annotated, read_plain
from kanaforge_pipeline.corpus.formats.markup import running_text
from kanaforge_pipeline.corpus.formats.mediawiki import read_dump
from kanaforge_pipeline.corpus.formats.records import Outcome, RecordFilter, Unreadable, whole_text
from kanaforge_pipeline.corpus.formats.wikiextractor import read_docs
from kanaforge_pipeline.settings import Source, TextFormat

type Format = TextFormat | Literal["dump", "docs", "annotated", "aozora"]

RECORD_MARKS: dict[Format, bytes] = {
    "dump": b"<page>",
    "docs": b"<doc id=",
    "jsonl": b"\n",
    "plain": b"\n",
    "annotated": b"\n",
}
"""For the formats that can be entered in the middle: what to look for there."""

PARSED_FROM_THE_START: tuple[Format, ...] = ("csv", "tsv", "json")
"""A line end may lie inside a record, so these cannot be entered in the middle."""

WITH_FIELDS: tuple[Format, ...] = ("csv", "tsv", "json", "jsonl", "parquet")

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(["html", "htm", "xhtml"], "html"),
    **dict.fromkeys(["md", "markdown", "mdx"], "markdown"),
    **dict.fromkeys(["jsonl", "ndjson"], "jsonl"),
    **dict.fromkeys(["tsv", "tab"], "tsv"),
    "csv": "csv",
    "json": "json",
    "parquet": "parquet",
}
# Python's own table, which is the same on every machine. Corpora use the last few names for text.
_OTHER_SUFFIXES = {
    *(suffix[1:] for suffix in mimetypes.MimeTypes().types_map[True]),
    *"adoc arrow asciidoc avro db feather ini ipynb mbox msg numbers orc org pages".split(),  # noqa: SIM905
    *"pickle pkl po sql sqlite tgz tmx toml ts xlf xliff xlsb xlsm docm".split(),  # noqa: SIM905
} - {*_BY_SUFFIX, "txt", "zip", "gz", "src", "a", "c", "t", "tr", "ms", "pl"}
_READABLE = "plain text, CSV, TSV, Parquet, JSON, JSON Lines, HTML or Markdown"

_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
_DUMP = re.compile(rf"{_PROLOGUE}<mediawiki\b", re.DOTALL)
_HTML = re.compile(
    rf"{_PROLOGUE}<(?:(?:!doctype html|html|head|body|meta)\b"
    r"|(div|p|h1|h2|title|table|section|article|script)[ >].*?</\1>)",
    re.DOTALL | re.IGNORECASE,
)
_DOCS = re.compile(r"\s*<doc id=")
_JSON_DOCUMENT = re.compile(r'\s*(?:\[\s*\{\s*"|\[\s*"[^"]*"\s*[,\]]\s*(?:"|\Z)|\{\s*\n\s*")')
_JSON_RECORD = re.compile(r'\s*\{\s*"')
_SIGNATURES = {
    "XML": rb"(?:\xef\xbb\xbf)?\s*<\?xml",
    "PDF": rb"%PDF-\d",
    "RTF": rb"\{\\rtf",
    "Microsoft Office": rb"\xd0\xcf\x11\xe0",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "tar": rb"(?s:.{257})ustar[\0 ]",
}


def suffix_of(name: str) -> str:
    """In lower case, and without that of a compression."""
    name = re.sub(r"\.(?:gz|bz2|zstd?|xz)\Z", "", name.rpartition("/")[2].lower())
    return name.rpartition(".")[2] if "." in name else ""


def format_by_name(name: str) -> Format | None:
    return _BY_SUFFIX.get(suffix_of(name))


def check_kind(name: str, head: bytes, source: Source) -> None:
    """Refuses a file of a kind that no reader is for, before it is taken for text."""
    opening = head.decode("latin-1").removeprefix("\xef\xbb\xbf")
    if source.format or any(form.match(opening) for form in (_DUMP, _DOCS)):
        return
    if (suffix := suffix_of(name)) in _OTHER_SUFFIXES:
        raise other_kind(f".{suffix}")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head) and not _HTML.match(opening):
            raise other_kind(kind)


def other_kind(kind: str) -> Unreadable:
    return Unreadable(
        f"{kind} files are not read. Save its text as {_READABLE}, "
        "or name the other files with a glob"
    )


def detect_format(name: str, head: str, source: Source) -> Format:
    if source.kind == "aozora" or source.kind == "annotated":
        return source.kind
    named = source.format or format_by_name(name)
    if source.format and named not in ("json", "jsonl"):
        return source.format
    if _DUMP.match(head):
        return "dump"
    if _DOCS.match(head):
        return "docs"
    if named in ("json", "jsonl"):
        return _json_format(head, source, named)
    if named in ("csv", "tsv") and not _HTML.match(head):
        return named
    if not named and (_JSON_DOCUMENT.match(head) or _is_json_lines(head)):
        return _json_format(head, source, "jsonl")
    if source.kind == "wikipedia" and head.strip():
        raise Unreadable(
            "is not a MediaWiki dump, wikiextractor's output or JSON Lines; "
            "give plain text with --text"
        )
    if _HTML.match(head) and named != "markdown":
        return "html"
    return named or ("tsv" if looks_like_table(head, source.text_field) else "plain")


def _is_json_lines(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip()]
    return 2 * sum(bool(_JSON_RECORD.match(line)) for line in lines) >= len(lines) > 0


def _json_format(head: str, source: Source, named: Format) -> Format:
    """People give both kinds either name."""
    first, line_end, _ = head.lstrip().partition("\n")
    if _JSON_DOCUMENT.match(head):
        return "json"
    if named == "jsonl" or (first.startswith("{") and line_end and first.rstrip().endswith("}")):
        return "jsonl"
    # A long first line is a record like the others, unless the text is in a list within it.
    is_long_record = first.startswith("{") and not line_end
    return "jsonl" if is_long_record and EACH not in TextField(source).path else "json"


def read_format(
    form: Format, chunks: Iterable[str], source: Source, own: RecordFilter = iter
) -> Iterator[Outcome]:
    match form:
        case "dump":
            return read_dump(chunks)
        case "docs":
            return read_docs(chunks)
        case "jsonl":
            return read_json_lines(chunks, TextField(source))
        case "json":
            return read_json(chunks, TextField(source), own)
        case "csv" | "tsv":
            return read_table(chunks, TextField(source), "," if form == "csv" else "\t", own)
        case "html" | "markdown":
            return iter([Document("", running_text(whole_text(chunks), form), "plain", True)])
        case "plain":
            return read_plain(chunks)
        case "annotated":
            return read_annotated(chunks)
        case "aozora":
            return read_work(chunks, source)
        case "parquet":
            raise Unreadable("is not Parquet, or is compressed as a whole")
