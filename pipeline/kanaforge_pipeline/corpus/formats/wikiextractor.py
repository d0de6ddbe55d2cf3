"""The <doc> elements that wikiextractor writes. They are not XML: nothing in them is escaped."""

import html
import re
from collections.abc import Iterable, Iterator

from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.mediawiki import is_article_title
from kanaforge_pipeline.corpus.formats.records import (
    CutShort,
    Outcome,
    Rejected,
    Skipped,
    split_records,
)

_HEADER = re.compile(r'[^\n]*? title="([^\n]*)">\n')


def read_docs(chunks: Iterable[str]) -> Iterator[Outcome]:
    records = split_records(chunks, "<doc id=")
    line = 1 + next(records).count("\n")
    is_closed = True
    for record in records:
        content, closing, _ = record.rpartition("</doc>")
        is_closed = bool(closing)
        if header := _HEADER.match(content):
            title = html.unescape(header[1])
            first_line, _, rest = content[header.end() :].partition("\n")
            text = rest if html.unescape(first_line) == title else content[header.end() :]
            is_article = is_article_title(title)
            yield (
                Document(title, text, "extracted", True)
                if is_article
                else Skipped("not_an_article")
            )
        else:
            yield Rejected(line, "a <doc> without a title or without </doc>", record)
        line += record.count("\n")
    if not is_closed:
        raise CutShort("is cut short: the last <doc> has no </doc>")
