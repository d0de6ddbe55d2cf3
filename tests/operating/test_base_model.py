"""`--base`: the counts are those of one build from all the sources."""

import json
import random
import shutil
from itertools import batched

import pyarrow as pa
import pytest

from in_process import evaluate
from kanaforge import Converter
from kanaforge.model.tables import ModelTables
from kanaforge_pipeline.base.words import reading_shares
from kanaforge_pipeline.build import build_model
from kanaforge_pipeline.configuring.flags import checked_settings
from kanaforge_pipeline.failures import one_line
from kanaforge_pipeline.release.publishing import workspace
from kanaforge_pipeline.release.publishing.run_ids import new_version
from kanaforge_pipeline.settings import Source
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.reranking_tables import EMBEDDINGS
from kanaforge_schemas.tables import COSTS, COUNTS, LEXICON, SENTENCES


def settings_of(output, sources, **values):
    return checked_settings(tuple(sources), {"output": str(output), **values}, {}, "")


def build(output, *sources, **values):
    job = workspace.new_job(settings_of(output, sources, **values), new_version())
    with workspace.claimed(job):
        evaluate(lambda pipeline: build_model(pipeline, job))
    return ModelTables.open(output)


def records(folder, name, file, lines, **options):
    path = folder / f"{file}.jsonl"
    path.write_text("".join(json.dumps({"text": line}) + "\n" for line in lines))
    return Source(name, "text", str(path), **options)


def lines(seed, count):
    draw = random.Random(seed)
    words = [*(f"word{number}" for number in range(20 + 5 * seed)), "<eos>", "<b>", "𠮷"]
    return [" ".join(draw.choices(words, k=draw.randint(1, 7))) for _ in range(count)]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    source = records(folder, "a", "a", lines(1, 400), credit="by the first team")
    return source, build(folder / "model", source, tokenizer="whitespace", holdout=0.2, order=3)


def test_the_counts_and_costs_are_those_of_one_build(first, tmp_path):
    source, base = first
    # In other documents, so that some fall on the other side of the holdout.
    copies = ["\n".join(pair) for pair in batched(lines(1, 400)[:100], 2, strict=True)]
    added = (
        records(tmp_path, "a", "more", lines(2, 100)),
        records(tmp_path, "b", "b", [*lines(3, 200), *copies]),
    )
    whole = build(tmp_path / "whole", source, *added, tokenizer="whitespace", holdout=0.2, order=3)
    step = build(tmp_path / "step", added[0], base=str(base.folder))
    on_base = build(tmp_path / "on-base", added[1], base=str(tmp_path / "step"))

    assert step.manifest.sources == ["a"]
    for order in (1, 2, 3):
        assert on_base.read(COUNTS[order]) == whole.read(COUNTS[order])
        assert on_base.read(COSTS[order]) == whole.read(COSTS[order])
    ours, theirs = (sorted(m.read(SENTENCES).to_pylist(), key=str) for m in (on_base, whole))
    assert ours == theirs
    for name, account in whole.manifest.accounting.items():
        for unit in ("files", "documents", "sentences"):
            assert on_base.manifest.accounting[name][unit] == account[unit]
    assert "- a: by the first team" in (on_base.folder / "licenses/NOTICE.txt").read_text()


def test_a_base_that_cannot_serve_is_refused(first, tmp_path):
    source, base = first
    with pytest.raises(InputError, match="has the tokenizer whitespace"):
        settings_of(tmp_path, [source], base=str(base.folder), tokenizer="sudachi")
    with pytest.raises(ModelError, match="no model at"):
        settings_of(tmp_path, [source], base=str(tmp_path))

    damaged = shutil.copytree(base.folder, tmp_path / "damaged")
    (damaged / SENTENCES.file()).write_bytes(b"")
    other = records(tmp_path, "b", "b", lines(2, 5))
    for given, folder, message in ((source, base.folder, "already"), (other, damaged, "checksum")):
        with pytest.raises(RuntimeError) as failure:
            build(tmp_path / "model", given, base=str(folder))
        assert message in one_line(failure.value)


def test_readings_get_back_their_shares():
    vocabulary = pa.table(
        {"word": ["<eos>", "方", "角"], "pos": [""] * 3, "lemma": [""] * 3, "count": [9, 999, 1]}
    )
    lexicon = pa.table(
        {
            "word_id": [1, 2, 1, 1, 2, -1],
            "reading": ["かた", "かど", "ほう", "がた", "つの", "ほか"],
            "reading_cost": [1.386, 0.288, 0.288, 4.6, 1.386, 0],  # 1/4, 3/4 and a floor
            "origin": ["dictionary"] * 6,
        }
    )
    forms = reading_shares(vocabulary, lexicon)
    assert forms["reading"].to_pylist() == ["", "かた", "ほう", "かど"]
    assert forms["up_to"].to_pylist() == pytest.approx([1, 1.25, 2, 3], abs=0.02)


def test_a_model_of_the_first_release_serves_as_a_base(format_1, tmp_path, only_the_corpus_words):
    with pytest.raises(InputError, match="is an export"):
        settings_of(tmp_path, [], base=str(format_1 / "export"))
    base = ModelTables.open(format_1 / "output")
    ours = records(tmp_path, "ours", "ours", ["稟議書を3部回付する。", "稟議を通す。"])
    model = build(tmp_path / "model", ours, base=str(format_1 / "output"))

    columns = ["w1", "w2", *(f"count_{name}" for name in base.manifest.sources)]
    kept = [row for row in model.read(COUNTS[2], columns).to_pylist() if any([*row.values()][2:])]
    assert kept == base.read(COUNTS[2], columns).to_pylist()
    assert set(base.read(SENTENCES)["text"].to_pylist()) < {
        *model.read(SENTENCES)["text"].to_pylist()
    }
    assert model.read(EMBEDDINGS)["vector"] == base.read(EMBEDDINGS)["vector"]
    assert "かいふ" in model.read(LEXICON, ["reading"])["reading"].to_pylist()
    assert Converter.load(model.folder).convert("りんぎしょをかいふする") == "稟議書を回付する"
    assert Converter.load(model.folder).weights == Converter.load(base.folder).weights
