import pytest

from kanaforge_pipeline import cli
from kanaforge_pipeline.configuring import flags
from kanaforge_pipeline.configuring.build_file import BuildFile, read_build_file
from kanaforge_pipeline.runners.beam_options import beam_options
from kanaforge_pipeline.settings import BuildSettings, GateSettings, Source
from kanaforge_schemas.errors import InputError

EVERY_KEY = """\
output: model
cache: gs://bucket/cache
sources:
  - wikipedia: dumps
  - name: no
    text: [a.txt, /data/b.jsonl]
    encoding: cp932
    text_field: 本文
  - aozora: "*.zip"
    keep_old_orthography: true
source_weights: {no: 3e-1}
dev: [dev.tsv]
must: must.txt
dictionaries:
order: 3
tokenizer: Whitespace
holdout: "0.05"
min_count: [1, 2]
max_index_mb: 50
keep_versions: 2
prune_cache: yes
gate:
  max_source_shrink: 0.5
"""


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def settings_of(*words):
    arguments = cli._parser().parse_args(["build", *map(str, words)])
    file = read_build_file(arguments.config) if arguments.config else BuildFile()
    return flags.chosen_settings(arguments, file)


@pytest.mark.parametrize(
    "saved",
    [
        EVERY_KEY.encode(),
        ("\ufeff" + EVERY_KEY.replace("\n", "\r\n")).encode(),
        EVERY_KEY.replace("\n", "\r").encode(),
        EVERY_KEY.encode("utf-16"),
    ],
)
def test_every_key_is_read_with_paths_from_the_files_folder(tmp_path, saved):
    folder = tmp_path / "etc"
    folder.mkdir()
    (folder / "build.yml").write_bytes(saved)
    assert settings_of("--config", "etc/build.yml") == BuildSettings(
        sources=(
            Source("wikipedia", "wikipedia", f"{folder}/dumps"),
            Source("no", "text", f"{folder}/a.txt", "cp932", "本文"),
            Source("no", "text", "/data/b.jsonl", "cp932", "本文"),
            Source("aozora", "aozora", f"{folder}/*.zip", keep_old_orthography=True),
        ),
        output=f"{folder}/model",
        cache="gs://bucket/cache",
        order=3,
        tokenizer="whitespace",
        holdout=0.05,
        dev=(f"{folder}/dev.tsv",),
        must=(f"{folder}/must.txt",),
        source_weights={"no": 0.3},
        min_count=(1, 2, 2),
        max_index_mb=50,
        gate=GateSettings(max_source_shrink=0.5),
        keep_versions=2,
        prune_cache=True,
    )


