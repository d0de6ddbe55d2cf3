import pyarrow as pa
import pytest

from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import kept_on_this_machine


def test_a_failed_write_leaves_the_old_file_and_nothing_else(place):
    path = files.join(place, "data.gz")
    files.write_bytes(path, b"old")
    with pytest.raises(ZeroDivisionError), files.create(path) as file:
        file.write(b"half")
        raise ZeroDivisionError
    assert files.list_files(place) == {"data.gz": 3}
    assert files.read_bytes(path) == b"old"


def test_a_missing_file_is_the_same_error_everywhere(place):
    with pytest.raises(FileNotFoundError, match="absent"):
        files.read_bytes(files.join(place, "absent"))
    assert files.list_files(files.join(place, "absent")) == {}


def test_moving_and_deleting_leave_neighbours_with_like_names(place):
    for path in ("v1/a*", "v1/ab", "v1/deep/c", "v10/a"):
        files.write_bytes(files.join(place, path), path.encode())
    files.move_folder(files.join(place, "v1"), files.join(place, "shelf/v1"), last="ab")
    files.delete(files.join(place, "shelf/v1"), ["a*", "absent"])
    assert files.list_files(place) == {"shelf/v1/ab": 5, "shelf/v1/deep/c": 9, "v10/a": 5}
    files.delete_folder(files.join(place, "shelf"))
    assert files.list_names(place) == ["v10"]


def test_a_local_copy_holds_the_files_asked_for(place):
    files.write_bytes(files.join(place, "deep/a"), b"content")
    with files.local_copy(place, ["deep/a"]) as copy:
        assert (copy / "deep/a").read_bytes() == b"content"
    assert copy.exists() == files.is_local(place)


def test_the_last_file_is_not_moved_unless_all_others_are(bucket):
    for name in ("a", "manifest", "z"):
        files.write_bytes(files.join(bucket.folder, "from", name), b"x")
    bucket.fail("copyTo.*/to/z", 403)
    with pytest.raises(OSError, match=r"403.*/to/z"):
        files.move_folder(f"{bucket.folder}/from", f"{bucket.folder}/to", last="manifest")
    assert files.list_names(f"{bucket.folder}/to") == ["a"]
    assert files.list_names(f"{bucket.folder}/from") == ["a", "manifest", "z"]


def test_an_unknown_scheme_is_named():
    with pytest.raises(OSError, match=r"unknown kind of storage.*gopher://host/a"):
        files.exists("gopher://host/a")


def test_a_table_is_made_once_on_a_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    table, calls = pa.table({"pos": ["名詞"]}), []

    def make():
        calls.append(None)
        return table

    assert [kept_on_this_machine("a.parquet", make) for _ in range(2)] == [table, table]
    assert len(calls) == 1
    (tmp_path / "kanaforge/a.parquet").write_text("damaged")
    assert kept_on_this_machine("a.parquet", make) == table
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "kanaforge/a.parquet"))  # no folder
    assert kept_on_this_machine("a.parquet", make) == table


def test_a_folders_names_come_without_a_listing_of_all_below(bucket):
    for name in ("one/deep/file", "one/other", "two/file", "three"):
        files.write_bytes(files.join(bucket.folder, name), b"")
    bucket.fail(r"^GET (?!.*delimiter=).*prefix=", 403)
    assert files.list_names(bucket.folder) == ["one", "three", "two"]
