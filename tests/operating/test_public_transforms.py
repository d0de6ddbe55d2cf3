"""`CountNgrams` and `BuildModel` in someone else's pipeline, on Beam's own runner."""

import re
from collections import Counter
from pathlib import Path

import apache_beam as beam
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from kanaforge import Converter, NgramCounts
from kanaforge_pipeline import BuildModel, CountNgrams
from kanaforge_pipeline.corpus import documents
from kanaforge_schemas.errors import InputError
from operating.commands import sentences

PAGE = Path(__file__).parents[2] / "docs/beam.md"


def naive_counts(lines, order):
    counts = Counter()
    for line in lines:
        words = ["<eos>", *line.split(), "<eos>"][order == 1 :]
        counts.update(zip(*(words[start:] for start in range(order)), strict=False))
    return counts


def counts_in(folder, order, column="count"):
    rows = pq.read_table(folder / f"{order}gram").to_pylist()
    return {tuple(r[f"w{i + 1}"] for i in range(order)): r[column] for r in rows if r[column]}


def test_counts_equal_a_naive_counter(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "FILE_CHARACTERS", 2000)
    lines = sentences(1, 300).splitlines()
    texts = {"a": [*lines, "", "w1"], "b": ["same again\nand again"] * 500}
    stale = tmp_path / "4gram/part-00099.parquet"
    stale.parent.mkdir()
    stale.write_text("of an earlier run")
    pipeline = beam.Pipeline(FnApiRunner())
    named = {name: pipeline | name >> beam.Create(each) for name, each in texts.items()}
    named | CountNgrams(tmp_path, order=3, tokenizer="whitespace")
    counters = pipeline.run().metrics().query()["counters"]

    assert sorted(path.name for path in tmp_path.iterdir()) == ["1gram", "2gram", "3gram"]
    lines = {name: [s for text in each for s in text.splitlines()] for name, each in texts.items()}
    for order in (1, 2, 3):
        assert counts_in(tmp_path, order) == naive_counts(lines["a"] + lines["b"], order)
        assert counts_in(tmp_path, order, "count_b") == naive_counts(lines["b"], order)
    counted = {each.key.metric.name: each.committed for each in counters}
    assert (counted["documents"], counted["sentences"], counted["tokens"]) == (801, 1301, 3801)


def test_the_examples_of_the_page_run(tmp_path, monkeypatch, only_the_corpus_words):
    monkeypatch.chdir(tmp_path)
    tickets = ["請求書を再発行してください。", "請求書が届きません。住所を変更しました。"]
    pq.write_table(pa.table({"body": tickets}), "tickets.parquet")
    Path("chat.txt").write_text("お世話になっております。\n")
    examples = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text())
    assert len(examples) == 2
    names = {}
    for example in examples:
        exec(example, names)
    assert counts_in(tmp_path / "counts", 2)["<eos>", "請求書"] == 2
    assert Converter.load("model").convert("せいきゅうしょをさいはっこう") == "請求書を再発行"
    assert NgramCounts.load("model").probability("請求書", ["<eos>"], order=2, alpha=0) == 0.5


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: CountNgrams("out", order=5), "order must be 1, 2, 3 or 4"),
        (lambda: BuildModel("out", holdot=0), "did you mean holdout"),
        (lambda: BuildModel("out", gate={"enabled": "maybe"}), "must be true or false"),
        (lambda: {"a b": beam.Pipeline() | beam.Impulse()} | CountNgrams("out"), "source's name"),
    ],
)
def test_a_mistake_is_an_error_as_the_graph_is_built(make, message):
    with pytest.raises(InputError, match=message):
        make()
