import copy
import dataclasses
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kanaforge import Converter, InputError, ModelError, RerankingWeights


@pytest.mark.parametrize("threads", [None, 1, 3])
@pytest.mark.parametrize("context", ["", "板は"])
def test_a_batch_keeps_its_order(converter, readings, threads, context):
    batch = [first + second for first in readings for second in readings]
    weights = RerankingWeights(length_weight=3)
    expected = [converter.convert(reading, weights, context) for reading in batch]
    assert converter.convert_many(iter(batch), weights, context, threads=threads) == expected


def test_bad_batches(converter):
    assert converter.convert_many([]) == []
    with pytest.raises(TypeError, match="call convert"):
        converter.convert_many("なつ")
    with pytest.raises(InputError, match="limit"):
        converter.convert_many(["なつ"] * 500 + ["あ" * 1_000_001], threads=2)


def test_threads_share_a_converter_while_words_are_added(converter, own_converter, readings):
    def work(number):
        own_converter.add_word(f"ぬぽ{number}", f"沼{number}")
        return [own_converter.k_best(r) for r in readings], own_converter.convert(f"ぬぽ{number}")

    expected = [converter.k_best(reading) for reading in readings]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(work, range(60))) == [(expected, f"沼{n}") for n in range(60)]


def test_a_converter_pickles_by_its_path(sample_model, readings, monkeypatch, tmp_path):
    monkeypatch.chdir(sample_model.parent)
    original = Converter.load(sample_model.name, fast=True)
    original.weights = RerankingWeights(length_weight=2)
    original.add_word("ぐぐる", "ググる", "動詞ラ行五段")
    original.suppress_word("あつい", "暑い")
    content = pickle.dumps(original)
    monkeypatch.chdir(tmp_path)
    twin = pickle.loads(content)
    assert len(content) < 3000
    for reading in [*readings, "ぐぐった"]:
        assert twin.k_best(reading) == original.k_best(reading)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_of_processes(converter, readings, method):
    expected = converter.convert_many(readings * 20, threads=2)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(converter.convert_many, [readings * 20] * 2) == [expected] * 2
        assert pool.map(converter.k_best, readings) == list(map(converter.k_best, readings))


def test_inside_a_beam_dofn(sample_model, tmp_path):
    program = """
import sys
import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from kanaforge import Converter

class Convert(beam.DoFn):
    def __init__(self, converter):
        self.converter = converter
    def process(self, reading):
        print(ascii(self.converter.convert(reading)))

with beam.Pipeline(FnApiRunner()) as pipeline:
    readings = pipeline | beam.Create(["\\u306a\\u3064\\u306f\\u3042\\u3064\\u3044"])
    readings | beam.ParDo(Convert(Converter.load(sys.argv[1])))
"""
    pytest.importorskip("apache_beam")
    output = subprocess.check_output([sys.executable, "-c", program, sample_model], text=True)
    assert output.strip() == ascii("夏は暑い")


def test_results_pickle_and_need_the_model_only_for_more_candidates(small_export, tmp_path):
    model = shutil.copytree(small_export, tmp_path / "model")
    path = Converter.load(model).k_best("なつはあつい")[0]
    content = pickle.dumps(path)
    model.rename(tmp_path / "away")
    twin = pickle.loads(pickle.dumps(pickle.loads(content)))
    assert (twin, twin.tokens, twin.segments) == (path, path.tokens, path.segments)
    with pytest.raises(ModelError):
        list(twin.segments[1])
    (tmp_path / "away").rename(model)
    assert list(twin.segments[1]) == list(path.segments[1])
    assert copy.deepcopy(path) == path
    assert dataclasses.asdict(path)["surface"] == "夏は暑い"
