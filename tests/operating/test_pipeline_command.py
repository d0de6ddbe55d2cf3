import pytest

from kanaforge_pipeline import cli

LOADED = """
import sys
from kanaforge_pipeline.cli import main
try:
    main(sys.argv[1:])
finally:
    print("loaded:", sorted({"apache_beam", "numpy", "pyarrow", "yaml"} & set(sys.modules)))
"""


def test_help_loads_no_large_library(empty_site):
    printed = empty_site.python("-c", LOADED, "build", "--help").succeeds().output
    assert "--wikipedia" in printed and printed.endswith("loaded: []\n")


def test_without_the_extra_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr(cli, "find_spec", lambda _: None)
    assert cli.main(["build", "--text=a", "--output=m"]) == 1
    assert capsys.readouterr().err.endswith("pip install 'kanaforge[pipeline]'\n")


def test_sentences_prints_the_sources_of_a_build_file(empty_site):
    (empty_site.folder / "diary.txt").write_text("朝から雨が降った。傘を忘れて困った。", "cp932")
    (empty_site.folder / "build.yml").write_text("sources: {text: diary.txt, encoding: cp932}")
    printed = empty_site.call("sentences", "--config=build.yml").succeeds().output
    assert printed == "朝から雨が降った。\n傘を忘れて困った。\n"


@pytest.mark.parametrize("command", ["versions", "rollback", "accept"])
def test_a_folder_without_versions_is_named(tmp_path, capsys, command):
    assert cli.main([command, f"--output={tmp_path}"]) == 1
    assert f"{tmp_path} holds no versions" in capsys.readouterr().err
