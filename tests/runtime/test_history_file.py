import multiprocessing
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kanaforge import Converter, InputError
from kanaforge.user_words.learning import history

KANA = "かきくけこさしすせそ"


def numbered(number):
    return "ぬぽ" + "".join(KANA[int(digit)] for digit in f"{number:05}"), f"沼{number}号"


def learn_range(converter, numbers):
    for number in numbers:
        converter.learn([numbered(number)])


def knows(converter, number):
    reading, surface = numbered(number)
    return converter.convert(reading) == surface


@pytest.fixture
def file(tmp_path):
    return tmp_path / "profile" / "history"


@pytest.fixture
def load(sample_model, file):
    return lambda: Converter.load(sample_model, history=file)


def stored(file):
    return b"".join(each.read_bytes() for each in file.parent.iterdir())


def test_it_is_private_and_holds_for_another_model(load, file, small_export):
    converter = load()
    converter.learn([("ぬぽもりの", "沼歩杜の"), ("はし", "端")])
    assert {each.stat().st_mode & 0o777 for each in file.parent.iterdir()} == {0o600}
    assert file.parent.stat().st_mode & 0o777 == 0o700
    file.chmod(0o644)
    other = Converter.load(small_export, history=file)
    assert other.convert("ぬぽもりのはし") == "沼歩杜の端"
    assert other.convert("ぬぽもりへいく").startswith("沼歩杜へ")
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "target",
    [(), ("ぬぽもり",), (None, "沼歩杜"), ("ヌポモリ", "沼歩杜"), ("ぬぽもりの", "沼歩杜の")],
)
def test_forget_leaves_no_trace(converter, load, file, target):
    one, other = load(), load()
    one.learn([("ぬぽもりの", "沼歩杜の"), ("はし", "嘴")])
    one.learn([("あつい", "篤い")], context="沼歩杜は")
    one.learn([("ぬぽもりへ", "沼歩杜へ"), ("いく", "行く")])
    assert other.convert("ぬぽもりの") == "沼歩杜の"
    assert "沼歩杜".encode() in stored(file)
    one.forget(*target)
    assert not any(part.encode() in stored(file) for part in ("沼", "歩", "杜", "ぬぽ"))
    for each in (one, other, load()):
        assert each.k_best("ぬぽもりの") == converter.k_best("ぬぽもりの")
        assert (each.convert("はし") == "嘴") == (each.convert("あつい") == "篤い") == bool(target)


def test_forgetting_a_reading_spares_words_that_only_contain_it(load):
    converter = load()
    converter.learn([("ぬぽもり", "沼歩杜")])
    converter.forget("もり")
    assert converter.convert("ぬぽもり") == "沼歩杜"


def test_the_oldest_phrases_make_room(load, file, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 64 << 10)
    converter = load()
    learn_range(converter, range(500))
    assert knows(converter, 499) and not knows(converter, 0)
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA wal_checkpoint")
    assert file.stat().st_size < 96 << 10


def test_it_is_whole_after_a_kill(sample_model, load, file):
    program = f"""
import itertools, sys
from kanaforge import Converter
converter = Converter.load(sys.argv[1], history=sys.argv[2])
for number in itertools.count():
    kana = "".join({KANA!a}[int(digit)] for digit in f"{{number:05}}")
    converter.learn([({"ぬぽ"!a} + kana, {"沼"!a} + str(number) + {"号"!a})])
    print(number, flush=True)
"""
    command = [sys.executable, "-c", program, sample_model, file]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        done = [int(child.stdout.readline()) for _ in range(30)]
        child.kill()
    converter = load()
    assert all(knows(converter, number) for number in done)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_processes_and_threads_lose_nothing(load):
    converter = load()
    fork = multiprocessing.get_context("fork")
    children = [
        fork.Process(target=learn_range, args=(converter, range(n, 120, 4))) for n in (0, 1)
    ]
    for child in children:
        child.start()
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(learn_range, [converter] * 2, [range(2, 120, 4), range(3, 120, 4)]))
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert all(knows(converter, number) for number in range(120))


def test_another_file_is_refused_and_left_alone(sample_model, tmp_path):
    text, database = tmp_path / "notes.txt", tmp_path / "other.db"
    text.write_text("Not a history, and long enough to have a header.\n" * 5)
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("CREATE TABLE orders (item)")
    for file in (text, database):
        before = file.read_bytes(), file.stat().st_mode
        with pytest.raises(InputError, match=f"cannot use the history .*{file.name}"):
            Converter.load(sample_model, history=file)
        assert (file.read_bytes(), file.stat().st_mode) == before
    with pytest.raises(InputError, match="cannot use the history"):
        Converter.load(sample_model, history=tmp_path)
