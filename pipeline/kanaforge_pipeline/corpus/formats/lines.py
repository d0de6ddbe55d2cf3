"""Plain and annotated text: lines, grouped into documents."""

import re
import zlib
from collections.abc import Iterable, Iterator

from kanaforge.text.kana import KANJI
from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.records import Outcome, Rejected, split_records

_MEAN_LINES = 100
_MAX_CHARACTERS = 50_000
_TOKEN = re.compile(f".+/[^/{KANJI}]+")


def read_plain(chunks: Iterable[str]) -> Iterator[Outcome]:
    return group_lines(split_records(chunks, "\n"))


def group_lines(texts: Iterable[str]) -> Iterator[Outcome]:
    """Documents end at lines chosen by their hash, so a new line does not shift later ones."""
    lines: list[str] = []
    size = 0
    for line in texts:
        if line and not line.isspace():
            lines.append(line)
            size += len(line)
            if (
                zlib.crc32(line.encode(errors="replace")) % _MEAN_LINES == 0
                or size > _MAX_CHARACTERS
            ):
                yield Document("", "\n".join(lines), "plain")
                lines, size = [], 0
    if lines:
        yield Document("", "\n".join(lines), "plain")


def read_annotated(chunks: Iterable[str]) -> Iterator[Outcome]:
    for number, line in enumerate(split_records(chunks, "\n"), 1):
        if line.lstrip().startswith(";;"):
            continue
        tokens = line.partition(" ;;")[0].split()
        if wrong := [token for token in tokens if not _TOKEN.fullmatch(token)]:
            yield Rejected(number, f"the token {wrong[0][:40]!r} is not surface/reading", line)
        elif tokens:
            yield Document("", " ".join(tokens), "annotated")
