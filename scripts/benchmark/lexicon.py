"""What each origin of the lexicon's entries is worth: word errors without it."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from benchmark.bench import Bench
from benchmark.tables import Figure, Table
from kanaforge import Converter
from kanaforge.accuracy.metrics import score, summarize
from kanaforge.index.derive import derive_words
from kanaforge.index.file import serialize_index
from kanaforge.index.format import Index
from kanaforge.model.loading import load_index, read_weights
from kanaforge.model.tables import ModelTables
from kanaforge_schemas import table as schemas
from kanaforge_schemas.tables import LEXICON

_LEFT_OUT = {
    "nothing": pc.scalar(False),
    "`dictionary`, if never seen": (pc.field("origin") == "dictionary") & (pc.field("word_id") < 0),
    **{
        f"`{origin}`": pc.field("origin") == origin
        for origin in ("corpus", "typed", "number", "acronym", "gloss")
    },
}


def measure(bench: Bench) -> Iterator[Table]:
    model = bench.model
    arrays = load_index(model.folder, model.manifest).arrays()
    weights, lexicon = read_weights(model.folder, model.manifest), model.read(LEXICON)
    table = Table(
        "Word errors without a part of the lexicon", ("without", "entries", *bench.test_sets)
    )
    for number, (name, left_out) in enumerate(_LEFT_OUT.items()):
        kept = lexicon.filter(~left_out)
        words, settings = derive_words(partial(_parts, model, kept))
        path = bench.work / f"lexicon-{number}.bin"
        path.write_bytes(serialize_index(Index.from_arrays(arrays | words, settings)))
        converter = Converter.from_index(path)
        rates = []
        for cases in bench.test_sets.values():
            surfaces = converter.convert_many((case.reading for case in cases), weights)
            scores = [score(case, [each]) for case, each in zip(cases, surfaces, strict=True)]
            rates.append(Figure(100 * (summarize(scores).word_error_rate or 0), "%"))
        table.rows.append((name, Figure(len(lexicon) - len(kept)), *rates))
        path.unlink()
    yield table


def _parts(
    model: ModelTables, lexicon: pa.Table, table: schemas.Table, columns: Sequence[str] | None
) -> Iterator[pa.Table]:
    return iter([lexicon.select(columns)]) if table is LEXICON else model.parts(table, columns)
