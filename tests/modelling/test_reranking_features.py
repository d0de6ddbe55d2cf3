import itertools
import math
import random

import numpy as np
import pyarrow as pa
import pytest

from kanaforge import Converter, RerankingWeights
from kanaforge.model.tables import ModelTables
from kanaforge_pipeline.reranking.skip_gram import train_block
from kanaforge_pipeline.reranking.training_words import training_text
from kanaforge_schemas.reranking_tables import (
    CHARACTER_COSTS,
    COLLOCATIONS,
    EMBEDDINGS,
    POS_EMBEDDINGS,
    SLOT_EMBEDDINGS,
    WORD_TRAITS,
)
from kanaforge_schemas.tables import SENTENCES, VOCABULARY
from kanaforge_schemas.traits import TRAIT_NAMES

TOPICS = {
    "暑い": ["夏", "砂漠", "太陽", "気温", "季節", "日差し"],
    "厚い": ["板", "辞書", "毛布", "木材", "鉄板", "書類"],
}


@pytest.fixture(scope="module")
def topical(build_once, tmp_path_factory):
    """Each noun goes with one あつい, but never closer than 4-grams can see. 暑い is commoner."""
    chance = random.Random(0)
    lines = []
    for _ in range(25_000):
        adjective = chance.choices(list(TOPICS), [3, 1])[0]
        one, other = chance.sample(TOPICS[adjective], 2)
        lines.append(f"{one}と{other}はやはりかなりとても{adjective}。")
    path = tmp_path_factory.mktemp("topics") / "text.txt"
    path.write_text("\n".join(lines))
    return build_once("topical", "--text", path, "--holdout", "0")


@pytest.mark.parametrize(
    ("noun", "right"), [("いた", "厚い"), ("なつ", "暑い"), ("もうふ", "厚い")]
)
def test_a_distant_noun_chooses_the_adjective(topical, noun, right):
    converter, reading = Converter.load(topical), f"{noun}はやはりかなりとてもあつい"
    assert converter.convert(reading, RerankingWeights()).endswith("暑い")
    assert converter.convert(reading).endswith(right)
    assert converter.convert(
        reading, RerankingWeights(features={"skip_gram": 1, "skip_gram_far": 1})
    ).endswith(right)


def test_skip_gram_features_are_the_products_of_the_stored_vectors(topical):
    tables = ModelTables.open(topical)
    words = {
        row["lemma"]: row for row in tables.read(EMBEDDINGS).to_pylist() if not row["is_kanji"]
    }
    tags = {row["pos"]: row for row in tables.read(POS_EMBEDDINGS).to_pylist()}
    slots = {
        (r["distance"], r["link"]): r["vector"] for r in tables.read(SLOT_EMBEDDINGS).to_pylist()
    }
    path = Converter.load(topical).explain("いたとじしょ", "板と辞書")
    board, particle, dictionary = path.tokens[:3]

    def cost(target, other, *slot):
        output, given = (
            np.add(words[token.surface][column], tags[token.pos][column])
            for token, column in ((target, "output_vector"), (other, "vector"))
        )
        return -(output * slots[slot] * given).sum()

    link = list(words).index("と") + 1
    near = cost(board, dictionary, 1, link) + cost(dictionary, board, -1, link)
    adjacent = cost(board, particle, 1, None) + cost(board, dictionary, 2, None)
    adjacent += cost(dictionary, particle, -1, None) + cost(dictionary, board, -2, None)
    function = cost(particle, board, -1, None) + cost(particle, dictionary, 1, None)
    found = [path.features[f"skip_gram{part}"] for part in ("", "_adjacent", "_function", "_far")]
    assert found == pytest.approx([near, adjacent, function, 0], abs=0.2)
    assert abs(near) > 0.5


def test_a_block_is_the_same_each_time_and_unlike_the_others():
    chance = np.random.default_rng(0)
    words = [f"語{number}" for number in range(60)]
    vocabulary = pa.table({"word": words, "lemma": words, "pos": ["名詞"] * 60})
    sentences = pa.array(chance.integers(60, size=(200, 8)).tolist(), pa.list_(pa.int32()))
    text = training_text(vocabulary, pa.array(["ご", "ごご", ""] * 20), sentences)
    first, again, other = (train_block(text, 1.5, block, None) for block in (0, 0, 1))
    assert first == again
    assert first["output"] != other["output"]


def test_collocations_equal_a_naive_count(sample_model):
    tables = ModelTables.open(sample_model)
    lemmas = tables.read(VOCABULARY)["lemma"].to_pylist()
    pairs = []
    for row in tables.read(SENTENCES).to_pylist():
        words = [] if row["held_out"] else [lemmas[i] for i in row["word_ids"] if lemmas[i]]
        pairs += map(frozenset, [*itertools.pairwise(words), *zip(words, words[2:], strict=False)])
    rows = tables.read(COLLOCATIONS).to_pylist()
    assert len(rows) > 20
    for row in rows:
        assert row["count"] == pairs.count(frozenset([row["lemma1"], row["lemma2"]]))
        assert row["cost"] < -math.log(3) + 1e-6


def test_characters_is_the_backoff_cost_of_the_tables(sample_model):
    tables, costs, backoffs = ModelTables.open(sample_model), {}, {}
    for order, table in CHARACTER_COSTS.items():
        for row in tables.read(table).to_pylist():
            ngram = tuple(row[f"id{place + 1}"] for place in range(order))
            costs[ngram], backoffs[ngram[:-1]] = row["cost"], row["backoff"]

    def cost(ngram):
        if ngram in costs or len(ngram) == 1:
            return costs.get(ngram, costs[-1,])
        return backoffs.get(ngram[:-1], 0) + cost(ngram[1:])

    for path in Converter.load(sample_model).k_best("きょうはいいてんきですね"):
        codes = (0, *map(ord, path.surface))
        total = sum(cost(codes[max(end - 4, 0) : end]) for end in range(2, len(codes) + 1))
        assert path.features["characters"] == pytest.approx(total, abs=0.05 * len(codes))


def test_traits_are_summed_over_the_words(sample_model):
    traits = ModelTables.open(sample_model).read(WORD_TRAITS).to_pylist()
    for path in Converter.load(sample_model).k_best("あたらしいほんをかいました"):
        known = [traits[token.word_id] for token in path.tokens[:-1] if token.word_id >= 0]
        for name in TRAIT_NAMES:
            assert path.features[name] == pytest.approx(sum(row[name] for row in known), abs=0.2)


@pytest.mark.parametrize(
    ("reading", "surface", "changes"),
    [
        ("さんがつごにち", "三月五日", 0),
        ("3がつごにち", "3月五日", 1),
        ("2じゅう", "2十", 2),
        ("2まん", "2万", 0),
    ],
)
def test_mixed_numerals(sample_model, reading, surface, changes):
    path = Converter.load(sample_model).explain(reading, surface)
    assert path.features["mixed_numerals"] == changes


@pytest.mark.parametrize(
    ("reading", "surface", "count"),
    [
        ("くどうさんとえんどうさま", "工藤さんと遠藤様", 2),
        ("くどうせんせい", "工藤先生", 1),
        ("くどうさん", "駆動さん", 0),
        ("くどうから", "工藤から", 0),
    ],
)
def test_names_with_a_title_are_counted(sample_model, reading, surface, count):
    path = Converter.load(sample_model).explain(reading, surface)
    assert path.features["addressed_names"] == count


def test_tiny_sources_do_not_make_a_word_look_narrow(sample_model):
    traits = ModelTables.open(sample_model).read(WORD_TRAITS)
    assert 0 < max(traits["few_sources"].to_pylist()) < 0.05
