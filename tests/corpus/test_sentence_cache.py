import os
from pathlib import Path

import pytest

from corpus.samples import made_up_sentences, run_stages, save, selected, source
from kanaforge_pipeline.corpus.sources import cache, pieces, reading
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_schemas.errors import InputError


def pieces_cleaned(state):
    counts = [account["pieces"] for account in state.manifest["accounting"].values()]
    return sum(each["read"] - each["from_cache"] for each in counts)


@pytest.fixture
def corpus(tmp_path):
    for name in "abc":
        save(tmp_path / "in" / name, f"{name}の峠（とうげ）を越える。")
    return tmp_path / "in"


def test_only_what_changed_is_cleaned_again(tmp_path, corpus, monkeypatch):
    cold = run_stages(tmp_path, source(corpus))
    assert pieces_cleaned(cold) == 3
    assert set(cold.cache_files) == set(map(str, (tmp_path / "cache/sentences").iterdir()))

    moved = corpus.rename(tmp_path / "moved")
    warm = run_stages(tmp_path, source(moved, name="other"))
    assert pieces_cleaned(warm) == 0
    assert (selected(warm), warm.glosses) == (selected(cold), cold.glosses)

    save(moved / "b", "別の文になった。")
    changed = run_stages(tmp_path, source(moved))
    assert pieces_cleaned(changed) == 1
    assert selected(changed)[1] == "別の文になった。"

    assert pieces_cleaned(run_stages(tmp_path, source(moved), tokenizer="whitespace")) == 3
    monkeypatch.setattr(cache, "cleaner_version", lambda: "next")
    assert pieces_cleaned(run_stages(tmp_path, source(moved))) == 3


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"1", b"2")),
    ],
)
def test_a_damaged_cache_file_is_made_again(tmp_path, corpus, damage):
    cold = run_stages(tmp_path, source(corpus / "a"))
    for path in map(Path, cold.cache_files):
        content = path.read_bytes()
        damage(path)
        assert pieces_cleaned(run_stages(tmp_path, source(corpus / "a"))) == 1
        assert path.read_bytes() == content


def test_many_small_files_share_tasks_and_a_new_one_disturbs_few(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "_BATCH_BYTES", 100_000)
    texts = made_up_sentences(200)
    for number, text in enumerate(texts[1:], 1):
        save(tmp_path / f"in/{number:03}", text)
    assert 5 < pieces_cleaned(run_stages(tmp_path, source(tmp_path / "in"))) < 40
    save(tmp_path / "in/000", texts[0])
    state = run_stages(tmp_path, source(tmp_path / "in"))
    assert pieces_cleaned(state) <= 2
    assert selected(state) == texts


def test_a_file_that_changes_during_the_build_is_not_cached(tmp_path, corpus):
    folder = str(tmp_path / "out")
    settings = BuildSettings((source(corpus / "a"),), folder)
    job = Job(settings, "v", folder, folder, folder)
    (piece,) = reading.list_pieces(job, [])
    os.utime(save(corpus / "a", "後から書いた文だ。"), (1, 1))
    with pytest.raises(InputError, match="changed while"):
        reading.read_piece(job, piece)
    assert not list(Path(folder).rglob("*.json"))
