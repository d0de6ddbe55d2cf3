"""Numbers, which no lexicon can list. All costs and gains here are in nats."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from kanaforge.decoder.query import OwnWord
from kanaforge.index.format import UNITS_PER_NAT, Index
from kanaforge.input.counter_finder import (
    LONGEST_SOUND,
    SOUNDS,
    CounterEntries,
    PlacedCounter,
    counters_at,
)
from kanaforge.input.scanning import ReadingFinder
from kanaforge.input.typed_words import DIGITS, TypedWords
from kanaforge.text import numbers
from kanaforge.text.counters import COUNTERS, NATIVE_COUNTS
from kanaforge.text.numbers import SpelledNumber, in_digits, in_kanji

DIGIT_COST = 2.0
"""-ln P(number | its class) grows with the digits that could have been others."""
YEARS = range(1000, 2100)
KANJI_COST = 1.5
"""For a number in kanji that uses the n-grams of its digits, which come from newer text."""
RANGE_COST = 4.0
LIKELY_GAIN = 3.0
SURE_GAIN = 6.0
"""For what is hardly ever anything else: 36.5度, or a day after its month."""
DOUBT_COST = 4.0
"""For what is usually something else without a counter: 3せん is 3戦, さんてんに is 3点に."""
COMMON_WORD_COST = 13.5
"""A word that costs less keeps its reading from being taken for a digit and a counter."""
SHORTEST_COUNT = 4
"""A digit and a counter of fewer kana are too often a word (にじ, ごい): the lexicon decides."""

_UNITS = {
    **{"せん": "千", "ぜん": "千", "ひゃく": "百", "びゃく": "百", "ぴゃく": "百"},
    **{"まん": "万", "おく": "億", "ちょう": "兆"},
}
_UNIT = re.compile("|".join(_UNITS))
_DIGITS = re.compile(DIGITS)
_GROUP = re.compile(f"({DIGITS})((?<![0-9.]{{2}})(?:[せぜ]ん|[ひびぴ]ゃく))?(まん|おく|ちょう)?")
_WON_AND_LOST = re.compile("千[0-9]{1,2}$")  # 7せん4しょう is 7戦4勝
_MAX_GROUPS = 4
_LONE_PARTS = frozenset((*numbers.DIGIT_READINGS, "せん"))
_LONE_UNITS = ("じゅう", "じゅっ", "ひゃく", "ひゃっ")
_MONTH = "がつ"
_DAY = next(counter for counter in COUNTERS if counter.surface == "日")
_DAYS = {reading: day for (day, counter), reading in NATIVE_COUNTS.items() if counter == "日"}
_DAY_OF_MONTH = re.compile(f"{_MONTH}({'|'.join(_DAYS)})")


class NumberWords:
    def __init__(self, index: Index, homophones: Callable[[str], list[OwnWord]]) -> None:
        self._class_word = TypedWords(index).class_word
        self._finder, self._signs = _signs_of_numbers()
        self._homophones = lru_cache(maxsize=2048)(homophones)
        self._counters = CounterEntries(index.settings["class_pos"], self._homophones)
        self._words_of_run = lru_cache(maxsize=4096)(self._find_words_of_run)

    def spelled(self, text: str, start: int, end: int) -> list[OwnWord]:
        """Each way to write each number that is spelled out in kana."""
        words: list[OwnWord] = []
        if not (signs := self._finder.find(text, start, end, self._signs)):
            return words
        done = start
        for at, _ in signs:
            if day := _DAY_OF_MONTH.match(text, at, end):
                words += self._day_of_month(*day.span(1), _DAYS[day[1]])
            elif at >= done and (run := numbers.NUMERAL_RUN.match(text, at, end)):
                done = run.end()
                is_opening = at == 0 or text[at - 1] in "、。「 "
                # Only counters matter after the run. Leaving out the rest lets the cache work.
                sounds = self._finder.find(text, at, min(done + LONGEST_SOUND, end), SOUNDS)
                last = max([done, *[each[1] for each in sounds if each[0] <= done]])
                for word in self._words_of_run(run[0], text[done:last], is_opening):
                    words.append(tuple.__new__(OwnWord, (at + word[0], at + word[1], *word[2:])))
        return words

    def after_digits(self, text: str, lookup: str, start: int, end: int) -> list[OwnWord]:
        """3まん5せん as one number, and the counters after typed digits."""
        words: list[OwnWord] = []
        for digits in _DIGITS.finditer(lookup, start, end):
            for last in _ends_of_number(lookup, digits.start(), end):
                normal = _with_units(lookup[digits.start() : last])
                counters = list(counters_at(lookup, last, end, _ending(normal)))
                words += self._counters.words(counters, lookup, end)
                if last > digits.end():
                    cost = DOUBT_COST * (not counters and normal[-1] in "百千兆") - LIKELY_GAIN
                    cost += 2 * DOUBT_COST * bool(_WON_AND_LOST.search(normal))
                    surface = _with_units(text[digits.start() : last])
                    words.append(self._class_word(digits.start(), last, surface, normal, cost))
        return words

    def _find_words_of_run(self, run: str, following: str, is_opening: bool) -> list[OwnWord]:
        text = run + following
        found = list(numbers.find_numbers(run))
        digits = {
            number.end: number for number in found if number.value < 9 and not number.fraction
        }
        words: list[OwnWord] = []
        for number in found:
            spelled = text[number.start : number.end]
            value = None if number.fraction else number.value
            counters = [
                placed
                for placed in counters_at(text, number.end, len(text), value)
                if text[placed.start : placed.end] in placed.counter.after(spelled)
            ]
            if number.fraction:
                words.append(self._decimal(number, spelled, bool(counters)))
            elif number.value >= 10:
                words += self._whole(number.start, number.end, number.value, bool(counters), 0)
            lower = digits.get(number.start) if counters else None
            if lower and (rough := self._range(lower, number, is_opening and lower.start == 0)):
                words += rough
            elif spelled in _LONE_PARTS:
                counters = [
                    each for each in counters if self._is_count(text, number, each, is_opening)
                ]
                if counters and number.value < 10:
                    words += self._whole(*number[:3], True, -LIKELY_GAIN * (spelled == "に"))
            words += self._counters.words(counters, text, len(text))
        return list(dict.fromkeys(words))

    def _is_count(
        self, text: str, digit: SpelledNumber, placed: PlacedCounter, is_opening: bool
    ) -> bool:
        """Whether a digit and a counter are more likely that than a particle or another word."""
        phrase = text[digit.start : placed.end]
        if len(phrase) < SHORTEST_COUNT or (phrase[0] == "に" and (digit.start or not is_opening)):
            return False
        return all(
            word.cost > COMMON_WORD_COST * UNITS_PER_NAT for word in self._homophones(phrase)
        )

    def _whole(
        self, start: int, end: int, value: int, is_counted: bool, cost: float
    ) -> list[OwnWord]:
        digits, kanji = in_digits(value), in_kanji(value)
        if value >= 10:
            cost += DIGIT_COST * (len(str(value).replace("0", "")) - (value in YEARS)) + 1
        words = [self._class_word(start, end, digits, digits, cost)]
        if len(kanji) > 1:  # the others are words of the lexicon
            words.append(self._class_word(start, end, kanji, kanji, cost))
        if is_counted:
            words.append(self._class_word(start, end, kanji, digits, cost + KANJI_COST))
        return words

    def _decimal(self, number: SpelledNumber, spelled: str, is_counted: bool) -> OwnWord:
        surface = f"{number.value}.{number.fraction}"
        cost = DIGIT_COST * (len(surface) - 1)
        if is_counted:
            cost -= SURE_GAIN
        elif spelled.endswith(("てんに", "てんご")):
            cost += DOUBT_COST
        return self._class_word(number.start, number.end, surface, surface, cost)

    def _range(self, lower: SpelledNumber, upper: SpelledNumber, is_opening: bool) -> list[OwnWord]:
        """にさん is 二、三, and しごじゅう is 四、五十."""
        digits = in_digits(upper.value)
        if upper.fraction or digits.rstrip("0万") != str(lower.value + 1):
            return []
        cost = RANGE_COST
        if lower.value != 2:
            cost -= LIKELY_GAIN
        elif is_opening:  # anywhere else, に is more often the particle
            cost -= SURE_GAIN
        return [
            self._class_word(lower.start, upper.end, surface, digits, cost)
            for surface in (
                f"{lower.value}、{digits}",
                f"{in_kanji(lower.value)}、{in_kanji(upper.value)}",
            )
        ]

    def _day_of_month(self, start: int, end: int, day: int) -> list[OwnWord]:
        """The last kana stands for 日, so that the n-grams see the date as the corpus has it."""
        return [
            *self._whole(start, end - 1, day, True, -SURE_GAIN),
            *self._counters.cheaper(PlacedCounter(_DAY, end - 1, end), LIKELY_GAIN),
        ]


@cache
def _signs_of_numbers() -> tuple[ReadingFinder, frozenset[str]]:
    """Kana that a number starts with. Most readings have none, and cost only this search."""
    ranges = list(numbers.ranges())
    counts = [
        number + sound
        for number in (*_LONE_PARTS, *_LONE_UNITS, *ranges)
        for counter in COUNTERS
        for sound in counter.after(number)
        if len(number + sound) >= SHORTEST_COUNT or number not in _LONE_PARTS
    ]
    wide_ranges = [each + unit for each in ranges for unit in numbers.UNIT_READINGS]
    days = [_MONTH + day for day in _DAYS]
    signs = frozenset([*numbers.openings(), *counts, *wide_ranges, *days])
    finder = ReadingFinder()
    for each in signs | SOUNDS:
        finder.add(each)
    return finder, signs


def _with_units(typed: str) -> str:
    return _UNIT.sub(lambda unit: _UNITS[unit[0]], typed)


def _ending(number: str) -> int | None:
    """A whole number that takes the same counters as this one; None for a decimal."""
    if not number[-1].isdecimal():
        return 10_000
    if "." in number:
        return None
    return int(number) if number.isdecimal() else 10_000 + int(number[-1])


def _ends_of_number(text: str, start: int, end: int) -> Iterator[int]:
    """Where a number that starts with digits may end: after them, or after any unit."""
    for _ in range(_MAX_GROUPS):
        if not (group := _GROUP.match(text, start, end)):
            return
        yield from (group.end(part) for part in (1, 2, 3) if group[part])
        if not (group[2] or group[3]):
            return
        start = group.end()
