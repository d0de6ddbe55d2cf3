"""How numbers and their counters are read together: いっぽん, さんびゃく, よにん, みっつ."""

import re

_DIGITS = {
    **{"〇": "ぜろ", "一": "いち", "二": "に", "三": "さん", "四": "よん"},
    **{"五": "ご", "六": "ろく", "七": "なな", "八": "はち", "九": "きゅう"},
}
_UNITS = {"十": "じゅう", "百": "ひゃく", "千": "せん", "万": "まん", "億": "おく", "兆": "ちょう"}
_AS_KANJI = str.maketrans("0123456789", "".join(_DIGITS), ",")

# Kanji with several readings, of which a number calls for this one.
_COUNTERS = {
    **{"本": "ほん", "杯": "はい", "匹": "ひき", "分": "ふん", "泊": "はく", "発": "はつ"},
    **{"歩": "ほ", "人": "にん", "日": "にち", "月": "がつ", "時": "じ", "年": "ねん"},
}
# A number's last digit, where a counter calls for another reading of it.
_OTHER_DIGITS = {
    "月": {"よん": "し", "なな": "しち", "きゅう": "く"},
    "時": {"よん": "よ", "なな": "しち", "きゅう": "く"},
    "時間": {"よん": "よ", "きゅう": "く"},
    "日": {"なな": "しち", "きゅう": "く"},
    **{counter: {"よん": "よ"} for counter in ("人", "年", "年間", "年生", "円")},
}
_THINGS = {
    **{"一": "ひと", "二": "ふた", "三": "みっ", "四": "よっ", "五": "いつ"},
    **{"六": "むっ", "七": "なな", "八": "やっ", "九": "ここの"},
}
_PEOPLE = {"一": "ひと", "二": "ふた"}
_VOICED_AFTER_N = {
    "本": "ぼん",
    "杯": "ばい",
    "匹": "びき",
    "軒": "げん",
    "百": "びゃく",
    "千": "ぜん",
}

# A number's end, and the first sounds that cut it short.
_K, _S, _T, _H = "かきくけこ", "さしすせそ", "たちつてと", "はひふへほぱぴぷぺぽ"
_CUT_SHORT_BY = {
    **dict.fromkeys(("いち", "はち", "じゅう"), _K + _S + _T + _H),
    **dict.fromkeys(("ろく", "ゃく"), _K + _H),
}
_P_SOUNDS = str.maketrans(_H[:5], _H[5:])
# Most foreign units leave the number as it is.
_KATAKANA_COUNTER = re.compile("(?!キロ|セン|ページ|パー|ポイ|トン|カ[月所国])[ァ-ヴ]")


def read_number(kanji: str) -> str:
    """二千六百 is にせんろっぴゃく. Digits without units are read one by one."""
    reading = ""
    for before, character in zip(f" {kanji}", kanji, strict=False):
        if character in _UNITS and (before in _DIGITS or character == "兆"):
            reading = "".join(_join(reading, character, _UNITS[character]))
        else:
            reading += _UNITS.get(character) or _DIGITS[character]
    return reading


def read_count(number: str, reading: str, counter: str, counter_reading: str) -> tuple[str, str]:
    """The readings of a number and of its counter, given those that each has alone.

    Digits stay, but change the counter all the same: 3本 is 3ぼん.
    """
    counter_reading = _COUNTERS.get(counter, counter_reading)
    if number[-1].isdecimal():
        return reading, _join(_last_sound(number), counter, counter_reading)[1]
    if counter == "つ":
        return _THINGS.get(number, reading), counter_reading
    if counter == "人" and number in _PEOPLE:
        return _PEOPLE[number], "り"
    for usual, other in _OTHER_DIGITS.get(counter, {}).items():
        if reading.endswith(usual):
            return reading.removesuffix(usual) + other, counter_reading
    return _join(reading, counter, counter_reading)


def _join(number: str, counter: str, reading: str) -> tuple[str, str]:
    if _KATAKANA_COUNTER.match(counter):
        return number, reading
    for end, sounds in _CUT_SHORT_BY.items():
        if number.endswith(end) and reading[0] in sounds:
            return number[:-1] + "っ", reading[0].translate(_P_SOUNDS) + reading[1:]
    if not number.endswith("ん"):
        return number, reading
    if counter in _VOICED_AFTER_N:
        return number, reading if number.endswith("よん") else _VOICED_AFTER_N[counter]
    return number, reading[0].translate(_P_SOUNDS) + reading[1:]


def _last_sound(digits: str) -> str:
    kanji = digits.translate(_AS_KANJI)
    zeros = len(kanji) - len(kanji.rstrip("〇"))
    if 0 < zeros < len(kanji):
        return _UNITS["十百千万"[min(zeros, 4) - 1]]
    return _DIGITS.get(kanji[-1], "")
