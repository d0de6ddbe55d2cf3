"""Bare Sudachi on a model's sentences, and KenLM's `lmplz` on its tokens."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from sudachipy import Dictionary

from benchmark.processes import Usage, run
from kanaforge.model.tables import ModelTables
from kanaforge_schemas.tables import SENTENCES


def sudachi_seconds(model: ModelTables, processes: int) -> float:
    """The slowest process's time for an even share. Fetching the sentences is not timed."""
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        return max(pool.map(partial(_tokenize_share, model, processes), range(processes)))


def _tokenize_share(model: ModelTables, shares: int, share: int) -> float:
    sentences = model.read(SENTENCES, ["text"])["text"].to_pylist()[share::shares]
    started = time.perf_counter()
    tokenizer = Dictionary().tokenizer()
    for sentence in sentences:
        [morpheme.word_id() for morpheme in tokenizer.tokenize(sentence)]
    return time.perf_counter() - started


def lmplz_usage(program: str, model: ModelTables, folder: Path) -> Usage:
    """From a text file of the counted sentences' word ids to an ARPA file."""
    text, arpa = folder / "tokens.txt", folder / "lmplz.arpa"
    with text.open("w") as file:
        for part in model.parts(SENTENCES, ["held_out", "word_ids"]):
            ids = part["word_ids"].filter(pc.invert(part["held_out"]))
            lines = pc.binary_join(ids.cast(pa.list_(pa.string())), " ")
            file.writelines(f"{line}\n" for line in lines.to_pylist())
    pruned = ["-o", 4, "--prune", 0, 0, 1, 2]
    usage = run([program, *pruned, "-S", "4G", "-T", folder, "--text", text, "--arpa", arpa])
    text.unlink()
    arpa.unlink()
    return usage
