import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kanaforge import NgramCounts
from kanaforge.cli.output import display_width
from kanaforge.tables.evidence import find_evidence
from kanaforge.tables.row_groups import RowGroup, rows_where


@pytest.mark.parametrize("name", ["pruned_model", "weather_model"])
@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_matches_equal_the_table_in_every_source(request, name, order):
    model = request.getfixturevalue(name)
    counts = NgramCounts.load(model)
    expected = {}
    for row in pq.read_table(model / "current" / f"counts/{order}gram").to_pylist():
        ngram = tuple(row[f"w{place}"] for place in range(1, order + 1))
        by_source = {source: row[f"count_{source}"] for source in counts.tables.manifest.sources}
        expected[ngram] = expected.get(ngram, Counter()) + Counter(by_source)
    with_eos = [ngram for ngram in expected if "<eos>" in ngram]
    for ngram in [with_eos[0], with_eos[-1], *random.Random(0).sample(list(expected), 10)]:
        evidence = find_evidence(counts, ngram, None)
        assert evidence.matches_by_source == expected[ngram]
        assert evidence.count == evidence.match_count == len(evidence.matches)
        if not any(word.startswith(("<num", "<latin", "<space", "\\")) for word in ngram):
            marked = {match.match.replace(" ", "") for match in evidence.matches}
            assert marked == {"".join(ngram).replace("<eos>", "")}


def test_a_match_is_marked_with_its_source_and_title(run, weather_model):
    result = run("evidence", "--model", weather_model, "夏は暑い", "--limit", "3", "--json")
    assert result["ngram"] == ["夏", "は", "暑い"]
    assert result["match_count"] == result["count"] > len(result["matches"]) == 3
    for match in result["matches"]:
        assert match["title"].startswith(f"{match['source']} ")
        assert (match["before"][-1], match["match"], match["after"]) == ("の", "夏は暑い", "。")


def test_a_number_stands_for_its_class(run, weather_model):
    text = run("evidence", "--model", weather_model, "１９９９", "年")
    assert "<num4> 年" in text and "【2001年】" in text


def test_a_spelling_of_two_words_is_added_up(weather_model):
    counts = NgramCounts.load(weather_model)
    rows = pq.read_table(weather_model / "current/counts/1gram", filters=[("w1", "==", "が")])
    assert len(rows) == 2
    assert counts.count(["が"]) == sum(rows["count"].to_pylist())
    assert find_evidence(counts, ["が"], 1).match_count == counts.count(["が"])


def test_longer_than_the_order_and_absent(run, dusk_model):
    def found(words):
        result = run("evidence", "--model", dusk_model, words, "--json")
        return result["count"], result["match_count"]

    assert found("<eos> at dusk the cat sat <eos>") == (None, 2)
    assert found("sat <eos> at") == found("cat the") == found("zebra") == (0, 0)


def test_corpus_text_cannot_steer_the_terminal(run, pruned_model):
    for command in ("evidence", "predict"):
        text = run(command, "--model", pruned_model, "\\<unk>")
        assert "\\x1b[2J" in text and "\x1b" not in text


def test_columns_line_up_with_japanese_text(run, weather_model):
    table = run("predict", "--model", weather_model, "の").split("\n\n")[1].splitlines()[:-1]
    assert len(table) == 21 and len({display_width(line) for line in table}) == 1


def test_a_look_up_opens_only_the_row_groups_that_can_match(tmp_path):
    here, absent = tmp_path / "here", tmp_path / "absent"
    pq.write_table(pa.table({"w1": ["b", "c", "d"], "count": [1, 2, 3]}), here)
    groups = [
        RowGroup(absent, absent, 0, 3, {"w1": ("a", "b")}),
        RowGroup(here, here, 0, 3, {"w1": ("b", "d")}),
        RowGroup(here, here, 0, 3, {}),
    ]
    assert rows_where(groups, {"w1": "c"}, ["count"]).to_pydict() == {"count": [2, 2]}
