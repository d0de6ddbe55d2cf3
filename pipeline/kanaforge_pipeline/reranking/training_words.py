"""What the skip-gram's trainer needs to know of each word of a sample."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.decoder.neighbours import link_of
from kanaforge.index.format import MAX_KANJI_OF_WORD, kind_of
from kanaforge.index.lexicon import utf16
from kanaforge.text.word_classes import CLASS_WORDS

Ids = NDArray[np.int32]

MAX_LEMMAS = 56_000
MAX_KANJI = 8_000
MIN_COUNT = 5
HOMOPHONES = 6
COMMON_SHARE = 1e-5
"""A lemma with a larger share of the text is a target only some of the time (Mikolov et al.)."""
MIN_COMMON_COUNT = 200
_NOISE_WORDS = 1 << 20


@dataclass(frozen=True)
class TrainingText:
    """It holds no vocabulary ids, so equal sentences give an equal text in any corpus."""

    words: pa.Table
    """`lemma` (a function word's spelling), `pos`, `reading` and `count`, by falling count."""
    sentences: pa.ListArray
    """As row numbers of `words`."""


@dataclass(frozen=True)
class TrainingWords:
    """The rows to be learnt are the lemmas, then the kanji, then the parts of speech."""

    lemmas: list[str]
    kanji: list[str]
    pos: list[str]
    parts: Ids
    """For each word, the rows of its lemma, its part of speech and its kanji; -1 for none."""
    links: Ids
    homophones: Ids
    keep: NDArray[np.float32]
    """The chance, out of 2³², that an occurrence is a target."""
    log_counts: NDArray[np.float32]
    noise: Ids
    """Words in random order, each as often as it is a target."""


def training_text(
    vocabulary: pa.Table, readings: pa.Array, sentences: pa.ListArray
) -> TrainingText:
    """`readings` has one for each vocabulary id, and `sentences` are lists of those ids."""
    ids = np.asarray(sentences.flatten())
    counts = np.bincount(ids, minlength=len(vocabulary))
    used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    numbers = np.zeros(len(counts), np.int32)
    numbers[used] = np.arange(len(used))
    words = vocabulary.select(["word", "pos", "lemma"]).take(used)
    columns = {
        "lemma": pc.if_else(pc.equal(words["lemma"], ""), words["word"], words["lemma"]),
        "pos": words["pos"],
        "reading": readings.take(used),
        "count": counts[used],
    }
    offsets = np.asarray(sentences.offsets)
    lists = pa.ListArray.from_arrays(offsets - offsets[0], numbers.take(ids))
    return TrainingText(pa.table(columns).combine_chunks(), lists)


def describe_words(words: pa.Table, random: np.random.Generator) -> TrainingWords:
    counts = np.asarray(words["count"])
    lemmas, pos = (words[name].combine_chunks().dictionary_encode() for name in ("lemma", "pos"))
    lemma_numbers, pos_numbers = np.asarray(lemmas.indices), np.asarray(pos.indices)
    lemma_counts = np.bincount(lemma_numbers, counts)
    # The decoder makes numbers and Latin words on the spot, and has no row for them.
    is_class = pc.is_in(lemmas.dictionary, pa.array([word for word, _ in CLASS_WORDS]))
    kept, lemma_rows = _commonest(lemma_counts * ~np.asarray(is_class), MAX_LEMMAS)
    codes = _kanji_codes(lemmas.dictionary).take(lemma_numbers, axis=0)
    kanji_counts = np.bincount(codes.ravel(), counts.repeat(MAX_KANJI_OF_WORD))
    kanji_counts[0] = 0
    kanji, kanji_rows = _commonest(kanji_counts, MAX_KANJI)

    rows = lemma_rows.take(lemma_numbers)
    kanji_parts = np.where(kanji_rows >= 0, kanji_rows + len(kept), -1).take(codes)
    parts = np.column_stack([rows, pos_numbers + len(kept) + len(kanji), kanji_parts])
    kinds = np.array([kind_of(name) for name in pos.dictionary.to_pylist()]).take(pos_numbers)
    rarity = max(COMMON_SHARE * counts.sum(), MIN_COMMON_COUNT) / lemma_counts.take(lemma_numbers)
    keep = np.minimum(np.sqrt(rarity) + rarity, 1)
    targets = np.cumsum(counts * keep)
    noise = np.searchsorted(targets, np.linspace(0, targets[-1], _NOISE_WORDS, endpoint=False))
    return TrainingWords(
        lemmas=lemmas.dictionary.take(kept).to_pylist(),
        kanji=[chr(code) for code in kanji],
        pos=pos.dictionary.to_pylist(),
        parts=parts.astype(np.int32),
        links=np.fromiter(map(link_of, (rows + 1).tolist(), kinds.tolist(), strict=True), np.int32),
        homophones=_homophones(words["reading"], lemma_numbers),
        keep=(keep * 2.0**32).astype(np.float32),
        log_counts=np.log(counts * keep).astype(np.float32),
        noise=random.permutation(noise).astype(np.int32),
    )


def _commonest(counts: NDArray[np.number], most: int) -> tuple[NDArray[np.int64], Ids]:
    """The items that get a row, by falling count, and each item's row or -1."""
    kept = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts >= MIN_COUNT))]
    rows = np.full(len(counts), -1, np.int32)
    rows[kept] = np.arange(len(kept))
    return kept, rows


def _kanji_codes(lemmas: pa.Array) -> Ids:
    """The code points of each lemma's first kanji, padded with 0."""
    kanji = pc.replace_substring_regex(lemmas, "[^\u3400-\u9fff]+", "")
    units, starts, lengths = utf16(kanji)
    places = np.minimum(np.arange(MAX_KANJI_OF_WORD), lengths[:, None])  # a 0 follows each text
    return units.take(starts[:, None] + places).astype(np.int32)


def _homophones(readings: pa.ChunkedArray, lemmas: Ids) -> Ids:
    """For each word, the commonest words of its reading that have another lemma; -1 for none."""
    groups = np.asarray(readings.combine_chunks().dictionary_encode().indices)
    members = np.argsort(groups, kind="stable")
    first = np.searchsorted(groups.take(members), groups)
    rivals = members.take(first[:, None] + np.arange(HOMOPHONES + 1), mode="clip")
    is_rival = (groups.take(rivals) == groups[:, None]) & (lemmas.take(rivals) != lemmas[:, None])
    is_rival &= first[:, None] + np.arange(HOMOPHONES + 1) < len(members)
    is_rival[np.asarray(pc.equal(readings, ""))] = False
    return np.where(is_rival, rivals, -1).astype(np.int32)
