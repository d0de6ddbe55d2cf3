"""The sums that tie the count tables, the vocabulary and the sentences together.

Adding up an order's counts over its first or its last word gives the order below, n-gram by
n-gram. To check that in constant memory, each side is reduced to Σ count × hash(n-gram) modulo
2⁶⁴, which differs, all but surely, if any one n-gram's sum does.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kanaforge.model.tables import ModelTables
from kanaforge.tables.row_groups import Advance, RowGroup, map_words, row_groups, scan
from kanaforge.tables.word_stream import flatten
from kanaforge_schemas.errors import ModelError
from kanaforge_schemas.tables import COUNTS, SENTENCES, VOCABULARY
from kanaforge_schemas.words import EOS, EOS_ID

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)


def check_count_sums(tables: ModelTables, advance: Advance | None) -> Iterator[str]:
    by_source = [f"count_{source}" for source in tables.manifest.sources]
    lower, lower_name = Counter[str](), VOCABULARY.name
    for group in row_groups(tables, VOCABULARY):
        lower.update(_digest([("word", "pos")], by_source, group))
    for order in range(1, tables.manifest.order + 1):
        table = COUNTS[order]
        words = [(f"w{place}", f"pos{place}") for place in range(1, order + 1)]
        sums = Counter[str]()
        for part in scan(row_groups(tables, table), partial(_digest, words, by_source), advance):
            sums.update(part)
        if sums["bad rows"]:
            yield (
                f"{table.name} has {sums['bad rows']:,} rows whose count is not positive, "
                "or not the sum of its sources' counts"
            )
        if order == 1 and (sums["extends left"] - lower["extends left"]) % 2**64:
            yield f"{table.name} does not have the counts of {lower_name}"
        for side, word in (("left", "first"), ("right", "last")):
            if order > 1 and (sums[f"without {word}"] - lower[f"extends {side}"]) % 2**64:
                yield f"{table.name}, added up over its {word} word, does not give {lower_name}"
        lower, lower_name = sums, table.name


def check_sentence_sums(tables: ModelTables, advance: Advance | None) -> Iterator[str]:
    expected = tables.read(VOCABULARY, ["count"])["count"].to_numpy()
    found = np.zeros(len(expected), np.int64)
    for group in row_groups(tables, SENTENCES):
        part = group.read(["held_out", "word_ids"])
        ids, offsets = flatten(part["word_ids"].filter(~part["held_out"].to_numpy()))
        if len(ids) and not EOS_ID < ids.min() <= ids.max() < len(found):
            raise ModelError(f"{group.path} has a counted word that is not in the vocabulary")
        found += np.bincount(ids, minlength=len(found))
        found[EOS_ID] += len(offsets) - 1
        if advance:
            advance(group.rows)
    if len(wrong := np.flatnonzero(found != expected)):
        yield (
            f"{SENTENCES.name} and {VOCABULARY.name} disagree on {len(wrong):,} words: id "
            f"{wrong[0]} occurs {found[wrong[0]]:,} times, and its count is {expected[wrong[0]]:,}"
        )


def _digest(
    words: Sequence[tuple[str, str]], by_source: Sequence[str], group: RowGroup
) -> dict[str, int]:
    names = [name for word in words for name in word]
    part = group.read([*names, "count", *by_source], encoded=names)
    if any(column.null_count for column in part.columns):
        raise ModelError(f"{group.path} has a null")
    count = part["count"].to_numpy()
    source_counts = np.stack([part[name].to_numpy() for name in by_source])
    bad = (count <= 0) | (count != source_counts.sum(axis=0)) | (source_counts < 0).any(axis=0)
    # A different odd factor for each source makes one digest cover them all.
    factors = _mix(np.arange(1, len(by_source) + 1, dtype=np.uint64)) | np.uint64(1)
    weights = (source_counts.view(np.uint64) * factors[:, None]).sum(axis=0)

    spellings = [map_words(part[word], _hash_words) for word, _ in words]
    hashes = [
        spelling * _ODD + map_words(part[pos], _hash_words)
        for spelling, (_, pos) in zip(spellings, words, strict=True)
    ]
    whole = _chain(hashes) * weights
    # Nothing precedes an opening `<eos>` or follows a closing one. The unigram stands for both.
    eos = _hash_words(pa.array([EOS]))[0]
    unigram = len(words) == 1
    return {
        "bad rows": int(bad.sum()),
        "extends left": int(whole[unigram | (spellings[0] != eos)].sum()),
        "extends right": int(whole[unigram | (spellings[-1] != eos)].sum()),
        "without first": 0 if unigram else int((_chain(hashes[1:]) * weights).sum()),
        "without last": 0 if unigram else int((_chain(hashes[:-1]) * weights).sum()),
    }


def _chain(words: Sequence[Hashes]) -> Hashes:
    hashes = _mix(words[0])
    for word in words[1:]:
        hashes = _mix(hashes + word)
    return hashes | np.uint64(1)


def _hash_words(words: pa.StringArray) -> Hashes:
    """The sum of a hash of each byte with its place in the word."""
    data, offsets = flatten(_as_byte_lists(words))
    places = np.arange(len(data)) - np.repeat(offsets[:-1], np.diff(offsets))
    terms = _mix((places * 256 + data + 1).view(np.uint64))
    return np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])[offsets])


def _as_byte_lists(words: pa.StringArray) -> pa.ListArray:
    _, offsets, data = words.buffers()
    values = pa.Array.from_buffers(pa.uint8(), len(data), [None, data])
    return pa.Array.from_buffers(
        pa.list_(pa.uint8()), len(words), [None, offsets], offset=words.offset, children=[values]
    )


def _mix(values: Hashes) -> Hashes:
    values = values * _ODD
    values ^= values >> np.uint64(32)
    values *= _ODD
    values ^= values >> np.uint64(29)
    return values
