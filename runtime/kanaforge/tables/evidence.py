"""The sentences behind a count."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kanaforge.tables.counts import NgramCounts
from kanaforge.tables.row_groups import Advance, RowGroup, row_groups, scan
from kanaforge.tables.word_stream import Places, WordStream, cut_around, flatten
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import SENTENCES
from kanaforge_schemas.words import EOS

CONTEXT_CHARACTERS = 500


@dataclass(frozen=True)
class Match:
    """`before + match + after` is the sentence, cut to `CONTEXT_CHARACTERS` on each side."""

    source: str
    title: str
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Occurrences:
    ngram: Sequence[str]
    unknown_words: list[str]
    count: int | None
    """From the count table; None if the n-gram is longer than the model's order."""
    match_count: int
    """From the sentences. A sentence that has the n-gram twice is two matches."""
    matches_by_source: dict[str, int]
    matches: list[Match]
    """All of them, or a sample that is spread evenly over the corpus."""


class _Found(NamedTuple):
    """The matches in one row group."""

    rows: Places
    ends: Places
    """Places in a stream of the match's sentence alone."""
    by_source: Counter[str]


def find_evidence(
    counts: NgramCounts, ngram: Sequence[str], limit: int | None, advance: Advance | None = None
) -> Occurrences:
    if not ngram:
        raise InputError("give at least one word to look for")
    ids = [counts.vocabulary.ids(word) for word in ngram]
    possible = all(ids) and EOS not in ngram[1:-1]
    groups = row_groups(counts.tables, SENTENCES) if possible else []
    found = list(scan(groups, lambda group: _search(group, ids), advance))

    firsts = np.cumsum([0, *(len(part.rows) for part in found)])
    total = int(firsts[-1])
    shown = min(total, limit or total)
    sample = np.arange(shown) * total // max(shown, 1)
    samples = np.split(sample, np.searchsorted(sample, firsts[1:-1]))
    wanted = {
        group: (part.rows[numbers - first], part.ends[numbers - first])
        for group, part, numbers, first in zip(groups, found, samples, firsts, strict=False)
        if len(numbers)
    }
    quoted = scan(list(wanted), lambda group: _quote(group, *wanted[group], len(ids)))
    matches = [match for part in quoted for match in part]
    return Occurrences(
        ngram=ngram,
        unknown_words=[word for word, known in zip(ngram, ids, strict=True) if not known],
        count=counts.count(ngram) if len(ngram) <= counts.order else None,
        match_count=total,
        matches_by_source=dict(sum((part.by_source for part in found), Counter[str]())),
        matches=matches,
    )


def _search(group: RowGroup, ngram: list[range]) -> _Found:
    part = group.read(["source", "held_out", "word_ids"], encoded=["source"])
    stream = WordStream(*flatten(part["word_ids"]))
    ends = stream.ngram_ends(ngram)
    rows = stream.sentence_at(ends)
    counted = ~part["held_out"].to_numpy()[rows]
    rows, ends = rows[counted], ends[counted]
    sources = part["source"].take(rows).combine_chunks().value_counts().to_pylist()
    by_source = Counter({source["values"]: source["counts"] for source in sources})
    return _Found(rows, ends - stream.boundaries[rows], by_source)


def _quote(group: RowGroup, rows: Places, ends: Places, words: int) -> list[Match]:
    distinct, sentences = np.unique(rows, return_inverse=True)
    part = group.read(["source", "title", "text", "lengths"], ["source", "title"]).take(distinct)
    lengths, offsets = flatten(part["lengths"])
    stream = WordStream(lengths, offsets)
    starts, stops = stream.spans(lengths, stream.boundaries[sentences] + ends, words)
    sources, titles, texts = (part[name].to_pylist() for name in ("source", "title", "text"))
    return [
        Match(sources[i], titles[i], *cut_around(texts[i], start, stop, CONTEXT_CHARACTERS))
        for i, start, stop in zip(sentences.tolist(), starts.tolist(), stops.tolist(), strict=True)
    ]
