"""`--base`: what one source gains when it is added to a model of all the others."""

import json
from collections.abc import Iterator

import pyarrow.compute as pc

from benchmark.bench import Bench
from benchmark.conversion import timed, word_error_percent
from benchmark.tables import Figure, Table
from kanaforge import Converter
from kanaforge.accuracy.cases import Case
from kanaforge.model.tables import ModelTables
from kanaforge_pipeline.tokens.readings import as_case, read_aloud
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import COUNTS, SENTENCES

LEFT_OUT = "technical"


def measure(bench: Bench) -> Iterator[Table]:
    cold = bench.cold_build
    sources = cold.model.manifest.parameters["sources"]
    added = [f"--text={LEFT_OUT}={each['path']}" for each in sources if each["name"] == LEFT_OUT]
    if not added:
        raise InputError(f"the part `domain` needs a corpus with the source {LEFT_OUT}")
    others = [
        {"name": each["name"], each["kind"]: each["path"]}
        for each in sources
        if each["name"] != LEFT_OUT
    ]
    (config := bench.work / "base.yml").write_text(json.dumps({"sources": others}))
    base = bench.build_sources("base", f"--config={config}", f"--cache={bench.cache}")
    domain = bench.build_sources("domain", f"--base={base.model.folder}", *added, has_dev=False)

    table = Table(f"Adding the source `{LEFT_OUT}` with `--base`")
    table.compare("the build", Figure(domain.usage.seconds, "s"), "cold", cold.usage.seconds, 0.5)
    before, after = (timed(Converter.load(each.model.folder).convert) for each in (base, domain))
    own = _held_out_cases(domain.model)[: bench.cases]
    for name, cases in {f"its {len(own):,} held-out sentences": own, **bench.test_sets}.items():
        errors, old = word_error_percent(after, cases), word_error_percent(before, cases)
        target = 0.75 if cases is own else 1.03
        table.compare(f"word errors on {name}", Figure(errors, "%"), "the base", old, target)
    are_equal = domain.model.read(COUNTS[2]) == cold.model.read(COUNTS[2])
    verb = "equal" if are_equal else "differ from"
    table.notes.append(f"Its bigram counts {verb} the cold build's.")
    yield table


def _held_out_cases(model: ModelTables) -> list[Case]:
    is_wanted = (pc.field("source") == LEFT_OUT) & pc.field("held_out")
    parts = model.parts(SENTENCES, ["source", "held_out", "text"])
    texts = [text for part in parts for text in part.filter(is_wanted)["text"].to_pylist()]
    return list(map(as_case, read_aloud(texts)))
