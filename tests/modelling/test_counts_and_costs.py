import math
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kanaforge_pipeline.ngrams.counting import partitions
from kanaforge_pipeline.ngrams.counting.tally import sort_order
from kanaforge_pipeline.ngrams.estimating import parameters
from kanaforge_pipeline.reranking.sequences import estimate_model
from kanaforge_pipeline.tokens import batches
from kanaforge_pipeline.tokens.vocabulary import listing


def corpus(seed, size, words=60):
    chance = random.Random(seed)
    names = ["!", "の", *(f"w{number}" for number in range(words))]
    zipf = [1 / rank for rank in range(1, len(names) + 1)]
    return [chance.choices(names, zipf, k=chance.randint(1, 9)) for _ in range(size)]


def naive_counts(sentences, order):
    counts = Counter()
    for sentence in sentences:
        padded = ["<eos>", *sentence, "<eos>"]
        for end in range(max(order, 2), len(padded) + 1):
            counts[tuple(padded[end - order : end])] += 1
    return counts


def naive_model(sources, weights, top):
    """Chen and Goodman's formulas, a dictionary at a time."""
    levels = defaultdict(list)
    for name, sentences in sources.items():
        for order in range(1, top + 1):
            adjusted = naive_counts(sentences, order)
            if order < top:
                before = Counter(ngram[1:] for ngram in naive_counts(sentences, order + 1))
                opens = {ngram for ngram in adjusted if order > 1 and ngram[0] == "<eos>"}
                adjusted = {g: adjusted[g] if g in opens else before[g] for g in adjusted}
            n = Counter(adjusted.values())
            discounts = [0.5, 1.0, 1.5]
            if n[1] and n[2] and n[3]:
                y = n[1] / (n[1] + 2 * n[2])
                found = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
                discounts = found if min(found) > 0 else discounts
            followers = defaultdict(dict)
            for ngram, count in adjusted.items():
                followers[ngram[:-1]][ngram[-1]] = count
            levels[order].append((weights[name], followers, discounts))
    words = len({word for sentences in sources.values() for s in sentences for word in s}) + 2

    def probability(ngram):
        if not ngram:
            return 1 / words
        own = freed = total = 0
        for weight, followers, discounts in levels[len(ngram)]:
            for word, count in followers.get(ngram[:-1], {}).items():
                discount = discounts[min(count, 3) - 1]
                own += weight * (count - discount) * (word == ngram[-1])
                freed, total = freed + weight * discount, total + weight * count
        return (own + freed * probability(ngram[1:])) / total

    return probability


def rows(state, table):
    return pq.read_table(Path(state.job.folder, table)).to_pylist()


@pytest.fixture
def many_partitions(monkeypatch):
    monkeypatch.setattr(partitions, "MIN_PARTITION_TOKENS", 150)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 100)


@pytest.mark.parametrize("top", [1, 2, 3, 4])
@pytest.mark.usefixtures("many_partitions")
def test_counts_equal_a_naive_counter(estimate, top):
    sources = {"a": corpus(1, 300), "b": corpus(2, 200, words=90)}
    state = estimate(sources, order=top)
    assert len(state.counted.partition_tokens) > 15
    for order in range(1, top + 1):
        table = rows(state, f"counts/{order}gram")
        ngrams = [tuple(row[f"w{place + 1}"] for place in range(order)) for row in table]
        assert len(set(ngrams)) == len(ngrams)
        columns = {"count": sources["a"] + sources["b"], "count_a": sources["a"]}
        for column, sentences in (columns | {"count_b": sources["b"]}).items():
            found = {g: row[column] for g, row in zip(ngrams, table, strict=True) if row[column]}
            assert found == naive_counts(sentences, order)


@pytest.mark.parametrize("top", [2, 4])
@pytest.mark.usefixtures("many_partitions")
def test_costs_equal_the_formulas(estimate, top):
    sources, weights = {"a": corpus(3, 300), "b": corpus(4, 2)}, {"a": 0.3, "b": 2.0}
    state = estimate(sources, order=top, source_weights=weights)
    probability = naive_model(sources, weights, top)
    words = [row["word"] for row in rows(state, "vocabulary")] + ["<unk>"]
    for order in range(1, top + 1):
        for row in rows(state, f"costs/{order}gram"):
            ngram = tuple(words[row[f"id{place + 1}"]] for place in range(order))
            assert row["cost"] == pytest.approx(-math.log(probability(ngram)), abs=1e-5)


