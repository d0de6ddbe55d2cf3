"""Any amount of new text like a model's own, whose vocabulary and n-grams keep growing.

A sentence is a walk along the model's tokens. Now and then it jumps to another place with the
same word, which makes new 3-grams and 4-grams, or with the same class, which makes new bigrams.
Some nouns give way to coined words, drawn from an endless Zipf distribution, so that their
number follows Heaps' law.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.model.tables import ModelTables
from kanaforge_schemas.tables import SENTENCES, VOCABULARY
from kanaforge_schemas.words import EOS_ID

Integers = NDArray[np.int64]

WORD_JUMPS = 0.2
CLASS_JUMPS = 0.1
"""Shares of all tokens."""
COINED_NOUNS = 0.04
MAX_TOKENS = 200
BATCH_SENTENCES = 100_000

_CLASS_WORD_EXAMPLES = {
    "latin": "abc",
    "space": " ",
    "kanji-num": "三十",
    "num4": "1990",
    ".+": "12",
}
_KATAKANA = np.array([code for code in range(ord("カ"), ord("ロ")) if chr(code) not in "ッャュョ"])
_KANJI = np.arange(0x4E00, 0x9FA0)


class TextGenerator:
    """`tokens` are word ids, each sentence closed by `<eos>`. `vocabulary` is a model's table."""

    def __init__(self, tokens: NDArray[np.int32], vocabulary: pa.Table, seed: int = 0) -> None:
        self._tokens = tokens
        self._random = np.random.default_rng(seed)
        words = vocabulary["word"].combine_chunks()
        for pattern, example in _CLASS_WORD_EXAMPLES.items():
            words = pc.replace_substring_regex(words, f"^<{pattern}>$", example)
        self._spellings = words
        self._is_noun = np.asarray(pc.match_substring_regex(vocabulary["pos"], "^名詞,(普通|固有)"))

        # The places of all tokens, by class and then by word: either is one range.
        classes = np.asarray(vocabulary["class_id"])
        rank = np.argsort(np.argsort(classes, kind="stable"))
        self._places = np.argsort(rank.astype(np.int32)[tokens]).astype(np.int32)
        counts = np.bincount(tokens, minlength=len(words))
        by_class = np.bincount(classes, counts).astype(np.int64)
        ends = np.cumsum(counts[np.argsort(rank)])[rank], np.cumsum(by_class)[classes]
        self._ends, self._sizes = np.stack(ends), np.stack([counts, by_class[classes]])

    @classmethod
    def from_model(cls, model: ModelTables) -> tuple[TextGenerator, dict[str, Integers]]:
        """Also gives, by source, where its counted sentences start."""
        parts = model.parts(SENTENCES, ["source", "held_out", "word_ids"])
        counted = pa.concat_tables(part.filter(pc.invert(part["held_out"])) for part in parts)
        lengths = np.asarray(pc.list_value_length(counted["word_ids"]))
        tokens = np.asarray(pc.list_flatten(counted["word_ids"]))
        starts = np.cumsum(lengths + 1) - lengths - 1
        generator = cls(np.insert(tokens, np.cumsum(lengths), EOS_ID), model.read(VOCABULARY))
        return generator, {
            source: starts[np.asarray(pc.equal(counted["source"], source))]
            for source in pc.unique(counted["source"]).to_pylist()
        }

    def sentences(self, starts: Integers) -> Iterator[pa.Array]:
        """In batches, one new sentence from each of these places."""
        for first in range(0, len(starts), BATCH_SENTENCES):
            yield self._spell(*self._walk(starts[first : first + BATCH_SENTENCES]))

    def _walk(self, starts: Integers) -> tuple[Integers, Integers]:
        """The words of all sentences, and where each sentence ends."""
        walked = np.full((MAX_TOKENS, len(starts)), EOS_ID, np.int32)
        places, sentences = starts.copy(), np.arange(len(starts))
        for step in range(MAX_TOKENS):
            words = self._tokens[places]
            chance = self._random.random(len(places))
            jumps = np.flatnonzero((chance < WORD_JUMPS + CLASS_JUMPS) & (words != EOS_ID))
            ranges = (chance[jumps] < CLASS_JUMPS).astype(int), words[jumps]
            chosen = self._ends[ranges] - 1 - self._random.integers(self._sizes[ranges])
            places[jumps] = self._places[chosen]
            words[jumps] = self._tokens[places[jumps]]
            walked[step, sentences] = words
            places, sentences = places[words != EOS_ID] + 1, sentences[words != EOS_ID]
        written = walked.T != EOS_ID
        return walked.T[written].astype(np.int64), np.cumsum(written.sum(axis=1))

    def _spell(self, words: Integers, ends: Integers) -> pa.Array:
        known = len(self._spellings)
        coined = np.flatnonzero(
            self._is_noun[words] & (self._random.random(len(words)) < COINED_NOUNS)
        )
        # With this tail the distinct ranks grow as the square root of the draws.
        ranks = (self._random.pareto(1, len(coined)) * known / 10).clip(0, 2.0**62)
        words[coined] = known + np.arange(len(coined))
        spellings = pa.concat_arrays([self._spellings, coined_words(ranks.astype(np.uint64))])
        sentences = pa.ListArray.from_arrays(np.append(0, ends), spellings.take(words))
        return pc.binary_join(sentences, "")


def coined_words(ranks: NDArray[np.uint64]) -> pa.Array:
    """Each rank's own word: five to seven katakana or, for one in eight, two kanji."""
    scrambled = ((ranks + 1) * np.uint64(0x9E3779B97F4A7C15) >> 1).astype(np.int64)[:, None]
    places = np.arange(7)
    katakana = _KATAKANA[scrambled // len(_KATAKANA) ** places % len(_KATAKANA)]
    kanji = _KANJI[scrambled // len(_KANJI) ** (places % 2) % len(_KANJI)]
    is_kanji = scrambled >> 60 == 0
    lengths = np.where(is_kanji, 2, 5 + (scrambled >> 50) % 3)
    characters = np.where(is_kanji, kanji, katakana) * (places < lengths)
    return pa.array(characters.astype(np.uint32).view("U7").ravel(), pa.string())
