"""Chooses one version of each Aozora work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from kanaforge_pipeline.corpus.cleaning.orthography import is_old_orthography

# An author may give different works one title, so their openings must agree as well.
_MIN_SIMILARITY = 60


class Work(NamedTuple):
    identity: str
    """`Document.work`: the header, a line break, and the opening."""
    document: int
    rows: range
    section: int = 0


def other_versions(works: Iterable[Work]) -> Iterator[Work]:
    """All but the preferred version of each work: in today's spelling, then the longest."""
    by_header = defaultdict(list)
    for work in works:
        by_header[work.identity.partition("\n")[0]].append(work)
    for namesakes in by_header.values():
        openings: list[str] = []
        for work in sorted(namesakes, key=_preference):
            opening = work.identity.partition("\n")[2]
            if process.extractOne(
                opening, openings, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY
            ):
                yield work
            else:
                openings.append(opening)


def _preference(work: Work) -> tuple[bool, int, int]:
    return is_old_orthography(work.identity), -len(work.rows), work.document
