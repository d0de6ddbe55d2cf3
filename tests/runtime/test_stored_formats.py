import json
import shutil
from pathlib import Path

import pytest

from kanaforge import Converter, NgramCounts
from kanaforge.cli.main import main

ANSWERS = json.loads((Path(__file__).parents[1] / "fixtures/format-1/conversions.json").read_text())


@pytest.fixture(params=["output", "export", "tables alone", "exported today", "exported again"])
def stored(request, format_1):
    if request.param == "tables alone":
        shutil.copytree(format_1 / "output/current", format_1 / request.param)
        (format_1 / request.param / "index.bin").unlink()
    elif source := {"exported today": "output", "exported again": "export"}.get(request.param):
        arguments = ["--model", format_1 / source, "--output", format_1 / request.param]
        assert main(["export", *map(str, arguments)]) == 0
    return format_1 / request.param


def test_format_1_converts_about_as_it_did(stored):
    converter = Converter.load(stored)
    # The release tripled the cost of an adjective with its noun, which decided one answer.
    assert sum(converter.convert(reading) != ANSWERS[reading] for reading in ANSWERS) <= 1
    near = converter.explain("なつはあつい", "夏は暑い").features["skip_gram"]
    assert near == pytest.approx(-29.375 / 3, abs=0.2)


def test_format_1_keeps_its_counts_and_verifies(format_1):
    assert NgramCounts.load(format_1 / "output").count(["夏", "は"]) > 0
    assert main(["verify", "--model", str(format_1 / "output")]) == 0
