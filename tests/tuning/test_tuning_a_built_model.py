"""The build's tuning stage, and the commands, on a model from the real pipeline."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from kanaforge import Converter, RerankingWeights
from kanaforge.accuracy.cases import read_cases
from kanaforge.accuracy.metrics import score
from kanaforge.accuracy.tuning.lists import decode_lists
from kanaforge.cli.main import main
from kanaforge.decoder.features import FEATURE_NAMES
from kanaforge_schemas import layout
from kanaforge_schemas.manifest import Manifest

THINGS = {"はし": "橋", "みち": "道", "かわ": "川", "まち": "町", "もり": "森", "うみ": "海"}
VERBS = {"みる": "見る", "あるく": "歩く", "わたる": "渡る", "さがす": "探す", "えがく": "描く"}


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuning")
    sentences = [f"{thing}を{verb}。" for thing in "橋道箸皮街" for verb in ("見る", "探す")]
    sentences += ["川を渡る。", "森で絵を描く。", "海まで歩く。", "町の端で待つ。"]
    (folder / "corpus.txt").write_text("\n".join(sentences), "utf-8")
    dev = folder / "dev.tsv"
    cases = [f"{a}を{b}\t{THINGS[a]}を{VERBS[b]}\n" for a in THINGS for b in VERBS]
    dev.write_text("".join(cases), "utf-8")
    return SimpleNamespace(model=build("--text", folder / "corpus.txt", "--dev", dev), dev=dev)


def test_the_build_stores_weights_accuracy_and_scale(built, capsys):
    version = layout.find_version(built.model)
    manifest = Manifest.read(version)
    assert manifest.weights == Converter.load(built.model).weights.to_dict()
    assert manifest.dev["dev.tsv"]["cases"] == 30
    assert json.loads((version / layout.FALLBACK_REPORT).read_bytes())["dev"]["readings"] == 30
    assert main(["evaluate", "--model", str(built.model), str(built.dev), "--json"]) == 0
    error_rate = json.loads(capsys.readouterr().out)["total"]["character_error_rate"]
    assert error_rate <= manifest.dev["dev.tsv"]["untuned"]["character_error_rate"]


@pytest.mark.parametrize(
    "weights",
    [
        RerankingWeights(),
        RerankingWeights(0.4, 1.7, -2, 0.3, 0.1, dict.fromkeys(FEATURE_NAMES, 0.6)),
    ],
)
def test_stored_lists_cost_and_choose_as_the_decoder_does(built, weights):
    converter, cases = Converter.load(built.model), read_cases(built.dev)
    lists = decode_lists(converter, cases)
    for case, costs, errors in zip(
        cases, lists.costs(weights), lists.errors_under(weights), strict=True
    ):
        decoded = [path.rerank_cost for path in converter.k_best(case.reading, weights=weights)]
        assert sorted(costs)[: len(decoded)] == pytest.approx(decoded, abs=1e-3)
        assert errors == score(case, [converter.convert(case.reading, weights)]).errors


def test_convert_answers_a_line_while_its_input_stays_open(built):
    program = "from kanaforge.cli.main import main; raise SystemExit(main())"
    command = [sys.executable, "-c", program, "convert", "--model", str(built.model)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for reading, surface in [("かわをわたる", "川を渡る"), ("", "")]:
            process.stdin.write(f"{reading}\n".encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == f"{surface}\n"
    assert process.returncode == 0
