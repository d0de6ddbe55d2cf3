"""One Aozora Bunko work: a header, a legend, the body and a colophon."""

import re
from collections.abc import Iterable, Iterator

from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.cleaning.orthography import is_old_orthography
from kanaforge_pipeline.corpus.formats.records import Outcome, Skipped, whole_text
from kanaforge_pipeline.settings import Source

# Title, subtitle, author, translator: short lines before a blank or a dashed one.
_HEADER = re.compile(r"(?:(?!-{10})[^\n]{1,100}\n){1,8}?(?<!。\n)(?=[ \u3000]*\n|-{10})")
_LEGEND_TITLE = r"[^\n]{0,12}(?:記号|表記)について"
_LEGEND = re.compile(
    rf"\s*-{{10,}}\s*\n(?:{_LEGEND_TITLE}|《》|｜|［＃］).{{0,20000}}?\n-{{10,}}"
    rf"|\s*[【［《]{_LEGEND_TITLE}.{{0,5000}}?\n(?:-{{10,}}|\n(?![《｜［（〔／＊●]))",
    re.DOTALL,
)
_COLOPHON = re.compile(
    r"\n[ \u3000]*+(?:(?:翻訳の)?底本(?:・初出|の親本)?[：:]"
    "|［＃本文終わり］|入力者?：|青空文庫作成ファイル)"
)
_NOT_WORDS = re.compile(r"《[^《》]*》|［＃[^［］]*］|[｜\s]")
_OPENING_CHARACTERS = 200


def read_work(chunks: Iterable[str], source: Source) -> Iterator[Outcome]:
    header, body = _header_and_body(whole_text(chunks).lstrip())
    if not source.keep_old_orthography and is_old_orthography(body):
        yield Skipped("old_orthography")
        return
    title = _NOT_WORDS.sub("", header.partition("\n")[0])
    opening = _NOT_WORDS.sub("", body[: 5 * _OPENING_CHARACTERS])[:_OPENING_CHARACTERS]
    work = f"{_NOT_WORDS.sub('', header)}\n{opening}" if header else ""
    yield Document(title, body, "aozora", work=work)


def _header_and_body(text: str) -> tuple[str, str]:
    header = found[0] if (found := _HEADER.match(text)) else ""
    start = legend.end() if (legend := _LEGEND.match(text, len(header))) else len(header)
    colophon = _COLOPHON.search(text, max(0, start - 1))
    return header, text[start : colophon.start() if colophon else None]
