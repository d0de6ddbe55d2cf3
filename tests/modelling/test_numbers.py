import random

import pytest

from kanaforge.text import numbers
from kanaforge.text.counters import COUNTERS

DIGITS = ["", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"]
SOUND_CHANGES = {
    **{"さんひゃく": "さんびゃく", "ろくひゃく": "ろっぴゃく", "はちひゃく": "はっぴゃく"},
    **{"さんせん": "さんぜん", "はちせん": "はっせん", "いちちょう": "いっちょう"},
    **{"はちちょう": "はっちょう", "じゅうちょう": "じゅっちょう"},
}


def spell(value):
    text = ""
    for power, myriad in ((12, "ちょう"), (8, "おく"), (4, "まん"), (0, "")):
        if group := value // 10**power % 10_000:
            for digit, unit in zip(f"{group:04}", ("せん", "ひゃく", "じゅう", ""), strict=True):
                if digit != "0":
                    text += ("" if digit == "1" and unit else DIGITS[int(digit)]) + unit
            text += myriad
    for plain, changed in SOUND_CHANGES.items():
        text = text.replace(plain, changed)
    return text


def found(text):
    return {
        (run.start() + start, run.start() + end): value
        for run in numbers.NUMERAL_RUN.finditer(text)
        for start, end, value, fraction in numbers.find_numbers(run[0])
        if not fraction
    }


def test_every_spelled_number_is_read_back():
    chance = random.Random(0)
    large = [chance.randrange(10, 10 ** chance.randint(4, 16)) for _ in range(500)]
    for value in [*range(10, 1200), *large, *(round(each, -3) or 10 for each in large)]:
        assert found(f"あ{spell(value)}あ").get((1, 1 + len(spell(value)))) == value


@pytest.mark.parametrize(
    "text", ["しちょう", "まんまん", "じゅうじゅう", "さんひゃく", "ろっじゅう"]
)
def test_what_no_one_says_is_no_number(text):
    assert (0, len(text)) not in found(text)


@pytest.mark.parametrize(
    ("value", "digits", "kanji"),
    [
        (2026, "2026", "二千二十六"),
        (15_000, "1万5000", "一万五千"),
        (10**8 + 11, "1億11", "一億十一"),
    ],
)
def test_written_forms(value, digits, kanji):
    assert (numbers.in_digits(value), numbers.in_kanji(value)) == (digits, kanji)


@pytest.mark.parametrize(
    ("number", "counter", "sounds"),
    [
        *[("いっ", "本", "ぽん"), ("に", "本", "ほん"), ("さん", "本", "ほん ぼん")],
        *[("よん", "分", "ふん ぷん"), ("ひゃっ", "個", "こ"), ("よ", "時", "じ")],
        *[("ろっ", "冊", ""), ("いっ", "枚", ""), ("よ", "枚", ""), ("し", "時", "")],
    ],
)
def test_a_counter_s_sound_after_a_number(number, counter, sounds):
    (found,) = (each for each in COUNTERS if each.surface == counter)
    assert list(found.after(number)) == sounds.split()
