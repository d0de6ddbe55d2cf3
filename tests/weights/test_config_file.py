import pytest
import yaml

from kanaforge.config import check_writable, load_weights, save_weights
from kanaforge.weights import RerankingWeights
from kanaforge_schemas.errors import InputError

BASE = RerankingWeights(0.8, 0.9, unknown_bigram_clip=4)
FITTED = RerankingWeights(0.25, length_weight=-1e-5)


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.yml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_overrides_only_what_it_sets(config, encoding):
    config.write_text("engine:\r\n  reranking_weights:\r\n    length_weight: 5e-1\r\n", encoding)
    assert load_weights(config, BASE) == RerankingWeights(0.8, 0.9, 0.5, unknown_bigram_clip=4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("engine: [", "line 1: not valid YAML"),
        ("- 1", "key: value"),
        ("engine: 3", "engine must hold"),
        ("reranking_weights: {length_weight: 1}", "no key engine.reranking_weights"),
        ("engine: {reranking_weights: {lenght_weight: 1}}", "lenght_weight"),
        ("engine: {reranking_weights: {length_weight: '0,5'}}", "must be a number"),
        ("engine: {reranking_weights: {length_weight: .nan}}", "finite"),
        ("engine: !!python/name:os.getcwd ''", "not valid YAML"),
        pytest.param("- " * 1000, "nested too deeply", id="deep"),
        pytest.param("#" * 300_000, "over the limit", id="large"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(config, text, cause):
    config.write_text(text)
    with pytest.raises(InputError, match=rf"config\.yml.*{cause}"):
        load_weights(config, BASE)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# 設定\nkeymap: {space: convert}",
        "engine:\n    # first\n    cache: true\n\n# keys\nkeymap: 1\n",
        "engine:\n  a: 1  # one\n  reranking_weights:\n    length_weight: 9\n\n"
        "    ngram_weight: 2\n  # two\n  b: [2]\n# last\nz: 3\n",
        "engine:\n  reranking_weights: {length_weight: 9}\n",
        "---\n",
        "{}",
        "engine:  # empty\nz: 3",
        "engine:\n  reranking_weights:\n    length_weight:  0  # mine\n    unknown_bigram_clip:",
        "engine:\n  motd: |\n    hello\n\n# end\nlist:\n- 1\n",
        "base: &b {a: 1}  # shared\nengine: *b\n",
        "w: &w {length_weight: 9}  # mine\n'engine':\n  reranking_weights: *w\n",
        "{engine: {a: 1, reranking_weights: {length_weight: 9}}, z: 3}",
    ],
)
def test_saving_keeps_other_keys_and_comments(config, text):
    config.write_text(text, "utf-8")
    save_weights(config, FITTED)
    saved = config.read_text("utf-8")
    assert load_weights(config, BASE) == FITTED

    def others(document):
        engine = dict(document.pop("engine", None) or {})
        engine.pop("reranking_weights", None)
        return document, engine

    assert others(yaml.safe_load(saved)) == others(yaml.safe_load(text) or {})
    assert all(line[line.index("#") :] in saved for line in text.splitlines() if "#" in line)
    save_weights(config, FITTED)
    assert config.read_text("utf-8") == saved
    assert list(config.parent.iterdir()) == [config]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "weights",
    [
        "{reranking_weights: {length_weight: 0.5}}",
        "\r\n  reranking_weights:\r\n    length_weight: 0.5",
    ],
)
def test_all_but_the_weights_stays_byte_for_byte(config, weights, encoding):
    before, after = "# 設定\r\nmode: 010\r\nat: 1:30\r\nengine: ", "\r\n\r\n# last\r\nlog: no\r\n"
    config.write_bytes((before + weights + after).encode(encoding))
    save_weights(config, FITTED)
    saved = config.read_bytes()
    assert saved.startswith(before.encode(encoding)) and saved.decode(encoding).endswith(after)
    assert "\n" not in saved.decode(encoding).replace("\r\n", "")
    assert load_weights(config, BASE) == FITTED


def test_weights_that_another_key_shares_are_not_changed(config):
    config.write_text("engine:\n  reranking_weights: &w {length_weight: 9}\nbackup: *w\n")
    with pytest.raises(InputError, match="without changing other keys"):
        check_writable(config)


def test_a_file_that_cannot_be_understood_is_not_overwritten(config):
    config.write_text("engine: [")
    with pytest.raises(InputError):
        save_weights(config, FITTED)
    assert config.read_text() == "engine: ["


def test_a_missing_folder_is_noticed_in_advance(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        check_writable(tmp_path / "absent" / "config.yml")
