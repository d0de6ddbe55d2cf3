"""Kneser-Ney against its definition and against KenLM; additive smoothing against plain loops."""

import math
import os
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest

from kanaforge.model.tables import ModelTables
from kanaforge.tables import typed_text
from kanaforge.tables.kneser_ney import KneserNey


def rows_of(model, table):
    return pq.read_table(model / "current" / table).to_pylist()


def kenlm_perplexity(arpa, sentences):
    model = pytest.importorskip("kenlm").Model(str(arpa))
    log10 = sum(model.score(" ".join(words)) for words in sentences)
    return 10 ** (-log10 / sum(len(words) + 1 for words in sentences))


def by_the_format_perplexity(arpa, sentences):
    """ARPA's own rule, for where KenLM is not installed."""
    lines = [line.split("\t") for line in arpa.read_text("utf-8").split("\n") if "\t" in line]
    probabilities = {tuple(line[1].split(" ")): float(line[0]) for line in lines}
    backoffs = {tuple(line[1].split(" ")): float(line[2]) for line in lines if len(line) == 3}

    def log10(ngram):
        if ngram in probabilities:
            return probabilities[ngram]
        return backoffs.get(ngram[:-1], 0) + log10(ngram[1:])

    scores = []
    for words in sentences:
        padded = ("<s>", *(word if (word,) in probabilities else "<unk>" for word in words), "</s>")
        scores += [log10(padded[:end]) for end in range(2, len(padded) + 1)]
    return 10 ** -np.mean(scores)


def kneser_ney_perplexity(run, model, *file):
    return run("perplexity", "--model", model, "--json", *file)["scores"][-1]["perplexity"]