def test_flags_beat_the_file_and_add_to_its_lists(tmp_path):
    (tmp_path / "build.yml").write_text(EVERY_KEY)
    settings = settings_of(
        "--config=build.yml", "--holdout=0", "--dev=more.tsv", "--text=c.txt", "--no-gate"
    )
    assert (settings.holdout, settings.order) == (0, 3)
    assert settings.dev == (f"{tmp_path}/dev.tsv", f"{tmp_path}/more.tsv")
    assert [source.name for source in settings.sources][-2:] == ["aozora", "text"]
    assert settings.gate == GateSettings(enabled=False, max_source_shrink=0.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("order: 4\nouptut: m", "line 2: unknown key 'ouptut'; did you mean output?"),
        ("gate:\n  max-source-shrink: 1", "line 2: .* did you mean max_source_shrink?"),
        ("sources:\n- text: a\n  encodng: x", "line 3: .* did you mean encoding?"),
        ("colour:", "line 1: unknown key 'colour'"),
        ("order: 3\norder: 4", "line 2: order is given twice"),
        ("holdout: 5%", "line 1: holdout must be a share from 0 to below 1"),
        ("holdout: 0,05", "line 1: holdout must be a share"),
        ("holdout: .nan", "line 1: holdout must be a share"),
        ("min_count: [3, 1]", "line 1: min_count must be counts that do not fall"),
        ("output: [a, b]", "line 1: output must be a single value"),
        ("sources:\n- name: a", "line 2: a source needs a path under one of"),
        ("sources:\n- {text: a, aozora: b}", "line 2: a source needs a path"),
        ("sources:\n- {text: a, encoding: hex}", "line 2: encoding must be an encoding"),
        ("sources:\n- {text: a, name: a/b}", "line 2: name must be a name"),
        ("source_weights: {a: -1}", "line 1: the weight of a must be a number above 0"),
        ("- output", "line 1: the file must hold `key: value` pairs"),
        ("gate:\n\tenabled: no", "line 2: not valid YAML"),
        ("a: " + "[" * 5000, "nested too deeply"),
        ("#" * 300_000, "over the limit"),
        ("dev: &a [" + "a," * 200 + "]\nsources: [" + "{text: *a}," * 200 + "]", "over 20,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_in_the_file_is_named_with_its_line(tmp_path, content, message):
    (tmp_path / "build.yml").write_text(content)
    with pytest.raises(InputError, match=f"build.yml.*{message}"):
        read_build_file("build.yml")


def test_an_equals_sign_in_an_existing_path_is_part_of_it(tmp_path):
    (tmp_path / "index_name=wiki").mkdir()
    (tmp_path / "index_name=wiki/a.json").touch()
    texts = ["index_name=wiki", "index_name=wiki/*.json", "chat=x=y.txt", "gs://b/k=v"]
    assert [(s.name, s.path) for s in settings_of("--output=m", "--text", *texts).sources] == [
        ("text", f"{tmp_path}/index_name=wiki"),
        ("text", f"{tmp_path}/index_name=wiki/*.json"),
        ("chat", f"{tmp_path}/x=y.txt"),
        ("text", "gs://b/k=v"),
    ]


def test_brackets_in_the_working_folder_are_no_part_of_a_glob(tmp_path, monkeypatch):
    (tmp_path / "[1]").mkdir()
    monkeypatch.chdir(tmp_path / "[1]")
    assert settings_of("--output=m", "--text=*.txt").sources[0].path == f"{tmp_path}/[[]1]/*.txt"


def test_an_encoding_goes_to_the_named_source_or_to_plain_text():
    words = ["--output=m", "--wikipedia=w", "--aozora=a", "--text=t", "--encoding=cp932"]
    sources = settings_of(*words, "--encoding=aozora=utf-8").sources
    assert [source.encoding for source in sources] == [None, "utf-8", "cp932"]
    assert settings_of("--output=m", "--aozora=a", "--encoding=utf-8").sources[0].encoding


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--output=m"], "no sources"),
        (["--text=a"], "no output folder"),
        (["--output=m", "--text=a", "--prune-cache"], "no cache to prune"),
        (["--output=m", "--text=a", "--encoding=chat=cp932"], "no source is named 'chat'"),
        (["--output=m", "--text=chat=a", "--text=Chat=b"], "differ only in case"),
        (["--output=m", "--text=chat="], "names no file"),
    ],
)
def test_settings_that_do_not_fit_together_are_refused(words, message):
    with pytest.raises(InputError, match=message):
        settings_of(*words)


def test_beams_options_come_from_the_file_and_the_flags():
    from_file = {"direct_num_workers": ["3"], "job_name": ["a"], "no_use_public_ips": ["true"]}
    values = beam_options(["--job_name", "b"], from_file).get_all_options()
    assert (values["direct_num_workers"], values["job_name"]) == (3, "b")
    assert values["use_public_ips"] is False
    with pytest.raises(InputError, match=r"b\.yml, under beam: .* did you mean num_workers"):
        beam_options([], {"num_wokers": ["3"]}, "b.yml")
    with pytest.raises(InputError, match="invalid int value"):
        beam_options([], {"num_workers": ["many"]}, "b.yml")
