"""A cold build and a rebuild, beside bare Sudachi and `lmplz`."""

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
from benchmark.tasks import step_table, work_of
from kanaforge_pipeline.runners.machine import default_workers

MEMORY_MB = 8000
NEW_SENTENCES = 2000
SAMPLE = Path(__file__).parents[2] / "sample/build.yml"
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
        table.notes.append(
            f"`lmplz -o 4 --prune 0 0 1 2 -S 4G` wrote its ARPA file, and took {lmplz_mb:,.0f} MB. "
            "We prune alike, and also write the full counts."
        )
    else:
        table.notes.append(f"Skipped: there is no program {bench.lmplz}; give --lmplz.")
    rebuild = _rebuild(bench)

    text = sum(cold.model.manifest.seconds[stage] for stage in TEXT_STAGES) / workers
    whole = cold.usage.seconds
    sample, plain_sample = _sample_seconds(bench)
    for measurement, ours, peer, theirs, target in (
        ("read, clean and tokenize", text, "bare Sudachi", sudachi, 1.2),
        ("token shards to count and cost tables", counting, "lmplz", lmplz, 0.5),
        ("the whole cold build", whole, "those two together", lmplz and lmplz + sudachi, 2.5),
        ("a rebuild, one small source changed", rebuild.usage.seconds, "cold build", whole, 0.2),
        ("a second build of `sample/`", sample, "with the whitespace tokenizer", plain_sample, 2),
    ):
        table.compare(measurement, Figure(ours, "s"), peer, theirs, target)
    table.limit("peak memory, all processes", Figure(cold.usage.peak_mb, "MB"), MEMORY_MB)
    work = work_of(cold)
    table.notes.append(
        f"The build and Sudachi each had {workers} processes; Sudachi ran in its default "
        "configuration and gave word ids. The first row is its tasks' time over the processes, and "
        "counting ran in a graph of its own. For the rebuild, the smallest text source gained a "
        f"file of up to {NEW_SENTENCES:,} sentences. The cold build's work, {work.total:.0f} s, is "
        f"{work.total / work.critical_path:.1f} times its critical path."
    )
    yield table
    yield step_table("The cold build's steps", cold)
    yield step_table("The rebuild's steps", rebuild)


def _counting_seconds(bench: Bench) -> float:
    say("counting alone")
    output, result = bench.work / "counting", bench.work / "counting.txt"
    program = [sys.executable, "-m", "benchmark.counting_graph"]
    run([*program, bench.cold_build.model.folder, output, result], cwd=Path(__file__).parents[1])
    shutil.rmtree(output)
    return float(result.read_text())


def _sample_seconds(bench: Bench) -> tuple[float, float]:
    """The cold build has left Sudachi's dictionary in this machine's cache."""
    say("building the sample")
    command = ["kanaforge-pipeline", "build", "--config", SAMPLE, "--cache"]
    sudachi, whitespace = (
        run([*command, folder / "cache", "--output", folder, "--tokenizer", folder.name]).seconds
        for folder in (bench.work / "sudachi", bench.work / "whitespace")
    )
    return sudachi, whitespace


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
