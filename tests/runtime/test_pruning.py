import math
import random
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from kanaforge import Converter
from kanaforge.cli.main import main
from kanaforge.decoder.decoder import Decoder
from kanaforge.decoder.query import Query
from kanaforge.decoder.scoring import score_sentences
from kanaforge.index.file import index_bytes, open_index
from kanaforge.index.format import ENTRY, MEAN_OF_KANJI, UNITS_PER_NAT
from kanaforge.index.pruning.budget import prune_index
from kanaforge.index.pruning.ngrams import NgramPruner
from kanaforge.index.pruning.vectors import VectorPruner
from kanaforge.model.tables import ModelTables
from kanaforge_schemas.tables import COSTS, SENTENCES


@pytest.fixture(scope="module")
def index(sample_model):
    return open_index(sample_model / "current/index.bin")


@pytest.fixture(scope="module")
def pruned(index):
    return prune_index(index, 2)


@pytest.fixture(scope="module")
def sentences(sample_model):
    return ModelTables.open(sample_model).read(SENTENCES)["word_ids"].to_pylist()


def export(model, output, *options):
    return main(["export", "--model", str(model), "--output", str(output), *options])


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def without_classes(index, words):
    return replace(index, words=words, class_costs=np.zeros_like(index.class_costs))


def costs(index, sentences):
    """For each word and each closing <eos>."""
    offsets = np.cumsum([0, *map(len, sentences)])
    scores = score_sentences(index, [word for each in sentences for word in each], offsets)
    return scores.unigram_cost + scores.bigram_cost + scores.ngram_cost


def test_an_index_that_fits_stays_whole(index):
    assert prune_index(index, index_bytes(index) / 1e6 + 1e-6) is index


def test_nothing_is_lost_for_free(index):
    kept = NgramPruner(index.words, 1.0).keep(0)
    assert all(map(np.array_equal, kept, index.words, strict=True))


def test_the_likeliest_homophones_are_kept_as_they_were(index, pruned):
    text = "こうえんできしゃをみてからとうきょうのこんぴゅーたーをかった、東京へ行く"
    before, after = (Decoder(each).words(Query(text, text)) for each in (index, pruned))
    ids = [*np.flatnonzero(pruned.vocabulary_mask()), -1]
    kept = {(*word[:3], ids[word.word_id], word.word_class, word.cost) for word in after}
    assert kept < {word[:6] for word in before}
    assert {"公園", "記者", "東京", "、"} <= {word.surface for word in after}


@pytest.mark.parametrize("price", [1e-5, 1e-4, 1e-3])
def test_each_history_still_sums_to_one(index, sentences, price):
    model = without_classes(index, NgramPruner(index.words, 1.0).keep(price))
    assert len(model.words.arcs) < len(index.words.arcs)
    words = range(-1, len(index.word_classes))
    for sentence in random.Random(3).sample(sentences, 10):
        history = sentence[:3]
        found = costs(model, [[*history, word] for word in words])
        total = np.exp(-found[len(history) :: len(history) + 2]).sum()
        assert total == pytest.approx(1, abs=0.1)


def test_relative_entropy_chooses_better_than_chance(index, sentences):
    def loss(pruner, price):
        kept = pruner.keep(price)
        return len(kept.arcs), costs(without_classes(index, kept), sentences).mean()

    pruner = NgramPruner(index.words, 1.0)
    count, by_entropy = loss(pruner, np.quantile(pruner.items[0].worth, 0.7))
    chance = np.random.default_rng(0).random(len(index.word_classes)).astype(np.float32) ** 20
    other = NgramPruner(index.words, chance)
    worth = np.concatenate([items.worth for items in other.items])
    other_count, by_chance = loss(other, np.sort(worth)[-count])
    assert other_count >= count and by_entropy < by_chance


def test_a_bigrams_worth_is_its_relative_entropy(sample_model):
    tables = ModelTables.open(sample_model)
    unigrams = {row["id1"]: math.exp(-row["cost"]) for row in tables.read(COSTS[1]).to_pylist()}
    expected = defaultdict(float)
    for row in tables.read(COSTS[2]).to_pylist():
        own, other = math.exp(-row["cost"]), unigrams[row["id2"]]
        entropy = own * math.log(own / other) + (1 - own) * math.log((1 - own) / (1 - other))
        expected[row["id1"]] += unigrams[row["id1"]] * entropy
    words = open_index(tables.folder / "index.bin").words
    bigrams = words.first_arcs[len(words.unigram_costs)]
    only_bigrams = words._replace(arcs=words.arcs[:bigrams] & ~np.uint32(1))
    (items,) = NgramPruner(only_bigrams, 1.0).items
    assert items.worth.sum() * items.bytes_each == pytest.approx(sum(expected.values()), rel=0.02)


