"""A source's glob may reach the output folder and the cache. Their files are never corpus."""

import pytest

from kanaforge_pipeline.corpus.sources.inputs import list_inputs
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_pipeline.storage import files


def listed(place, pattern, output, cache):
    source = Source("text", "text", f"{place}/{pattern}")
    settings = BuildSettings((source,), f"{place}/{output}".rstrip("/"), f"{place}/{cache}")
    inputs = list_inputs(settings.sources, settings.written_paths)
    return [file.path.removeprefix(f"{place}/") for file in inputs]


@pytest.mark.parametrize(
    ("pattern", "output", "written", "expected"),
    [
        ("**/*.txt", "model", "model/versions/1/NOTICE.txt", ["models/b.txt"]),
        ("*/*.txt", "model", "cache/any.txt", ["models/b.txt"]),
        ("**/*.txt", "", "versions/1/NOTICE.txt", ["models/b.txt"]),
        ("m/versions/1/*.txt", "m", "m/versions/1/a.txt", ["m/versions/1/a.txt"]),
    ],
    ids=["output", "cache", "source in the output", "named on purpose"],
)
def test_what_a_build_writes_is_no_source(place, pattern, output, written, expected):
    place = place.removesuffix("[1]")  # which a glob would take for a pattern
    for path in ("models/b.txt", written):
        files.write_bytes(f"{place}/{path}", b"text")
    assert listed(place, pattern, output, "cache") == expected


def test_a_link_does_not_lead_into_the_output(tmp_path):
    for path in ("a.txt", "model/versions/1/NOTICE.txt"):
        files.write_bytes(f"{tmp_path}/{path}", b"text")
    (tmp_path / "latest").symlink_to("model/versions/1")
    assert listed(tmp_path, "**/*.txt", "model", "cache") == ["a.txt"]


def test_a_second_build_from_a_wide_glob_has_nothing_to_do(empty_site):
    build = ["build", "--text=**/*.txt", "--tokenizer=whitespace", "--output=model", "--cache=c"]
    empty_site.call(*build).succeeds()
    assert "nothing has changed" in empty_site.call(*build).succeeds().output
