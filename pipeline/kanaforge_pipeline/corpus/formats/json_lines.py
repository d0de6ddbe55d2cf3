"""JSON Lines, which includes CirrusSearch dumps and wikiextractor's JSON."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.mediawiki import is_article_title, is_redirect
from kanaforge_pipeline.corpus.sources.records import (
    CutShort,
    Outcome,
    Rejected,
    Skipped,
    split_records,
)
from kanaforge_pipeline.settings import Source


def read_json_lines(chunks: Iterable[str], source: Source) -> Iterator[Outcome]:
    is_cut = False
    for number, line in enumerate(split_records(chunks, "\n"), 1):
        is_cut = False
        if not line or line.isspace():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            is_cut = line.startswith("{") and not line.rstrip().endswith("}")
            yield Rejected(number, f"not JSON: {getattr(error, 'msg', 'too large')}", line)
            continue
        if not isinstance(record, dict):
            yield Rejected(number, "not a JSON object", line)
        elif isinstance(record.get(source.text_field), str):
            yield _document(record, source)
        elif list(record) != ["index"]:  # CirrusSearch puts such a line before each page.
            yield Rejected(number, f'no text in the field "{source.text_field}"', line)
    if is_cut:
        raise CutShort("is cut short: it ends in the middle of a JSON record")


def _document(record: dict[str, Any], source: Source) -> Outcome:
    title, text = record.get("title"), record[source.text_field].replace("\r\n", "\n")
    # JSON can spell half a surrogate pair, which no Parquet file can hold.
    title = title.strip().encode(errors="replace").decode() if isinstance(title, str) else ""
    if source.kind != "wikipedia":
        return Document(title, text, "markdown", is_page=True)
    if str(record.get("namespace", 0)) != "0" or not is_article_title(title):
        return Skipped("not_an_article")
    if is_redirect(text):
        return Skipped("redirect")
    return Document(title, text, "extracted", is_page=True)
