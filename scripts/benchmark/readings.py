"""Inputs that nothing was tuned to: the readings of the sentences that the model held out."""

import random
import re
from typing import NamedTuple

from kanaforge.model.tables import ModelTables
from kanaforge.text.kana import READING
from kanaforge_pipeline.tokens.sudachi import describe, new_tokenizer
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import SENTENCES

SHORT = range(10, 19)
LONG = range(30, 46)

_TYPED = re.compile(f"[{READING}、]+")


class Readings(NamedTuple):
    short: list[str]
    long: list[str]


def held_out_sentences(model: ModelTables) -> list[str]:
    """Shuffled, so that the first few are of all sources."""
    sentences: list[str] = []
    for part in model.parts(SENTENCES, ["held_out", "text"]):
        sentences += part["text"].filter(part["held_out"]).to_pylist()
    random.Random(0).shuffle(sentences)
    return sentences


def held_out_readings(model: ModelTables, count: int) -> Readings:
    """Up to `count` distinct sentences or clauses of each length."""
    tokenizer = new_tokenizer()
    pieces: list[str] = []
    for sentence in held_out_sentences(model)[: 30 * count]:
        forms = map(describe, tokenizer.tokenize(sentence))
        reading = "".join(form.reading or form.surface for form in forms).rstrip("。")
        pieces += filter(_TYPED.fullmatch, [reading, *reading.split("、")])
    short, long = (
        [piece for piece in dict.fromkeys(pieces) if len(piece) in lengths][:count]
        for lengths in (SHORT, LONG)
    )
    if not short or not long:
        raise InputError(f"{model.folder} holds out too little text: build it with --holdout")
    return Readings(short, long)
