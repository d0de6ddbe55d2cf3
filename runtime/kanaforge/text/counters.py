"""Counters, and how they and the number before them change each other's sound."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kanaforge.text.kana import KANJI, KATAKANA, READING
from kanaforge.text.numbers import CUT_OFF

_HALF_VOICED = str.maketrans("はひふへほ", "ぱぴぷぺぽ")
# By a counter's first sound, the endings of a number that are cut off before it: いっこ, ろっぽん.
_CUTS = {
    **dict.fromkeys("かきくけこはひふへほぱぴぷぺぽ", ("いち", "ろく", "はち", "じゅう", "ゃく")),
    **dict.fromkeys("さしすせそたちつてと", ("いち", "はち", "じゅう")),
}
_BEFORE_VOICING = ("さん", "せん", "ぜん", "まん")


class CounterWord(NamedTuple):
    surface: str
    reading: str
    voiced: str = ""
    """How it may sound after 3, 1,000 and 10,000."""
    digits: tuple[str, ...] = ()
    """The short names of 4, 7 and 9 that it takes: よじ, しちじ, くじ."""
    numbers: range | None = None
    """Those that usually stand before it, if not all do."""

    @property
    def sounds(self) -> list[str]:
        return list(dict.fromkeys([self.reading, self._after_cut, self.voiced or self.reading]))

    def can_count(self, value: int | None, sound: str) -> bool:
        """Whether it may follow a number with this sound. A decimal's value is None."""
        if sound not in (self.reading, self._after_cut):
            return value is not None and (value % 10 == 3 or value % 1000 == 0)
        return self.numbers is None or (value is not None and value in self.numbers)

    def after(self, number: str) -> Iterator[str]:
        """Its readings after a number that is spelled so; none if no one says that."""
        if number.endswith("っ"):
            endings = _CUTS.get(self.reading[0], ())
            if number.endswith(tuple(cut for each in endings for cut in CUT_OFF[each])):
                yield self._after_cut
            return
        short = number[-1] in "よしく" and not number.endswith(("ろく", "ゃく", "おく"))
        if short and number[-1] not in self.digits:
            return
        yield self.reading
        is_half_voiced = self.voiced == self._after_cut  # then also after 4: よんぷん
        if self.voiced and number.endswith(_BEFORE_VOICING + ("よん",) * is_half_voiced):
            yield self.voiced

    @property
    def _after_cut(self) -> str:
        return self.reading[0].translate(_HALF_VOICED) + self.reading[1:]


_PLAIN = (
    "個こ 回かい 件けん 枚まい 台だい 冊さつ 歳さい 度ど 倍ばい 名めい 番ばん 号ごう 点てん 位い "
    "秒びょう 社しゃ 頭とう 曲きょく 通つう 席せき 部ぶ 割わり 勝しょう 問もん 行ぎょう "
    "週間しゅうかん 日間にちかん ヶ月かげつ 世紀せいき 種類しゅるい 店舗てんぽ 丁目ちょうめ "
    "番地ばんち 箇所かしょ 世帯せたい 文字もじ 周年しゅうねん ページぺーじ ドルどる ユーロゆーろ "
    "キロきろ メートルめーとる センチせんち ミリみり グラムぐらむ リットルりっとる トンとん "
    "パーセントぱーせんと ポイントぽいんと チームちーむ 段階だんかい 項目こうもく "
    "試合しあい 作品さくひん 部屋へや 科目かもく 世代せだい 方向ほうこう "
    "連勝れんしょう 連休れんきゅう"
)
COUNTERS = (
    CounterWord("円", "えん", digits=("よ",)),
    CounterWord("人", "にん", digits=("よ", "く")),
    CounterWord("年", "ねん", digits=("よ", "く")),
    CounterWord("月", "がつ", digits=("し", "く"), numbers=range(1, 13)),
    CounterWord("日", "にち", digits=("く",)),
    CounterWord("時", "じ", digits=("よ", "く"), numbers=range(25)),
    CounterWord("時間", "じかん", digits=("よ", "く")),
    CounterWord("分", "ふん", "ぷん"),
    CounterWord("本", "ほん", "ぼん"),
    CounterWord("杯", "はい", "ばい"),
    CounterWord("匹", "ひき", "びき"),
    CounterWord("遍", "へん", "べん"),
    CounterWord("票", "ひょう", "びょう"),
    CounterWord("泊", "はく", "ぱく"),
    CounterWord("発", "はつ", "ぱつ"),
    CounterWord("歩", "ほ", "ぽ"),
    CounterWord("敗", "はい", "ぱい"),
    CounterWord("品", "ひん", "ぴん"),
    CounterWord("階", "かい", "がい", numbers=range(100)),
    CounterWord("代", "だい", numbers=range(10, 100, 10)),
    CounterWord("軒", "けん", "げん"),
    CounterWord("足", "そく", "ぞく"),
    *(CounterWord(*pair) for pair in re.findall(f"([{KANJI}{KATAKANA}ー]+)([{READING}]+)", _PLAIN)),
)

_DAYS = "ついたち ふつか みっか よっか いつか むいか なのか ようか ここのか とおか"
NATIVE_COUNTS = {
    **{(day, "日"): reading for day, reading in enumerate(_DAYS.split(), 1)},
    **{(14, "日"): "じゅうよっか", (20, "日"): "はつか", (24, "日"): "にじゅうよっか"},
    **{(1, "人"): "ひとり", (2, "人"): "ふたり", (20, "歳"): "はたち"},
}
"""By number and counter, the counts that are words of their own."""
