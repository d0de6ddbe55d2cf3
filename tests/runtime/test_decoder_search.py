"""Holds the decoder to an exhaustive search that reads only the Parquet tables."""

import math
import random
from collections import defaultdict
from itertools import product

import pyarrow.parquet as pq
import pytest

import made_up_paths
from kanaforge import Converter, RerankingWeights
from kanaforge.decoder.decoder import Decoder
from kanaforge.decoder.query import Query, SearchLimits
from kanaforge.index.file import open_index
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.presets import DEFAULT_SEARCH, FAST_SEARCH

BEAM_OFF = SearchLimits(k=10, beam=10**6, margin=math.inf, slack=math.inf)
# The index rounds each order's share of a word's cost to 1/16 nat.
ROUNDING_PER_WORD = 0.1
EOS, UNKNOWN = 0, -1


class TableModel:
    def __init__(self, folder, settings):
        def rows(table):
            return pq.read_table(folder / table).to_pylist()

        self.settings = settings
        self.costs, self.backoffs = {}, {}
        for order in range(1, 5):
            for row in rows(f"costs/{order}gram"):
                ngram = tuple(row[f"id{place + 1}"] for place in range(order))
                self.costs[ngram], self.backoffs[ngram[:-1]] = row["cost"], row["backoff"]
        self.class_costs = {(r["left"], r["right"]): r["cost"] for r in rows("costs/classes")}
        self.entries = defaultdict(list)
        for row in rows("lexicon"):
            cost = row["word_cost"] + row["reading_cost"] + row["penalty"]
            self.entries[row["reading"]].append(
                (row["surface"], row["word_id"], row["class_id"], cost)
            )

    def kneser_ney(self, ngram):
        if ngram in self.costs:
            return self.costs[ngram]
        return self.backoffs.get(ngram[:-1], 0) + self.kneser_ney(ngram[1:])

    def context_cost(self, history, last_class, word, word_class):
        share = self.settings["known_class_share"] if (history[-1], word) in self.costs else 1
        gain = self.kneser_ney((*history[-3:], word)) - self.costs[word,]
        return gain + share * self.class_costs[last_class, word_class]

    def all_paths(self, reading, history=(EOS,), last_class=0):
        """The surface and the cost of every path."""
        if not reading:
            cost = self.costs[EOS,] + self.context_cost(history, last_class, EOS, 0)
            yield "", self.settings["eos_share"] * cost
            return
        kana_class, kana_cost = self.settings["unknown_kana"]
        for length in range(1, len(reading) + 1):
            fallback = [(reading[0], UNKNOWN, kana_class, kana_cost / UNITS_PER_NAT)]
            entries = self.entries[reading[:length]] + fallback * (length == 1)
            for surface, word, word_class, cost in entries:
                cost += self.context_cost(history, last_class, word, word_class)
                for rest, more in self.all_paths(reading[length:], (*history, word), word_class):
                    yield surface + rest, cost + more

    def best_by_surface(self, reading):
        best = {}
        for surface, cost in self.all_paths(reading):
            best[surface] = min(cost, best.get(surface, math.inf))
        return best


@pytest.fixture(scope="module")
def index(small_export):
    return open_index(small_export / "index.bin")


@pytest.fixture(scope="module")
def tables(small_tables, index):
    return TableModel(small_tables, index.settings)


def short_readings():
    text = (
        "きょうはいいてんきですねはしをわたるときしゃがみえたあめがふっているのでいえにかえります"
    )
    seeded = random.Random(7)
    starts = seeded.sample(range(len(text) - 6), 20)
    return ["なつはあつい", "いたはあつい", *(text[s : s + seeded.randint(1, 6)] for s in starts)]


@pytest.mark.parametrize("reading", short_readings())
def test_the_k_best_are_those_of_an_exhaustive_search(index, tables, reading):
    expected = tables.best_by_surface(reading)
    found = Decoder(index).paths(Query(reading, reading), BEAM_OFF, RerankingWeights().vector)
    surfaces, costs = [path[0] for path in found], [path[1] for path in found]
    rounding = ROUNDING_PER_WORD * (len(reading) + 1) ** 0.5 * 1.5

    assert len(set(surfaces)) == len(surfaces) == min(BEAM_OFF.k, len(expected))
    assert costs == sorted(costs)
    assert costs == pytest.approx([expected[surface] for surface in surfaces], abs=rounding)
    assert costs == pytest.approx(sorted(expected.values())[: BEAM_OFF.k], abs=rounding)


def test_explain_finds_the_best_path_of_each_surface(small_export, tables):
    converter = Converter.load(small_export)
    expected = tables.best_by_surface("なつはあつい")
    for surface in ("夏は暑い", "夏は厚い", "奈津は篤い"):
        path = converter.explain("なつはあつい", surface)
        assert path.surface == surface
        assert path.viterbi_cost == pytest.approx(expected[surface], abs=0.3)
    assert converter.explain("なつはあつい", "冬は暑い") is None
    assert converter.explain("なつはあつい", "夏は") is None
    assert converter.convert("ゎ") == "ゎ"
    assert converter.explain("ゎ", "ゎ") is None


def test_default_weights_keep_viterbis_costs_and_order(converter, readings):
    for reading in readings:
        paths = converter.k_best(reading, weights=RerankingWeights())
        costs = [path.viterbi_cost for path in paths]
        assert [path.rerank_cost for path in paths] == costs == sorted(costs)


def test_the_parts_add_up_from_the_tokens(converter, readings):
    for path in (path for reading in readings for path in converter.k_best(reading)):
        known = [token.bigram_cost for token in path.tokens if token.order > 1]
        unknown = [token.bigram_cost for token in path.tokens if token.order == 1]
        assert (path.bigram_cost, path.unknown_bigram_cost) == (sum(known), sum(unknown))
        assert (path.unknown_bigram_count, path.token_count) == (len(unknown), len(path.tokens) - 1)
        assert path.unigram_cost == sum(token.unigram_cost for token in path.tokens)
        assert path.ngram_cost == sum(token.ngram_cost for token in path.tokens)
        assert path.viterbi_cost == path.unigram_cost + sum(known + unknown) + path.ngram_cost


@pytest.mark.parametrize("seed", range(5))
def test_reranking_follows_the_formula_and_convert_takes_the_first(converter, readings, seed):
    seeded = random.Random(seed)
    weights = RerankingWeights(
        *(seeded.uniform(-1, 3) for _ in range(4)),
        unknown_bigram_clip=seeded.choice([None, 0.25]),
        features={made_up_paths.FEATURE: seeded.uniform(-1, 1)},
    )
    for reading in readings:
        paths = converter.k_best(reading, weights=weights)
        costs = [path.rerank_cost for path in paths]
        assert costs == pytest.approx([made_up_paths.cost(path, weights) for path in paths])
        assert costs == sorted(costs)
        assert converter.convert(reading, weights) == paths[0].surface
        unweighted = converter.k_best(reading, weights=RerankingWeights())
        assert {path.surface: path.viterbi_cost for path in paths} == {
            path.surface: path.viterbi_cost for path in unweighted
        }


def test_the_fast_preset_reranks_the_paths_near_the_best(sample_model, readings):
    fast = Converter.load(sample_model, fast=True)
    more_words = RerankingWeights(length_weight=-20)
    for reading, weights in product(readings, (fast.weights, more_words)):
        paths = fast.k_best(reading, k=3, weights=weights)
        limit = min(path.viterbi_cost for path in paths) + FAST_SEARCH.clear_lead
        near = [path.surface for path in paths if path.viterbi_cost <= limit]
        assert fast.convert(reading, weights) == near[0]


def test_looking_ahead_finds_the_best_path_of_long_input(sample_model):
    decoder = Decoder(open_index(sample_model / "current/index.bin"))
    seeded = random.Random(4)
    for _ in range(30):
        reading = "".join(seeded.sample(short_readings(), 4))
        query, weights = Query(reading, reading), RerankingWeights().vector
        wide = DEFAULT_SEARCH._replace(beam=200, margin=40.0, slack=20.0)
        found, best = (decoder.paths(query, each, weights)[0] for each in (DEFAULT_SEARCH, wide))
        assert found[1] == best[1]


def test_a_large_k_finds_that_many(converter):
    assert len({path.surface for path in converter.k_best("はしをわたってかえる", k=200)}) == 200


@pytest.mark.parametrize("reading", ["はかる", "きょうはいしゃにいく", "はしをわたる。" * 40])
def test_the_first_path_is_the_same_for_every_k_up_to_ten(sample_model, reading):
    converter = Converter.load(sample_model)
    surfaces = [path.surface for path in converter.k_best(reading)]
    assert surfaces[0] == converter.convert(reading)
    for k in range(1, 10):
        paths = converter.k_best(reading, k)
        assert (paths[0].surface, len(paths)) == (surfaces[0], min(k, len(surfaces)))
