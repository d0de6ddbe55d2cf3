from collections import Counter

import pyarrow.parquet as pq
import pytest

from kanaforge import Converter


def test_check_shows_each_token_and_its_costs_add_up(run, weather_model):
    result = run("check", "--model", weather_model, "なつはあつい", "-k", "5", "--json")
    best = Converter.load(weather_model).k_best("なつはあつい", k=5)
    assert [path["surface"] for path in result["paths"]] == [path.surface for path in best]
    first = result["paths"][0]["tokens"]
    assert [(t["surface"], t["reading"]) for t in first[:3]] == [
        ("夏", "なつ"),
        ("は", "は"),
        ("暑い", "あつい"),
    ]
    assert (first[2]["order"], first[2]["fallback"]) == (3, False)
    for path in result["paths"]:
        fallbacks = [token["bigram_cost"] for token in path["tokens"] if token["fallback"]]
        assert len(fallbacks) == path["unknown_bigram_count"]
        assert sum(fallbacks) == pytest.approx(path["unknown_bigram_cost"], abs=1e-3)
    assert "fallback" in run("check", "--model", weather_model, "なつはあつい")


@pytest.mark.parametrize(
    ("surface", "k", "verdict", "phrase"),
    [
        ("夏は暑い", 10, "chosen", "is the one chosen"),
        ("夏は厚い", 10, "outscored", "it lost to 夏は暑い"),
        ("夏は篤い", 1, "outscored", "is not among these paths"),
        ("夏は鬱い", 10, "missing-word", "the lexicon has no 鬱 read as"),
    ],
)
def test_check_explains_an_expected_surface(run, weather_model, surface, k, verdict, phrase):
    arguments = ["check", "--model", weather_model, "なつはあつい", "-k", k, "--expect", surface]
    arguments += ["--length-weight", "0.5", "--unknown-bigram-clip", "0.2"]
    assert phrase in run(*arguments)
    result = run(*arguments, "--json")
    expected = result["expected"]
    assert expected["verdict"] == verdict
    if verdict == "outscored":
        margin = expected["path"]["rerank_cost"] - result["paths"][0]["rerank_cost"]
        assert sum(expected["margins"].values()) == pytest.approx(margin, abs=1e-3)


def test_check_takes_the_context_for_every_path(run, weather_model):
    converter = Converter.load(weather_model)
    arguments = ["check", "--model", weather_model, "あつい", "--json", "--context"]
    assert run(*arguments, "この板は")["paths"][0]["surface"] == "厚い"
    result = run(*arguments, "東京の夏は", "-k", "1", "--expect", "厚い")
    assert result["paths"][0]["surface"] == "暑い"
    costs = {p.surface: p.rerank_cost for p in converter.k_best("あつい", context="東京の夏は")}
    assert result["expected"]["path"]["rerank_cost"] == pytest.approx(costs["厚い"])


def test_predict_splits_a_phrase(run, weather_model):
    predict = ["predict", "--model", weather_model, "--json"]
    result = run(*predict, "東京の夏は")
    assert result == run(*predict, "の", "夏", "は") and result["words"][0]["word"] == "暑い"


def test_diff_of_counts_equals_a_plain_count(run, plain, pruned_model):
    result = run("diff", plain.model, pruned_model, "--all", "--json")
    for shifts in result["counts"]:
        old, new = Counter(), Counter()
        for counter, model in ((old, plain.model), (new, pruned_model)):
            for row in pq.read_table(model / f"current/counts/{shifts['order']}gram").to_pylist():
                counter[tuple(row[f"w{i + 1}"] for i in range(shifts["order"]))] += row["count"]
        listed = {tuple(s["ngram"]): (s["old_count"], s["new_count"]) for s in shifts["largest"]}
        assert listed == {key: (old[key], new[key]) for key in old | new if old[key] != new[key]}
        assert {tuple(s["ngram"]) for s in shifts["top_new"]} == new.keys() - old.keys()
        assert shifts["lost"] == len(old.keys() - new.keys()) > 0
    tokens = sum(len(words) + 1 for words in plain.sentences)
    assert result["tokens_by_source"]["text"] == {"old": tokens, "new": None}
    assert result["unknown_bigram_rate"]["old"] is None
    assert 0 < result["unknown_bigram_rate"]["new"] < 1


def test_diff_lists_changed_conversions(run, weather_model, dusk_model, tmp_path):
    cases = tmp_path / "cases.tsv"
    cases.write_text("なつはあつい\t夏は暑い\ncat\tcat\n", "utf-8")
    conversions = run("diff", weather_model, dusk_model, cases, "--json")["conversions"]
    assert (conversions["compared"], conversions["changed"], conversions["regressions"]) == (
        2,
        1,
        1,
    )
    assert conversions["changes"][0]["old"] == "夏は暑い"
    opening = run("diff", dusk_model, weather_model, "--all").partition("\ntokens")[0]
    assert "conversions:" in opening and "夏" in opening


def test_a_model_does_not_differ_from_itself(run, weather_model):
    result = run("diff", weather_model, weather_model / "current", "--json")
    assert [shifts["changed"] for shifts in result["counts"]] == [0, 0]
    assert result["conversions"]["compared"] > result["conversions"]["changed"] == 0
