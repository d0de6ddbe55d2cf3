"""Reading and cleaning the same sentences in each format, beside plain text and bare Sudachi."""

import html
import json
import time
from collections.abc import Callable, Iterator
from compression import zstd
from itertools import batched, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from sudachipy import Dictionary

from benchmark.bench import Bench
from benchmark.tables import Figure, Table
from kanaforge_pipeline.corpus.sources.cache import SentenceCache
from kanaforge_pipeline.corpus.sources.inputs import list_inputs
from kanaforge_pipeline.corpus.sources.piece_reader import PieceReader
from kanaforge_pipeline.corpus.sources.pieces import divide
from kanaforge_pipeline.settings import Source

LINES = 100_000


def measure(bench: Bench) -> Iterator[Table]:
    with zstd.open(bench.shared / "corpus/modern/business.txt.zst", "rt") as file:
        lines = [line.strip() for line in islice(file, bench.cases or LINES)]
    tenth = lines[: len(lines) // 10]
    tokenizer = Dictionary().tokenizer()
    sudachi = 10 * _cpu_seconds(lambda: [len(tokenizer.tokenize(line)) for line in tenth])
    header = ("format", "one line", "a tenth", "all", "beside plain text", "beside Sudachi")
    table = Table("Reading and cleaning, in CPU time", header)
    table.notes.append(f"{len(lines):,} survey comments of {sum(map(len, lines)):,} characters.")
    plain = 0.0
    for name in _WRITERS:
        _read(bench, name, lines[:1])  # Loads what only the first file needs.
        one, some, everything = (_read(bench, name, part) for part in (lines[:1], tenth, lines))
        plain = plain or everything
        times = Figure(1000 * one, "ms"), Figure(some, "s"), Figure(everything, "s")
        ratios = (Figure(everything / other, "×") for other in (plain, sudachi))
        table.rows.append((name, *times, *ratios))
    yield table


def _read(bench: Bench, name: str, lines: list[str]) -> float:
    path = bench.work / name
    _WRITERS[name](path, lines)
    source = Source("text", "text", str(path), text_field=_FIELDS.get(name))
    cache = SentenceCache(str(bench.work / "formats-cache"))
    return _cpu_seconds(
        lambda: [
            PieceReader(each, "sudachi", cache).read() for each in divide(list_inputs([source]))
        ]
    )


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _table(lines: list[str]) -> pa.Table:
    return pa.table({"id": range(len(lines)), "text": lines})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


_FIELDS = {"nested.jsonl": "utterances[].text"}
_WRITERS: dict[str, Callable[[Path, list[str]], object]] = {
    "plain.txt": lambda path, lines: path.write_text("\n".join(lines)),
    "table.csv": lambda path, lines: pyarrow.csv.write_csv(_table(lines), path),
    "table.tsv": lambda path, lines: pyarrow.csv.write_csv(
        _table(lines), path, pyarrow.csv.WriteOptions(delimiter="\t")
    ),
    "table.parquet": lambda path, lines: pq.write_table(_table(lines), path),
    "records.jsonl": lambda path, lines: path.write_text(
        "\n".join(map(_json, _table(lines).to_pylist()))
    ),
    "records.json": lambda path, lines: path.write_text(_json(_table(lines).to_pylist())),
    "nested.jsonl": lambda path, lines: path.write_text(
        "\n".join(
            _json({"utterances": talk})
            for talk in batched(_table(lines).to_pylist(), 30, strict=False)
        )
    ),
    "page.html": lambda path, lines: path.write_text(
        "".join(f"<p>{html.escape(line)}</p>\n" for line in lines)
    ),
    "page.md": lambda path, lines: path.write_text("\n\n".join(lines)),
}
