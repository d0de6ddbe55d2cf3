"""The parts of speech that input methods export, in Sudachi's terms, and their conjugation."""

import re
from functools import lru_cache

from kanaforge.text.kana import KANJI, to_katakana
from kanaforge.text.normalize import normalize
from kanaforge.text.word_classes import NOUN_POS, NUMERAL_POS
from kanaforge.user_words.dictionaries import skk
from kanaforge.user_words.dictionaries.entry import DictionaryEntry

INFLECTING = ("動詞", "形容詞")

# The first pattern that matches a whole label counts.
_POS_OF_LABELS = {
    skk.OKURI_POS: "動詞,一般,五段-ラ行,連用形-一般",
    ".*接頭[語辞]|前置助数詞|冠数詞": "接頭辞",
    ".*助数詞.?|数字列接尾語": "接尾辞,名詞的,助数詞",
    ".*接尾.*": "接尾辞,名詞的,一般",
    "姓|固有人姓": "名詞,固有名詞,人名,姓",
    "名|固有人名": "名詞,固有名詞,人名,名",
    "人名|固有人他": "名詞,固有名詞,人名,一般",
    ".*地名.*|[国県郡区市町村駅]": "名詞,固有名詞,地名,一般",
    ".*固有.*|組織|社名|建築物|物品": "名詞,固有名詞,一般",
    "サ変形動.*|名サ形動": "名詞,普通名詞,サ変形状詞可能",
    "名詞[サザ]変|[サザ]変名詞": "名詞,普通名詞,サ変可能",
    "名詞形動|形動名詞": "名詞,普通名詞,形状詞可能",
    "形容動詞.*|形動タリ": "形状詞,一般",
    "数|数詞|数量": NUMERAL_POS,
    "記号|顔文字|顔|句読点": "補助記号,一般",
    "副詞的名詞": "名詞,普通名詞,副詞可能",
    ".*副詞.*": "副詞",
    ".*連体詞": "連体詞",
    "接続詞": "接続詞",
    "感動詞|独立語|慣用句": "感動詞,一般",
    "終助詞": "助詞,終助詞",
}

_FINAL, _ATTRIBUTIVE, _CONTINUATIVE = "終止形-一般", "連体形-一般", "連用形-一般"
_NEGATIVE, _CONDITIONAL, _IMPERATIVE, _VOLITIONAL = (
    "未然形-一般",
    "仮定形-一般",
    "命令形",
    "意志推量形",
)
# A five-step verb's endings, and the one that it takes before て and た.
_ROWS = {
    "カ": ("かきくけこ", "い"), "ガ": ("がぎぐげご", "い"), "サ": ("さしすせそ", ""),
    "タ": ("たちつてと", "っ"), "ナ": ("なにぬねの", "ん"), "バ": ("ばびぶべぼ", "ん"),
    "マ": ("まみむめも", "ん"), "ラ": ("らりるれろ", "っ"), "ワ": ("わいうえお", "っ"),
    "ハ": ("はひふへほ", ""),
}  # fmt: skip
_EUPHONY = {
    "い": "連用形-イ音便", "っ": "連用形-促音便", "ん": "連用形-撥音便", "う": "連用形-ウ音便",
}  # fmt: skip
_NAMED_EUPHONY = {"促音便": "っ", "う音便": "う", "ウ音便": "う"}
"""Labels name it for the verbs that differ from their row: 行った, 問うた."""
_FIVE_STEP = re.compile(f"([{''.join(_ROWS)}])行(?:[四五]段|$|(.*音便))")
# The class in Sudachi's terms, and the arguments of `_verb_forms`.
_IRREGULAR = {
    "サ変": ("サ行変格", "する し し すれ しろ しよう"),
    "ザ変": ("サ行変格", "ずる じ じ ずれ じろ じよう"),
    "カ変": ("カ行変格", "くる こ き くれ こい こよう"),
    "ラ変": ("文語ラ行変格", "り ら り れ れ ろう"),
}
_FURTHER_FORMS = {
    "サ変": [("さ", "未然形-サ")],
    "ラ変": [("る", _ATTRIBUTIVE), ("っ", _EUPHONY["っ"])],
}
_KANJI_AND_RU = re.compile(f"[{KANJI}]る$")

Endings = list[tuple[str, str]]


