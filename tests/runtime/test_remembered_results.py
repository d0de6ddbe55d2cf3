"""A keystroke reuses what the last one worked out. None of that may outlive a change."""

import pickle
import subprocess
import sys
from datetime import datetime

import pytest

from kanaforge import Converter

READING, SURFACE = "ぬぽもり", "沼歩杜"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "history"


@pytest.fixture(params=["file", "memory", "crowded"])
def typist(request, sample_model, file):
    converter = Converter.load(sample_model, history=None if request.param == "memory" else file)
    converter.learn([("はし", "端")])
    if request.param == "crowded":  # too many phrases begin with ぬぽ for all to be read
        for number in range(40):
            converter.learn([("ぬぽ" + chr(ord("ぁ") + number), f"沼{number}号")])
    return converter


def keystroke(converter):
    """Whether the word is the conversion, and a completion. It ends as it begins, on one query."""
    converts = converter.segments(READING)[0].surface == SURFACE
    completes = [
        SURFACE in [each.surface for each in converter.complete(READING[:end], 100)]
        for end in (2, 3)
    ]
    assert (converter.segments(READING)[0].surface == SURFACE) == converts
    return {converts, *completes}


def test_learn_unlearn_and_forget_show_at_the_next_key(typist):
    assert keystroke(typist) == {False}
    receipt = typist.learn([(READING, SURFACE)])
    assert keystroke(typist) == {True}
    typist.unlearn(receipt)
    assert keystroke(typist) == {False}
    typist.learn([(READING, SURFACE)])
    assert keystroke(typist) == {True}
    typist.forget(READING)
    assert keystroke(typist) == {False}


def test_an_added_word_shows_at_the_next_key(typist):
    assert keystroke(typist) == {False}
    typist.add_word(READING, SURFACE)
    assert keystroke(typist) == {True}
    typist.remove_word(READING, SURFACE)
    assert keystroke(typist) == {False}


@pytest.mark.parametrize("typist", ["file", "crowded"], indirect=True)
def test_another_process_shows_at_the_next_key(typist, sample_model, file):
    def in_another_process(call):
        program = "import sys; from kanaforge import Converter\n"
        program += f"Converter.load(sys.argv[1], history=sys.argv[2]).{call}"
        subprocess.run([sys.executable, "-c", program, sample_model, file], check=True)

    assert keystroke(typist) == {False}
    in_another_process(f"learn([{(READING, SURFACE)!a}])")
    assert keystroke(typist) == {True}
    in_another_process("forget()")
    assert keystroke(typist) == {False}


def test_a_learnt_date_follows_the_clock(own_converter):
    own_converter.clock = lambda: datetime(2027, 3, 4)
    own_converter.learn([("きょう", "2027年3月4日")])
    assert own_converter.segments("きょう")[0].surface == "2027年3月4日"
    own_converter.clock = lambda: datetime(2027, 3, 5)
    assert own_converter.segments("きょう")[0].surface == "2027年3月5日"


def test_a_pickle_holds_no_text_of_the_history_file(sample_model, file):
    converter = Converter.load(sample_model, history=file)
    converter.learn([(READING, SURFACE)])
    assert keystroke(converter) == {True}
    assert SURFACE.encode() not in pickle.dumps(converter)
