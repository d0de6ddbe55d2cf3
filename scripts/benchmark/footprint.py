"""What the runtime costs a new process and a disk, and what a smaller export costs in errors."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil

from benchmark.bench import Bench, Convert
from benchmark.conversion import seconds_of, sentence_sets, timed, word_error_percent
from benchmark.processes import run
from benchmark.tables import Figure, Table
from kanaforge import Converter
from kanaforge.model.exporting import export_model
from kanaforge_schemas.errors import KanaforgeError

STARTS = 15
AKAZA_MB = 228
SIZES_MB = ("inf", "80", "50", "30", "16", "8")

_FIRST_CONVERSION = (
    "from kanaforge import Converter; "
    "converter = Converter.load(sys.argv[1]); converter.convert(sys.argv[2])"
)
_BARE = "import numpy, pyarrow"


def measure(bench: Bench) -> Iterator[Table]:
    yield _start_up(bench)
    yield _errors_by_size(bench)


def _start_up(bench: Bench) -> Table:
    export = bench.work / "export"
    run(["kanaforge", "export", "--model", bench.model.folder, "--output", export])
    arguments = str(export), bench.readings.short[0]
    starts = [
        [_start(code, *arguments) for code in (_FIRST_CONVERSION, _BARE)] for _ in range(STARTS)
    ]
    (our_ms, our_mb), (bare_ms, bare_mb) = np.median(starts, axis=0).tolist()

    table = Table("Footprint")
    table.compare("import, load, first conversion", Figure(our_ms, "ms"), _BARE, bare_ms, 1.5)
    table.limit("its private memory", Figure(our_mb, "MB"), bare_mb + 60, _BARE, bare_mb)
    table.limit("on disk, exported", _size(export), 80, "Akaza", AKAZA_MB)
    table.notes.append(
        f"Medians of {STARTS} starts, in turns. Private memory is what is resident and maps no "
        "file. Akaza's size is a given figure, not measured in this run."
    )
    return table


def _errors_by_size(bench: Bench) -> Table:
    sets = sentence_sets(bench)
    table = Table("Word errors by size", ("`--max-mb`", "on disk", *sets, "time to export"))

    def errors(convert: Convert) -> list[Figure]:
        return [Figure(word_error_percent(convert, cases), "%") for cases in sets.values()]

    for size in SIZES_MB:
        export = bench.work / f"export-{size}"
        seconds = seconds_of(partial(export_model, str(bench.model.folder), export, float(size)))
        found = errors(cache(timed(Converter.load(export).convert)))
        table.rows.append((size, _size(export), *found, Figure(seconds, "s")))
    with bench.peers(table.notes, "mozc") as peers:
        table.rows.extend((name, None, *errors(cache(peer)), None) for name, peer in peers.items())
    table.notes.append("Each export has the weights that were fitted with the whole index.")
    return table


def _size(folder: Path) -> Figure:
    files = (path for path in folder.rglob("*") if path.is_file())
    return Figure(sum(path.stat().st_size for path in files) / 1e6, "MB")


def _start(code: str, *arguments: str) -> tuple[float, float]:
    """The milliseconds until the code has run, and the private megabytes then."""
    program = f"import sys; {code}; print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", program, *arguments]
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        if not (process.stdout and process.stdout.readline()):
            raise KanaforgeError(f"a new process failed to run: {code}")
        seconds = time.perf_counter() - started
        memory = psutil.Process(process.pid).memory_info()
    return 1000 * seconds, (memory.rss - memory.shared) / 1e6