def test_sentences_are_scored_by_their_vocabulary_ids(index, pruned, sentences):
    has_word = pruned.vocabulary_mask()
    words = [word for sentence in sentences for word in sentence if word >= 0]
    found = score_sentences(pruned, words, [0, len(words)]).unigram_cost[:-1] * UNITS_PER_NAT
    unknown = index.settings["unknown_word_cost"]
    assert list(found) == [index.words.unigram_costs[w] if has_word[w] else unknown for w in words]


def test_rare_rows_and_then_blocks_of_the_vectors_go(index):
    seeded, rows, dimensions = np.random.default_rng(1), 200, 128

    def vectors(count):
        return seeded.integers(-127, 128, count * dimensions, np.int8)

    whole = replace(
        index,
        input_vectors=vectors(rows),
        output_vectors=vectors(rows),
        class_input_vectors=vectors(3),
        class_output_vectors=vectors(3),
        slot_vectors=vectors(5),
        first_partners=np.arange(rows + 1, dtype=np.int32),
        partners=np.arange(rows, dtype=np.uint16) // 2,
        partner_costs=np.full(rows, -128, np.int8),
        settings=index.settings | {"dimensions": dimensions, "skip_gram_unit": 1.0},
    )
    use = np.where(np.arange(rows) % 2, 1e-3, 1e-9).astype(np.float32)
    pruner = VectorPruner(whole, np.arange(rows, dtype=np.uint16), use)
    for price, kept_dimensions in ((1e-9, 128), (5e-7, 64)):
        arrays, settings, new_rows = pruner.keep(price)
        assert settings == {"dimensions": kept_dimensions, "skip_gram_unit": 128 / kept_dimensions}
        assert (new_rows[24], new_rows[100], new_rows[MEAN_OF_KANJI]) == (24, *[MEAN_OF_KANJI] * 2)
        row = new_rows[103]
        kept = arrays["output_vectors"].reshape(-1, kept_dimensions)[row]
        assert list(kept) == list(whole.output_vectors.reshape(rows, -1)[103, :kept_dimensions])
        first, end = arrays["first_partners"][row : row + 2]
        assert list(arrays["partners"][first:end]) == [new_rows[51]]


def test_no_id_points_outside_a_pruned_index(pruned):
    entries = pruned.entries.view(ENTRY)
    assert entries["word"].max() < len(pruned.word_classes) == len(pruned.words.unigram_costs)
    assert (entries["text"] + entries["length"]).max() == len(pruned.surfaces)


def test_the_least_size_is_named_and_can_be_had(sample_model, tmp_path, capsys):
    assert export(sample_model, tmp_path / "small", "--max-mb=0.1") == 1
    (least,) = re.findall(r"the least is ([\d.]+) MB", capsys.readouterr().err)
    assert not (tmp_path / "small").exists()
    assert export(sample_model, tmp_path / "small", f"--max-mb={least}") == 0
    assert float(least) - 0.1 < megabytes(tmp_path / "small") <= float(least)
    converter = Converter.load(tmp_path / "small")
    assert converter.convert("なつはあつい") == "夏は暑い"
    assert converter.reading_of("公園に行く") == "こうえんにいく"


def test_a_released_export_is_exported_again(format_1, tmp_path):
    assert export(format_1 / "export", tmp_path / "again") == 0
    before, after = (Converter.load(each) for each in (format_1 / "export", tmp_path / "again"))
    assert after.k_best("なつはあつい") == before.k_best("なつはあつい")


@pytest.mark.parametrize("size", ["0", "-1", "nan", "30MB"])
def test_a_size_must_be_a_positive_number(size, tmp_path, capsys):
    with pytest.raises(SystemExit):
        export("model", tmp_path, f"--max-mb={size}")
    assert "not a number above 0" in capsys.readouterr().err


def test_the_builds_limit_bounds_the_index_and_not_the_tables(build, tmp_path):
    seeded = random.Random(2)
    words = [f"w{number}" for number in range(400)]
    lines = (" ".join(seeded.choices(words, k=12)) + "\n" for _ in range(25_000))
    (tmp_path / "text.txt").write_text("".join(lines))
    model = build("--text", tmp_path / "text.txt", "--tokenizer=whitespace", "--max-index-mb=1")
    assert 0.9e6 < (model / "current/index.bin").stat().st_size <= 1e6

    assert export(model, tmp_path / "default") == 0
    assert export(model, tmp_path / "whole", "--max-mb=inf") == 0
    assert open_index(tmp_path / "default/index.bin").is_pruned
    assert not open_index(tmp_path / "whole/index.bin").is_pruned
