import pytest

from kanaforge_pipeline.lexicon import writing
from operating.bucket import Bucket
from operating.commands import Site


@pytest.fixture
def bucket(monkeypatch):
    """An empty bucket, for this process and its children."""
    with Bucket.emulated(monkeypatch) as emulated:
        yield emulated


@pytest.fixture(params=["disk", "bucket"])
def place(request, tmp_path):
    """A folder on each kind of storage."""
    return str(tmp_path) if request.param == "disk" else request.getfixturevalue("bucket").folder


@pytest.fixture(scope="session")
def first_build(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("first-build")) as site:
        site.write_corpus()
        site.log = site.build().succeeds().log
    return site


@pytest.fixture
def empty_site(tmp_path):
    with Site(tmp_path) as site:
        site.write_corpus()
        yield site


@pytest.fixture
def site(empty_site, first_build):
    """A corpus and a model of it. The model names other paths, so a build has work to do."""
    empty_site.copy_model_of(first_build)
    return empty_site


@pytest.fixture
def only_the_corpus_words(monkeypatch):
    """In builds within this process. Pricing all of Sudachi's dictionary takes most of one."""
    whole = writing.kept_on_this_machine
    monkeypatch.setattr(writing, "kept_on_this_machine", lambda *given: whole(*given)[:0])
