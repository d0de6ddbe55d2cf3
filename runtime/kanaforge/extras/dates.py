"""Dates and times for words such as きょう and いま, and years in and out of eras."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from kanaforge.text.normalize import normalize
from kanaforge.text.numbers import in_kanji

ERAS = {
    "明治": date(1868, 1, 25),
    "大正": date(1912, 7, 30),
    "昭和": date(1926, 12, 25),
    "平成": date(1989, 1, 8),
    "令和": date(2019, 5, 1),
}
"""The first day of each."""

_DAY = (
    "{year}/{month:02}/{day:02}",
    "{year}年{month}月{day}日",
    "{year}-{month:02}-{day:02}",
    "{month}月{day}日",
    "{month}月{day}日({weekday})",
    "{era_year}年{month}月{day}日",
    "{weekday}曜日",
)
_MONTH = ("{month}月", "{year}年{month}月", "{year}/{month:02}", "{era_year}年{month}月")
_YEAR = ("{year}年", "{era_year}年")
_TIME = ("{hour:02}:{minute:02}", "{hour}時{minute}分", "{half}{half_hour}時{minute}分")
_DAY_AND_TIME = (f"{_DAY[0]} {_TIME[0]}", f"{_DAY[1]} {_TIME[1]}")


class DateWord(NamedTuple):
    forms: tuple[str, ...]
    days: int = 0
    months: int = 0


DATE_WORDS = {
    reading: word
    for readings, word in {
        "さきおととい": DateWord(_DAY, days=-3),
        "おととい おとつい いっさくじつ": DateWord(_DAY, days=-2),
        "きのう さくじつ": DateWord(_DAY, days=-1),
        "きょう ほんじつ ひづけ": DateWord(_DAY),
        "あした あす みょうにち": DateWord(_DAY, days=1),
        "あさって みょうごにち": DateWord(_DAY, days=2),
        "しあさって": DateWord(_DAY, days=3),
        "せんせんげつ": DateWord(_MONTH, months=-2),
        "せんげつ": DateWord(_MONTH, months=-1),
        "こんげつ": DateWord(_MONTH),
        "らいげつ": DateWord(_MONTH, months=1),
        "さらいげつ": DateWord(_MONTH, months=2),
        "おととし いっさくねん": DateWord(_YEAR, months=-24),
        "きょねん さくねん": DateWord(_YEAR, months=-12),
        "ことし ほんねん": DateWord(_YEAR),
        "らいねん": DateWord(_YEAR, months=12),
        "さらいねん": DateWord(_YEAR, months=24),
        "いま じこく": DateWord(_TIME),
        "げんざい なう": DateWord(_TIME + _DAY_AND_TIME),
        "にちじ": DateWord(_DAY_AND_TIME),
    }.items()
    for reading in readings.split()
}

_ERA_YEARS = {text: n for n in range(1, 100) for text in (str(n), in_kanji(n))} | {"元": 1}
_YEAR_TEXT = re.compile(f"(?:({'|'.join(ERAS)})(.{{1,3}}?)|([0-9]{{4}}))年(.*)")


def write_date(word: DateWord, form: str, now: datetime) -> str:
    moment = now + timedelta(days=word.days)
    if word.months:
        year, month = divmod(12 * now.year + now.month - 1 + word.months, 12)
        moment = moment.replace(year, month + 1, min(now.day, 28))
    eras = [era for era, first in ERAS.items() if first <= moment.date()]
    return form.format(
        year=moment.year,
        era_year=_in_era(eras[-1], moment.year) if eras else moment.year,
        month=moment.month,
        day=moment.day,
        weekday="月火水木金土日"[moment.weekday()],
        hour=moment.hour,
        half="午前" if moment.hour < 12 else "午後",
        half_hour=moment.hour % 12,
        minute=moment.minute,
    )


def other_years(surface: str) -> list[str]:
    """平成3年 is 1991年, and 1989年 is both 昭和64年 and 平成元年. What follows 年 stays."""
    if "年" not in surface or not (found := _YEAR_TEXT.fullmatch(normalize(surface))):
        return []
    era, in_era, number, rest = found.groups()
    if era:
        is_year = in_era in _ERA_YEARS
        return [f"{ERAS[era].year - 1 + _ERA_YEARS[in_era]}年{rest}"] if is_year else []
    firsts = [first.year for first in ERAS.values()]
    lasts = [*firsts[1:], firsts[-1] + 98]
    return [
        f"{_in_era(era, int(number))}年{rest}"
        for era, first, last in zip(ERAS, firsts, lasts, strict=True)
        if first <= int(number) <= last
    ]


def _in_era(era: str, year: int) -> str:
    number = year - ERAS[era].year + 1
    return f"{era}{'元' if number == 1 else number}"
