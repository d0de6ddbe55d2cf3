"""MediaWiki's XML dumps. Each page is parsed alone, so that a dump can be read from any page."""

import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.records import (
    CutShort,
    Outcome,
    Rejected,
    Skipped,
    split_records,
)

_NAMESPACE = re.compile(
    r"(?:Wikipedia|Help|Template|Category|Portal|MediaWiki|File|Image|User|Talk|Module|Draft"
    r"|ファイル|画像|利用者|ノート|プロジェクト|モジュール|ヘルプ|カテゴリ|テンプレート)"
    r"(?:[‐-](?:ノート|会話)| talk)?:"
)
_REDIRECT = re.compile(r"\s*[#＃](?:REDIRECT|転送|リダイレクト)", re.IGNORECASE)


def is_article_title(title: str) -> bool:
    """For the formats that do not state a page's namespace."""
    return not _NAMESPACE.match(title)


def is_redirect(text: str) -> bool:
    return bool(_REDIRECT.match(text))


def read_dump(chunks: Iterable[str]) -> Iterator[Outcome]:
    records = split_records(chunks, "<page>")
    record = next(records)
    line = 1
    for following in records:
        line += record.count("\n")
        record = following
        yield _read_page(record, line)
    if not record.rstrip().endswith("</mediawiki>"):
        raise CutShort("is cut short: the dump ends without </mediawiki>")


def _read_page(record: str, line: int) -> Outcome:
    content, closing, _ = record.rpartition("</page>")
    try:
        page = ElementTree.fromstring(f"<page>{content}{closing}")
    except ElementTree.ParseError as error:
        return Rejected(line, f"malformed XML: {str(error).partition(':')[0]}", record)
    title, namespace = page.findtext("title", ""), page.findtext("ns")
    revisions = page.findall("revision")
    if not revisions:
        return Rejected(line, "a page without a revision", record)
    text = revisions[-1].findtext("text", "")
    if not (namespace.strip() == "0" if namespace else is_article_title(title)):
        return Skipped("not_an_article")
    if page.find("redirect") is not None or is_redirect(text):
        return Skipped("redirect")
    return Document(title, text, "wikitext", is_page=True)