def test_the_sequence_models_equal_the_formulas():
    sentences = [[len(word) + ord(word[-1]) for word in s] for s in corpus(5, 200)]
    probability = naive_model({"a": sentences}, {"a": 1}, 4)
    for found in estimate_model(pa.array(sentences, pa.list_(pa.int32())), (1, 1, 1, 1)):
        for (*history, word), value in zip(found.level.ids.T, found.probability, strict=True):
            ngram = tuple(symbol or "<eos>" for symbol in (*reversed(history), word))
            assert value == pytest.approx(probability(ngram))


def test_literal_reserved_symbols_are_words(estimate):
    state = estimate({"a": [["a", "<eos>", "b"], ["c", "<unk>", "\\<eos>"]]})
    counts = {row["w1"]: row["count"] for row in rows(state, "counts/1gram")}
    assert counts["<eos>"] == 2
    assert counts["\\<eos>"] == counts["\\<unk>"] == counts["\\\\<eos>"] == 1


def test_a_frequent_word_is_split_over_partitions(estimate, monkeypatch):
    monkeypatch.setattr(partitions, "MIN_PARTITION_TOKENS", 2000)
    chance = random.Random(6)
    pairs = [[f"w{chance.randrange(3000)}", "の"] for _ in range(20_000)]
    sizes = estimate({"a": pairs}).counted.partition_tokens
    assert max(sizes) < 1.5 * sum(sizes) / len(sizes)


def test_a_source_gets_a_say_by_the_square_root_of_its_size(estimate, monkeypatch):
    monkeypatch.setattr(parameters, "SMALL_SOURCE_TOKENS", 0)
    sources = {"large": corpus(7, 50) * 16, "small": corpus(7, 50)}
    # Sixteen parts at 1/4 and one at 1 average 5/17, which is scaled to 1.
    assert estimate(sources).parameters.weights == pytest.approx([17 / 20, 17 / 5], abs=0.06)
    assert estimate(sources, source_weights={"small": 3.0}).parameters.weights[1] == 3.0
    halved = estimate(sources, weights={"small": 0.5}).parameters.weights
    assert halved == pytest.approx([17 / 20, 17 / 10], abs=0.06)


@pytest.mark.parametrize("settings", [{"min_count": (1, 2, 3)}, {"max_index_mb": 0.01}])
def test_pruning_keeps_just_the_frequent_ngrams(estimate, settings, monkeypatch):
    monkeypatch.setattr("kanaforge_pipeline.ngrams.estimating.parameters.UNPRUNED_INDEX_MB", 0)
    sentences = corpus(10, 2000)
    state = estimate({"a": sentences}, **settings)
    thresholds = state.parameters.min_counts
    kept = {order: len(rows(state, f"costs/{order}gram")) for order in (2, 3, 4)}
    for order, count in kept.items():
        naive = naive_counts(sentences, order).values()
        assert count == sum(each >= thresholds[order] for each in naive)
    assert thresholds[4] > 1
    assert 6 * sum(kept.values()) <= settings.get("max_index_mb", 1) * 1e6


def test_a_damaged_token_shard_is_made_again(estimate, tmp_path):
    sources = {"a": corpus(11, 100)}
    first = estimate(sources, cache=tmp_path)
    shard = min(Path(first.job.cache).glob("tokens/*"), key=lambda path: len(path.name))
    whole, written = shard.read_bytes(), shard.stat().st_mtime_ns
    estimate(sources, cache=tmp_path)
    assert shard.stat().st_mtime_ns == written
    shard.write_bytes(whole[:60] + bytes([whole[60] ^ 1]) + whole[61:])
    assert rows(estimate(sources, cache=tmp_path), "counts/4gram") == rows(first, "counts/4gram")


def test_sort_order_equals_lexsort_however_wide_the_columns():
    chance = np.random.default_rng(0)
    for bits in (1, 12, 22, 31):
        values = chance.integers(0, 2**bits, 7, np.int32)
        columns = list(chance.choice(values, (5, 3000)))
        assert np.array_equal(sort_order(columns), np.lexsort(columns[::-1]))


def test_the_rarest_words_give_way_when_there_are_too_many(estimate, monkeypatch):
    monkeypatch.setattr(listing, "MAX_VOCABULARY", 12)
    monkeypatch.setattr(listing, "BATCHES_FOR_EACH_GROUP", 1)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 100)
    sources = {name: corpus(seed, 200) for seed, name in enumerate("abc")}
    sentences = [sentence for each in sources.values() for sentence in each]
    counts = Counter(word for sentence in sentences for word in sentence)
    kept = sorted(counts, key=lambda word: (-counts[word], word))[:10]
    assert len(counts) > 12
    folded = [[word if word in kept else "<rare>" for word in s] for s in sentences]
    state = estimate(sources)
    assert len(rows(state, "vocabulary")) == 12
    bigrams = {(row["w1"], row["w2"]): row["count"] for row in rows(state, "counts/2gram")}
    assert bigrams == naive_counts(folded, 2)
