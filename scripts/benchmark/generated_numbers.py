"""Amounts, dates and times as people type them. It shares no code with the converter."""

import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Phrase(NamedTuple):
    """What is typed with digits and in kana, and a pattern for each way to write it rightly."""

    digits: str
    kana: str
    pattern: str

    def then(self, *others: Phrase) -> Phrase:
        return Phrase(*map("".join, zip(self, *others, strict=True)))


class NumberCase(NamedTuple):
    kind: str
    typed_in: str
    """`digits` or `kana`."""
    is_alone: bool
    reading: str
    pattern: str

    def is_right(self, surface: str) -> bool:
        return bool(re.fullmatch(self.pattern, surface))


_DIGITS = ["ぜろ", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"]
_KANJI = "〇一二三四五六七八九"
_MYRIADS = ((10**8, "おく", "億"), (10**4, "まん", "万"), (1, "", ""))
_UNITS = ((1000, "せん", "千"), (100, "ひゃく", "百"), (10, "じゅう", "十"), (1, "", ""))
_IN_NUMBERS = [
    *("さんひゃ:さんびゃ", "ろくひゃ:ろっぴゃ", "はちひゃ:はっぴゃ"),
    *("さんせん:さんぜん", "はちせん:はっせん"),
]

# Each counter's plain reading, then its irregular joints.
_K = "いち{0}:いっ{1} ろく{0}:ろっ{1} はち{0}:はっ{1} じゅう{0}:じゅっ{1} ゃく{0}:ゃっ{1}"
_S = "いち{0}:いっ{0} はち{0}:はっ{0} じゅう{0}:じゅっ{0}"
_COUNTERS = {
    "円": "えん よんえん:よえん",
    "人": "にん よんにん:よにん",
    "年": "ねん よんねん:よねん",
    "月": "がつ よんがつ:しがつ なながつ:しちがつ きゅうがつ:くがつ",
    "日": "にち ななにち:しちにち きゅうにち:くにち",
    "時": "じ よんじ:よじ ななじ:しちじ きゅうじ:くじ",
    "時間": "じかん よんじかん:よじかん",
    "分": f"ふん {_K.format('ふん', 'ぷん')} んふん:んぷん",
    "本": f"ほん {_K.format('ほん', 'ぽん')} さんほん:さんぼん",
    "匹": f"ひき {_K.format('ひき', 'ぴき')} さんひき:さんびき",
    "個": f"こ {_K.format('こ', 'こ')}",
    "回": f"かい {_K.format('かい', 'かい')}",
    "件": f"けん {_K.format('けん', 'けん')}",
    "冊": f"さつ {_S.format('さつ')}",
    "歳": f"さい {_S.format('さい')}",
    **{"枚": "まい", "台": "だい", "名": "めい", "度": "ど", "倍": "ばい", "秒": "びょう"},
    **{"キロ": "きろ", "メートル": "めーとる", "パーセント": "ぱーせんと", "ドル": "どる"},
}
_SAME_COUNTER = {"歳": "[歳才]", "パーセント": "(?:パーセント|%)"}
_DAYS = "ついたち ふつか みっか よっか いつか むいか なのか ようか ここのか とおか"
_NATIVE = {
    **{(day, "日"): reading for day, reading in enumerate(_DAYS.split(), 1)},
    **{(14, "日"): "じゅうよっか", (20, "日"): "はつか", (24, "日"): "にじゅうよっか"},
    **{(1, "人"): "ひとり", (2, "人"): "ふたり"},
}


def _words(reading: str, pattern: str) -> Phrase:
    return Phrase(reading, reading, pattern)


def _changed(reading: str, changes: list[str]) -> str:
    for change in changes:
        plain, changed = change.split(":")
        reading = reading.replace(plain, changed)
    return reading


def _number(value: int) -> Phrase:
    typed = kana = kanji = mixed = ""
    for size, myriad_reading, myriad in _MYRIADS:
        if group := value // size % 10_000:
            for unit_size, unit_reading, unit in _UNITS:
                if digit := group // unit_size % 10:
                    is_said = digit > 1 or not unit
                    kana += _DIGITS[digit] * is_said + unit_reading
                    kanji += (_KANJI[digit] if is_said else "一?") + unit
            kana, kanji = kana + myriad_reading, kanji + myriad
            in_thousands = group % 1000 == 0
            typed += (f"{group // 1000}せん" if in_thousands else str(group)) + myriad_reading
            mixed += (
                f"(?:{group}|{group // 1000}千){myriad}" if in_thousands else f"{group}{myriad}"
            )
    by_digit = "".join(_KANJI[int(digit)] for digit in str(value))
    pattern = f"(?:{value}|{value:,}|{mixed}|{kanji}|{by_digit})"
    return Phrase(typed, _changed(kana, _IN_NUMBERS), pattern)


def _count(value: int, counter: str) -> Phrase:
    number = _number(value)
    plain, *changes = _COUNTERS[counter].split()
    kana = _changed(number.kana + plain, changes)
    typed = number.digits + kana[-len(plain) :]
    pattern = number.pattern + _SAME_COUNTER.get(counter, counter)
    return Phrase(typed, _NATIVE.get((value, counter), kana), pattern)


def _price(chance: random.Random) -> Phrase:
    value = chance.randrange(1, 10 ** chance.randint(1, 4)) * 10 ** chance.choice((1, 2, 3, 4, 4))
    return _count(value, chance.choice(["円"] * 5 + ["ドル"]))


def _quantity(chance: random.Random) -> Phrase:
    counter = chance.choice(
        ["人", "本", "匹", "個", "回", "件", "冊", "歳", "枚", "台", "名", "時間"]
    )
    return _count(chance.randrange(3, chance.choice((30, 100, 100, 1000))), counter)


def _decimal(chance: random.Random) -> Phrase:
    whole, tenths = chance.randrange(100), chance.randint(1, 9)
    unit = chance.choice(["度", "倍", "秒", "キロ", "メートル", "パーセント"])
    number = _number(whole) if whole else Phrase("0", "れい", "[0〇零]")
    said = _changed(f"{number.kana}てん", _S.format("てん").split())
    point = Phrase(f"{whole}.", said, f"{number.pattern}[.点・]")
    fraction = Phrase(str(tenths), _DIGITS[tenths], f"[{tenths}{_KANJI[tenths]}]")
    return point.then(fraction, _words(_COUNTERS[unit], _SAME_COUNTER.get(unit, unit)))


def _range(chance: random.Random) -> Phrase:
    low, counter = chance.choice((2, 3, 5)), chance.choice(["人", "年", "回", "枚", "時間", "個"])
    first = Phrase(f"{low}~", _DIGITS[low], f"(?:{low}[、~]|{_KANJI[low]}、?)")
    return first.then(_count(low + 1, counter))


def _date(chance: random.Random) -> Phrase:
    date = _count(chance.randint(1, 12), "月").then(_count(chance.randint(1, 31), "日"))
    year = chance.randrange(1901, 2050)
    with_year = _count(year, "年")._replace(digits=f"{year}ねん").then(date)
    return with_year if chance.random() < 0.4 else date


def _time(chance: random.Random) -> Phrase:
    half = chance.choice([_words("", ""), _words("ごぜん", "午前"), _words("ごご", "午後")])
    hour = _count(chance.randint(1, 12 if half.kana else 23), "時")
    minutes = _count(chance.randint(1, 59), "分")
    return half.then(hour, chance.choice([_words("", ""), _words("はん", "半"), minutes, minutes]))


# Sentences to stand in, each as the reading and the pattern of what comes before and after.
_PRICED = [
    "ねだんは 値段は です です",
    "ぜんぶで 全部で かかりました (?:かか|掛か)りました",
    "かれに 彼に をはらった を払った",
]
_MEASURED = [
    "けっかは 結果は でした でした",
    "へいきんで 平均で になります になります",
    "およそ およそ だとおもう だと思う",
]
_TIMED = [
    "かいぎは 会議は からです からです",
    "よやくを 予約を にへんこうした に変更した",
    "しめきりは 締め?切り?は です です",
]
KINDS: dict[str, tuple[Callable[[random.Random], Phrase], list[str]]] = {
    "prices": (_price, _PRICED),
    "counts": (_quantity, _MEASURED),
    "decimals": (_decimal, _MEASURED),
    "ranges": (_range, _MEASURED),
    "dates": (_date, _TIMED),
    "times": (_time, _TIMED),
}


def number_cases(count: int, seed: int = 0) -> Iterator[NumberCase]:
    """`count` phrases of each kind, each typed both ways, alone and in a sentence."""
    chance = random.Random(seed)
    for kind, (make, sentences) in KINDS.items():
        for _ in range(count):
            phrase, around = make(chance), chance.choice(sentences).split()
            sentence = _words(*around[:2]).then(phrase, _words(*around[2:]))
            for each in (phrase, sentence):
                yield NumberCase(kind, "digits", each is phrase, each.digits, each.pattern)
                yield NumberCase(kind, "kana", each is phrase, each.kana, each.pattern)