@pytest.mark.parametrize("name", ["dusk_model", "pruned_model", "weather_model"])
def test_every_distribution_sums_to_one(request, name):
    """For every history, seen at any order, by the backoff rule over the whole vocabulary."""
    model = request.getfixturevalue(name)
    unigrams = {row["id1"]: math.exp(-row["cost"]) for row in rows_of(model, "costs/1gram")}
    distributions = {(): np.array([unigrams[i] for i in [*range(len(unigrams) - 1), -1]])}
    for order in (2, 3, 4):
        for row in rows_of(model, f"costs/{order}gram"):
            *history, word = (row[f"id{place}"] for place in range(1, order + 1))
            history = tuple(history)
            if history not in distributions:
                distributions[history] = distributions[history[1:]] * math.exp(-row["backoff"])
            distributions[history][word] = math.exp(-row["cost"])
    assert {len(history) for history in distributions} == {0, 1, 2, 3}
    for history, distribution in distributions.items():
        assert distribution.min() > 0
        assert distribution.sum() == pytest.approx(1, abs=1e-5), history

    kneser_ney = KneserNey(ModelTables.open(model))
    for history in list(distributions)[:: len(distributions) // 15]:
        assert kneser_ney.distribution(history) == pytest.approx(distributions[history], rel=1e-5)


def test_additive_perplexity_equals_a_plain_loop(run, plain):
    counts = Counter()
    for words in plain.sentences:
        padded = ["<eos>", *words, "<eos>"]
        for end in range(1, len(padded)):
            for start in range(max(0, end - 3), end + 1):
                counts[tuple(padded[start:end]), padded[end]] += 1
                counts[tuple(padded[start:end]), None] += 1
    known = {word for words in plain.sentences for word in words} | {"<eos>"}

    result = run("perplexity", "--model", plain.model, plain.unseen_file, "--json")
    unseen_words = [word for words in plain.unseen for word in words]
    assert result["unknown_words"] == sum(word not in known for word in unseen_words) > 0
    assert result["unknown_word_rate"] == result["unknown_words"] / len(unseen_words)
    assert len(result["scores"]) == 4 * 6 + 1
    for score in result["scores"][:-1]:
        pairs = []
        for words in plain.unseen:
            padded = ["<eos>", *words, "<eos>"]
            for end in range(1, len(padded)):
                history = tuple(padded[max(0, end - score["order"] + 1) : end])
                pairs.append((counts[history, padded[end]], counts[history, None]))
        if alpha := score["alpha"]:
            bits = -np.mean(
                [math.log2((c + alpha) / (h + alpha * (len(known) + 1))) for c, h in pairs]
            )
            assert score["cross_entropy_bits"] == pytest.approx(bits)
            assert score["perplexity"] == pytest.approx(2**bits)
        else:
            assert score["perplexity"] is None
            assert score["zero_probabilities"] == sum(c == 0 < h for c, h in pairs)
            assert score["unseen_histories"] == sum(h == 0 for _, h in pairs)
    assert result["best"]["perplexity"] == min(
        s["perplexity"] or math.inf for s in result["scores"]
    )


def test_maximum_likelihood_on_paper(run, dusk_model, tmp_path):
    """P = 4/5 · 3/4 · 1 · 1 · 2/3 · 1 over six positions. The file is as Windows saves it."""
    text = tmp_path / "text.txt"
    text.write_bytes(b"\xef\xbb\xbfat dusk the cat sat\r\n\r\n")
    arguments = ("perplexity", "--model", dusk_model, text, "--order", "4", "--alpha", "0")
    assert run(*arguments, "--json")["scores"][0]["perplexity"] == pytest.approx(0.4 ** (-1 / 6))
    text.write_text("at dusk the dog\n")
    assert "zero probability at 1 positions, unseen history at 1 positions" in run(*arguments)


def test_text_that_cannot_be_measured(run, dusk_model, tmp_path):
    (tmp_path / "empty.txt").write_text(" \n")
    arguments = ("perplexity", "--model", dusk_model)
    assert "no sentence" in run(*arguments, tmp_path / "empty.txt", status=1)
    assert "absent.txt" in run(*arguments, tmp_path / "absent.txt", status=1)
    assert "no held-out" in run(*arguments, status=1)


def test_raw_japanese_is_split_as_the_corpus_was(run, weather_model, tmp_path, monkeypatch):
    text = tmp_path / "text.txt"
    held_out = [row["text"] for row in rows_of(weather_model, "sentences") if row["held_out"]]
    text.write_text("".join(held_out).replace("200", "２００"), "utf-8")
    expected = kneser_ney_perplexity(run, weather_model)
    assert kneser_ney_perplexity(run, weather_model, text) == pytest.approx(expected)

    monkeypatch.setattr(typed_text, "sudachi_function", lambda name: None)
    assert "kanaforge[pipeline]" in run("perplexity", "--model", weather_model, text, status=1)


def test_perplexity_is_that_of_the_model_lmplz_estimates(run, plain, tmp_path):
    programs = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    if not (lmplz := os.environ.get("LMPLZ") or shutil.which("lmplz", path=programs)):
        pytest.skip("there is no lmplz: see scripts/install-kenlm, or set LMPLZ")
    arpa = tmp_path / "lmplz.arpa"
    options = ["-o", "4", "-S", "50M", "-T", tmp_path, "--text", plain.corpus, "--arpa", arpa]
    subprocess.run([lmplz, *options], check=True, capture_output=True)
    ours = kneser_ney_perplexity(run, plain.model, plain.unseen_file)
    assert ours == pytest.approx(by_the_format_perplexity(arpa, plain.unseen), rel=1e-3)


@pytest.mark.parametrize("name", ["pruned_model", "weather_model"])
@pytest.mark.parametrize("reader", [by_the_format_perplexity, kenlm_perplexity])
def test_the_export_has_our_perplexity(request, run, tmp_path, name, reader):
    model, arpa = request.getfixturevalue(name), tmp_path / "model.arpa"
    sizes = run("arpa", "--model", model, "--output", arpa, "--json")["ngrams"]
    sections = arpa.read_text("utf-8").split("\n\n")[1:-1]
    assert [len(section.split("\n")) - 1 for section in sections] == sizes

    escaped = {"<s>": "\\<s>", "</s>": "\\</s>"}
    names = [
        "/".join(filter(None, (escaped.get(row["word"], row["word"]), row["pos"])))
        for row in rows_of(model, "vocabulary")
    ] + ["never-seen"]
    held_out = [row["word_ids"] for row in rows_of(model, "sentences") if row["held_out"]]
    theirs = reader(arpa, [[names[i] for i in ids] for ids in held_out])
    assert theirs == pytest.approx(kneser_ney_perplexity(run, model), rel=1e-5)


def test_arpa_refuses_a_bad_output(run, dusk_model, tmp_path):
    for output in (tmp_path, tmp_path / "absent" / "x.arpa", dusk_model / "current" / "x.arpa"):
        assert str(output) in run("arpa", "--model", dusk_model, "--output", output, status=1)