@lru_cache(maxsize=256)
def sudachi_pos(label: str) -> str:
    """An unknown label is a noun, as in Mozc. Sudachi's own, with its commas, stands as it is."""
    if "," in label:
        return label
    found = (pos for names, pos in _POS_OF_LABELS.items() if re.fullmatch(names, _normal(label)))
    return next(found, NOUN_POS)


def may_replace(pos: str, rival_pos: str, rival: str, is_after_te: bool) -> bool:
    """Whether a word of this part of speech can stand wherever a homophone does."""
    for bound in ("接頭辞", "接尾辞", "助詞,終助詞"):
        if pos.startswith(bound):
            return rival_pos.startswith(bound) or ("助数詞" in pos and "助数詞" in rival_pos)
    if rival_pos.startswith(("助", "接頭辞")) or "助動詞語幹" in rival_pos:
        return False
    if "非自立可能" in rival_pos and (
        is_after_te or "サ行変格" in rival_pos or rival.startswith(("でき", "出来", "な"))
    ):
        return False
    return bool(_form(rival_pos)) if is_inflected(pos) else not is_inflected(rival_pos)


def is_inflected(pos: str) -> bool:
    """Whether it is a verb or adjective in another form than a dictionary lists."""
    return _form(pos) not in ("", _FINAL, _ATTRIBUTIVE)


def _form(pos: str) -> str:
    """Such as 連用形-一般. Empty for all but verbs and adjectives."""
    return pos.rpartition(",")[2] if pos.startswith(INFLECTING) else ""


def conjugate(entry: DictionaryEntry) -> list[DictionaryEntry]:
    """All forms of a verb or adjective that is given as its dictionary form or as its stem."""
    endings = endings_of(entry.pos)
    if not endings:
        return [entry]
    reading, surface, final = entry.reading, entry.surface, endings[0][0]
    in_kanji = 0  # the kana of each ending that the last kanji stands for: 来 is く, こ and き
    if reading.endswith(final) and surface.endswith(final) and final not in (reading, surface):
        reading, surface = reading.removesuffix(final), surface.removesuffix(final)
    elif len(final) > 1 and reading.endswith(final) and _KANJI_AND_RU.search(surface):
        reading, surface, in_kanji = reading.removesuffix(final), surface[:-1], 1
    return [
        DictionaryEntry(reading + ending, surface + ending[in_kanji:], pos, entry.role)
        for ending, pos in endings
    ]


@lru_cache(maxsize=256)
def endings_of(label: str) -> Endings:
    """Each ending with its part of speech, the dictionary form first. Empty for other words."""
    name = "" if "," in label else _normal(label)
    if row := _FIVE_STEP.search(name):
        steps, euphonic = _ROWS[row[1]]
        euphonic = _NAMED_EUPHONY.get(row[2], euphonic)
        a, i, u, e, o = list(steps)
        kind = f"動詞,一般,五段-{row[1].replace('ワ', 'ワア')}行"
        forms = _verb_forms(u, a, i, e, e, o + "う")
        forms += [(euphonic, _EUPHONY[euphonic])] if euphonic else []
    elif "一段" in name:
        kind, forms = "動詞,一般,下一段-ラ行", _verb_forms("る", "", "", "れ", "ろ", "よう")
    elif "動詞" in name and (verb := name.replace("動詞", "")) in _IRREGULAR:
        conjugation, endings = _IRREGULAR[verb]
        kind = f"動詞,一般,{conjugation}"
        forms = _verb_forms(*endings.split()) + _FURTHER_FORMS.get(verb, [])
    elif name.startswith("形容詞"):
        kind = "形容詞,一般,形容詞"
        forms = [("い", _FINAL), ("い", _ATTRIBUTIVE), ("く", _CONTINUATIVE), ("", "語幹-一般")]
        forms += [("かっ", _EUPHONY["っ"]), ("けれ", _CONDITIONAL), ("かろう", _VOLITIONAL)]
    else:
        return []
    return [(ending, f"{kind},{form}") for ending, form in forms]


def _verb_forms(final: str, *others: str) -> Endings:
    names = (_NEGATIVE, _CONTINUATIVE, _CONDITIONAL, _IMPERATIVE, _VOLITIONAL)
    return [(final, _FINAL), (final, _ATTRIBUTIVE), *zip(others, names, strict=True)]


def _normal(label: str) -> str:
    """MS-IME writes さ変名詞 and か行五段."""
    return re.sub(".(?=[行変])", lambda kana: to_katakana(kana[0]), normalize(label))
