"""A cold build and a rebuild, beside bare Sudachi and `lmplz`."""

import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmark.bench import Bench, Build, say
from benchmark.build_peers import lmplz_usage, sudachi_seconds
from benchmark.processes import run
from benchmark.readings import held_out_sentences
from benchmark.tables import Figure, Table
from kanaforge_pipeline.runners.machine import default_workers

MEMORY_MB = 8000
NEW_SENTENCES = 2000
TEXT_STAGES = ("read", "select", "tokenize")


def measure(bench: Bench) -> Iterator[Table]:
    table, cold, workers = Table("Build"), bench.cold_build, default_workers()
    say("running bare Sudachi")
    sudachi = sudachi_seconds(cold.model, workers)
    counting = _counting_seconds(bench)
    lmplz = None
    if shutil.which(bench.lmplz):
        say("running lmplz")
        lmplz, lmplz_mb = lmplz_usage(bench.lmplz, cold.model, bench.work)
        table.notes.append(f"`lmplz -o 4 -S 4G` wrote its ARPA file, and took {lmplz_mb:,.0f} MB.")
    else:
        table.notes.append(f"Skipped: there is no program {bench.lmplz}; give --lmplz.")
    rebuild = _rebuild(bench)

    text = sum(cold.model.manifest.seconds[stage] for stage in TEXT_STAGES)
    whole = cold.usage.seconds
    for measurement, ours, peer, theirs, target in (
        ("read, clean and tokenize", text, "bare Sudachi", sudachi, 1.75),
        ("token shards to count and cost tables", sum(counting.values()), "lmplz", lmplz, 1),
        ("the whole cold build", whole, "those two together", lmplz and lmplz + sudachi, 3),
        ("a rebuild, one small source changed", rebuild.usage.seconds, "cold build", whole, 0.5),
    ):
        table.compare(measurement, Figure(ours, "s"), peer, theirs, target)
    table.limit("peak memory, all processes", Figure(cold.usage.peak_mb, "MB"), MEMORY_MB)
    steps = ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in counting.items())
    table.notes.append(
        f"The build and Sudachi each had {workers} processes; Sudachi ran in its default "
        f"configuration and gave word ids. Counting ran in a graph of its own: {steps}. For the "
        f"rebuild, the smallest text source gained a file of up to {NEW_SENTENCES:,} sentences."
    )
    yield table
    yield _by_stage(cold, rebuild, sudachi)


def _counting_seconds(bench: Bench) -> dict[str, float]:
    say("counting alone")
    output, result = bench.work / "counting", bench.work / "counting.json"
    program = [sys.executable, "-m", "benchmark.counting_graph"]
    run([*program, bench.cold_build.model.folder, output, result], cwd=Path(__file__).parents[1])
    shutil.rmtree(output)
    return dict(json.loads(result.read_text()))


def _rebuild(bench: Bench) -> Build:
    """Into the cold build's output, so that the gate has its work too."""
    model = bench.cold_build.model
    sources = model.manifest.parameters["sources"]
    sizes: Counter[str] = Counter()
    for file in model.manifest.inputs:
        sizes[file["source"]] += file["bytes"]
    texts = [source["name"] for source in sources if source["kind"] == "text"]
    smallest, added = min(texts, key=sizes.__getitem__), bench.work / "added.txt"
    added.write_text("\n".join(held_out_sentences(model)[:NEW_SENTENCES]), encoding="utf-8")
    return bench.build("reference", f"--cache={bench.cache}", f"--text={smallest}={added}")


def _by_stage(cold: Build, rebuild: Build, sudachi: float) -> Table:
    def stages(build: Build) -> dict[str, float]:
        seconds, whole = build.model.manifest.seconds, build.usage.seconds
        rest = whole - sum(seconds.values())
        return {**seconds, "start, describe, gate and publish": rest, "all": whole}

    table = Table("Build time by stage", ("stage", "cold", "beside bare Sudachi", "rebuild"))
    again = stages(rebuild)
    for stage, seconds in stages(cold).items():
        figures = Figure(seconds, "s"), Figure(seconds / sudachi, "×"), Figure(again[stage], "s")
        table.rows.append((stage, *figures))
    return table
