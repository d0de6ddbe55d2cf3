"""Runs every example of docs/input-methods.md."""

import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/input-methods.md"


def test_the_examples(sample_model, tmp_path, monkeypatch):
    (tmp_path / "model").symlink_to(sample_model)
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall("```pycon\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, PAGE.name, None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed
