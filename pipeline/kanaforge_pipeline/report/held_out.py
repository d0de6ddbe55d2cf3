"""Scores held-out sentences, and describes each of their bigram tokens."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge.decoder.scoring import score_sentences
from kanaforge.index.format import Index
from kanaforge.tables.word_stream import Ids, Places, WordStream, cut_around, flatten
from kanaforge_schemas.words import EOS, UNKNOWN, UNKNOWN_ID, escape_reserved

CONTEXT_CHARACTERS = 60

AreCounted = Callable[[Ids, Ids], NDArray[np.bool_]]


@dataclass(frozen=True)
class WordFacts:
    """What the report says of a word, by id. The last item, at -1, is for unknown words."""

    spellings: pa.StringArray
    pos: pa.StringArray
    top_pos: pa.DictionaryArray
    bands: Places

    @classmethod
    def of(cls, vocabulary: pa.Table) -> WordFacts:
        last = pa.array([UNKNOWN])
        pos = pa.concat_arrays([*vocabulary["pos"].chunks, last])
        encoded = pa.concat_arrays([pa.array([EOS]), pos[1:]]).dictionary_encode()
        top_pos = pc.replace_substring_regex(encoded.dictionary, ",.*", "").dictionary_encode()
        bands = 10 ** np.log10(vocabulary["count"].to_numpy()).astype(np.int64)
        return cls(
            pa.concat_arrays([*vocabulary["word"].chunks, last]),
            pos,
            top_pos.take(encoded.indices),
            np.append(bands, 0),
        )

    def rows(self, ids: Ids) -> Ids:
        return ids % np.int32(len(self.bands))


@dataclass(frozen=True)
class Share:
    """Tasks divide the bigrams by a hash, so that each can count its own distinct ones."""

    number: int
    of: int

    def holds(self, left: Ids, right: Ids) -> NDArray[np.bool_]:
        holds: NDArray[np.bool_] = (left * np.int64(1_000_003) + right) % self.of == self.number
        return holds


def score_bigrams(
    index: Index, words: WordFacts, sentences: pa.Table, share: Share
) -> tuple[pa.Table, pa.Table]:
    """A row for each bigram token in the share, and an example row for each that fell back."""
    word_ids, offsets = flatten(sentences["word_ids"])
    scores = score_sentences(index, word_ids, offsets)
    stream = WordStream(word_ids, offsets)
    kept = np.flatnonzero(share.holds(stream.ids[:-1], stream.ids[1:]))
    left, right = stream.ids[kept], stream.ids[kept + 1]
    unknown = scores.order[kept] == 1
    tokens = pa.table(
        {
            "source": sentences["source"].take(stream.sentence_at(kept + 1)),
            "left": left,
            "right": right,
            "left_pos": words.top_pos.take(words.rows(left)),
            "right_pos": words.top_pos.take(words.rows(right)),
            "band": np.minimum(words.bands[left], words.bands[right]),
            "order": scores.order[kept].astype(np.int64),
            "unknown": unknown,
            "unigram_cost": scores.unigram_cost[kept].astype(float),
            "bigram_cost": scores.bigram_cost[kept].astype(float),
            "ngram_cost": scores.ngram_cost[kept].astype(float),
        }
    )
    examples = _examples(words, sentences, stream, kept[unknown] + 1)
    return tokens, examples.append_column("fallback_cost", tokens["bigram_cost"].filter(unknown))


def spare_counted(
    tokens: pa.Table, examples: pa.Table, are_counted: AreCounted
) -> tuple[pa.Table, pa.Table]:
    """Where pruning has dropped bigrams, one that falls back may be known all the same."""
    unknown = tokens["unknown"].to_numpy().copy()
    still_unknown = ~are_counted(*(tokens[side].to_numpy()[unknown] for side in ("left", "right")))
    unknown[np.flatnonzero(unknown)] = still_unknown
    tokens = tokens.drop_columns("unknown").append_column("unknown", pa.array(unknown))
    return tokens, examples.filter(still_unknown)


def _examples(words: WordFacts, sentences: pa.Table, stream: WordStream, ends: Places) -> pa.Table:
    rows = stream.sentence_at(ends)
    lengths, _ = flatten(sentences["lengths"])
    starts, stops = stream.spans(lengths, ends, 2)
    middles, _ = stream.spans(lengths, ends, 1)
    all_texts = sentences["text"].to_pylist()
    texts = [all_texts[row] for row in rows.tolist()]

    def spellings(ids: Ids, starts: Places, stops: Places) -> list[str]:
        """A word outside the vocabulary has its spelling in the text alone."""
        spelt: list[str] = words.spellings.take(words.rows(ids)).to_pylist()
        for i in np.flatnonzero(ids == UNKNOWN_ID).tolist():
            spelt[i] = escape_reserved(texts[i][starts[i] : stops[i]].strip())
        return spelt

    left, right = stream.ids[ends - 1], stream.ids[ends]
    quotes = [
        cut_around(text, start, stop, CONTEXT_CHARACTERS)
        for text, start, stop in zip(texts, starts.tolist(), stops.tolist(), strict=True)
    ]
    columns = {
        "w1": spellings(left, starts, middles),
        "w2": spellings(right, middles, stops),
        "pos1": words.pos.take(words.rows(left)),
        "pos2": words.pos.take(words.rows(right)),
        "source": sentences["source"].take(rows),
        "title": sentences["title"].take(rows),
        **{name: [q[i] for q in quotes] for i, name in enumerate(("before", "match", "after"))},
    }
    return pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string())))
