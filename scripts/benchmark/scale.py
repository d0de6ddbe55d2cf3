"""A build of generated text, many times as much as the cold build's corpus."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import pyarrow.compute as pc
import zstandard

from benchmark.bench import Bench, say
from benchmark.build import MEMORY_MB
from benchmark.generated_text import TextGenerator
from benchmark.tables import Figure, Table
from benchmark.tasks import step_table, work_of
from kanaforge.model.tables import ModelTables
from kanaforge_pipeline.runners.machine import WORKER_BYTES
from kanaforge_schemas.layout import INDEX
from kanaforge_schemas.tables import COUNTS, SENTENCES

TIME_ALLOWANCE = 1.2
"""For each time the text."""


def measure(bench: Bench) -> Iterator[Table]:
    say("generating text")
    folder, times = bench.work / "generated", bench.times
    sources = _generate(bench.cold_build.model, folder, times)
    once = bench.cold_build
    many = bench.build_sources("many", *(f"--text={each}={folder / each}" for each in sources))
    table, seconds = Table(f"{times} times the corpus"), Figure(many.usage.seconds, "s")
    table.compare("cold build", seconds, "1 ×", once.usage.seconds, TIME_ALLOWANCE * times)
    memory = Figure(many.usage.peak_mb, "MB")
    table.limit("peak memory, all processes", memory, MEMORY_MB, "1 ×", once.usage.peak_mb)
    partitions = many.model.manifest.estimation["partition_tokens"]
    largest = Figure(max(partitions), "tokens")
    table.compare("largest partition", largest, "the mean", fmean(partitions), 3)
    work = work_of(many)
    total = Figure(work.total, "s")
    table.compare("all work", total, "the critical path", work.critical_path, 15, at_least=True)
    table.limit("peak memory, one task", Figure(work.peak_mb, "MB"), WORKER_BYTES / 1e6)
    yield table
    yield step_table(f"The steps at {times} times the corpus", many)

    columns = [_sizes(build.model) for build in (once, many)]
    header = ("", "the corpus", f"generated, {times} ×")
    table = Table("The models at scale", header)
    for label in columns[1]:
        table.rows.append((label, *(column.get(label) for column in columns)))
    yield table
    for name in ("generated", "many"):
        shutil.rmtree(bench.work / name)


def _generate(model: ModelTables, folder: Path, times: int) -> list[str]:
    """Write `<source>/<round>-<batch>.txt.zst`. A round has as many sentences as the model."""
    generator, sources = TextGenerator.from_model(model)
    for source, starts in sources.items():
        (folder / source).mkdir(parents=True)
        for round_ in range(times):
            for batch, sentences in enumerate(generator.sentences(starts)):
                text = "\n".join([*sentences.to_pylist(), ""]).encode()
                path = folder / source / f"{round_}-{batch}.txt.zst"
                path.write_bytes(zstandard.compress(text, 1))
    return list(sources)


def _sizes(model: ModelTables) -> dict[str, Figure]:
    manifest = model.manifest
    texts = (part["text"] for part in model.parts(SENTENCES, ["text"]))
    characters = sum(pc.sum(pc.utf8_length(text), min_count=0).as_py() for text in texts)
    return {
        "characters": Figure(characters),
        **{f"distinct {n}-grams": Figure(manifest.rows[each.name]) for n, each in COUNTS.items()},
        "index": Figure(manifest.files[INDEX]["bytes"] / 1e6, "MB"),
        "all files": Figure(sum(file["bytes"] for file in manifest.files.values()) / 1e6, "MB"),
    }
