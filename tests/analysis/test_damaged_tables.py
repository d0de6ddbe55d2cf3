"""A flipped bit gives an error that names the file, and never a wrong number."""

import json
import random
import shutil

import pytest

from kanaforge import NgramCounts
from kanaforge_schemas.errors import ModelError


@pytest.fixture
def copy(pruned_model, tmp_path):
    return shutil.copytree((pruned_model / "current").resolve(), tmp_path / "copy")


def flip(path, bit):
    content = bytearray(path.read_bytes())
    content[bit // 8] ^= 1 << bit % 8
    path.write_bytes(content)


@pytest.mark.parametrize("table", ["counts/2gram", "vocabulary"])
def test_any_bit_is_noticed(copy, table):
    path = min((copy / table).iterdir())
    for bit in random.Random(1).sample(range(8 * path.stat().st_size), 100):
        flip(path, bit)
        with pytest.raises(ModelError, match=f"{table}/{path.name} is damaged"):
            NgramCounts.load(copy).followers(["w0"], order=2)
        flip(path, bit)


@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("predict --model . w0", "counts/2gram/*"),
        ("predict --model . w0", "costs/2gram/*"),
        ("evidence --model . w0", "sentences/*"),
        ("perplexity --model .", "counts/4gram/*"),
        ("diff . .", "counts/2gram/*"),
        ("diff . .", "reports/fallback.json"),
        ("arpa --model . --output ../model.arpa", "costs/3gram/*"),
    ],
)
def test_every_command_names_the_file(run, copy, monkeypatch, command, pattern):
    monkeypatch.chdir(copy)
    path = max(copy.glob(pattern))
    flip(path, 4 * path.stat().st_size)
    assert f"{path} is damaged" in run(*command.split(), status=1)


def test_a_file_that_the_manifest_has_lost_is_noticed(copy):
    manifest = json.loads((copy / "manifest.json").read_bytes())
    manifest["rows"]["counts/2gram"] += 1
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="misstates counts/2gram"):
        NgramCounts.load(copy).count(["w0", "w1"])
