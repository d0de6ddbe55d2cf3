"""Reads text aloud. It is a conversion with the lexicon turned round.

The decoder gets the text with its kanji hidden, and for them words whose surfaces are their
readings. So the n-grams that choose among homophones choose among homographs here.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kanaforge.conversion.engine import Engine
from kanaforge.conversion.tokens import unpack_tokens
from kanaforge.decoder.query import OwnWord, Query, SearchLimits
from kanaforge.index.format import UNITS_PER_NAT
from kanaforge.input.typed_text import compose_kana, lookup_form
from kanaforge.input.typed_words import TypedWords
from kanaforge.paths import Token
from kanaforge.reconversion.counting import FIRST_DAY, read_count, read_number
from kanaforge.text.kana import KANJI, to_hiragana
from kanaforge.text.word_classes import KANJI_NUMBER, KANJI_NUMERALS, NUMERAL_POS
from kanaforge.weights import RerankingWeights
from kanaforge_schemas.words import UNKNOWN_ID

_SEARCH = SearchLimits(k=1, beam=8, margin=12.0, slack=12.0)
_WEIGHTS = RerankingWeights().vector
_PIECE = re.compile(r"(?s).{1,1000}(?:\Z|(?<=[。、\s]))|.{1,1000}")
_KANJI = re.compile(f"[{KANJI}]")
_TWO_KANJI = re.compile(f"[{KANJI}]{{2}}")
_NUMBER = re.compile(f"[{KANJI_NUMERALS}]{{1,40}}")
_FRACTION = re.compile(f"分の[0-9{KANJI_NUMERALS}]")
_FIRST_DAY = re.compile(f"(?<=[0-9{KANJI_NUMERALS}]月)一日")
_DIGIT_COST = 2 * UNITS_PER_NAT
_USER_COST = 8 * UNITS_PER_NAT
"""That of a common word: a name that the user has added beats all but those."""
_DEAREST_CHARACTER = 25 * UNITS_PER_NAT
"""However rare a word is, it must beat leaving its characters unread."""

# A surface, a tab and a reading that the lexicon prices like the one that people expect.
_UNEXPECTED = re.compile(
    "日本.*にっぽん|私.*わたくし|言う\t.*ゆう|十.*じっ|良い\t.*いい$|^明日\tあす"
)
_SINO_JAPANESE = re.compile(".[ゃゅょ]?[んういきくちつっ]?")
"""The shape of every on reading, which a lone kanji tends to have beside another."""
_KUN_IN_COMPOUND_COST = 5 * UNITS_PER_NAT // 2
_UNEXPECTED_COST = UNITS_PER_NAT
_BEFORE_NAN = tuple("ただでてとなの")
"""何 is なん before these and before a counter, and otherwise なに."""


class Reader:
    def __init__(self, engine: Engine) -> None:
        self._engine, index = engine, engine.index
        self._personal: tuple[int, dict[str, str], set[int]] = (0, {}, set())
        """The version of the user's words, their readings by surface, and the surfaces' lengths."""
        self._noun: int = index.settings["katakana"][0]
        self._spellings = engine.queries.converted.spellings
        self._typed_words = TypedWords(index)
        self._number_word: list[int] = index.settings["class_words"][KANJI_NUMBER[0]]

    def read(self, text: str) -> str:
        composed = compose_kana(text, 0, len(text))[0]
        return to_hiragana("".join(map(self._read_piece, _PIECE.findall(composed))))

    def _read_piece(self, text: str) -> str:
        lookup = lookup_form(text)
        hidden, kanji = _KANJI.subn("\ufffd", lookup)
        if not kanji:
            return text
        words = [
            *self._lexicon_words(lookup),
            *self._user_words(lookup),
            *self._numbers(lookup),
            *self._typed_words.words(text, lookup, 0, len(text)),
        ]
        query = Query(text, hidden, words, b"\1" * len(text))
        reading, packed = self._engine.decoders.best_path(query, _SEARCH, _WEIGHTS)
        tokens = unpack_tokens(reading, packed, self._engine.class_pos, range(len(text) + 1), 0)
        return _run_together(tokens, lookup)

    def _lexicon_words(self, text: str) -> Iterator[OwnWord]:
        for start, end, reading, word_id, word_class, cost in self._spellings.words(text):
            written = text[start:end]
            if not _KANJI.search(written):
                continue
            cost = min(cost, _DEAREST_CHARACTER * len(written) + cost // 16)
            if _UNEXPECTED.search(f"{written}\t{reading}"):
                cost += _UNEXPECTED_COST
            if "づ" in reading:  # きづく wins its tie with きずく
                cost -= 1
            is_kun = len(written) == 1 and not _SINO_JAPANESE.fullmatch(reading)
            if is_kun and _TWO_KANJI.search(text, max(start - 1, 0), end + 1):
                cost += _KUN_IN_COMPOUND_COST
            yield OwnWord(start, end, reading, word_id, word_class, cost)

    def _user_words(self, text: str) -> Iterator[OwnWord]:
        store = self._engine.user_words
        version, readings, lengths = self._personal
        if version != store.version:
            version, words = store.version, reversed(store.personal_words())
            readings = {
                lookup_form(word): reading for reading, word in words if _KANJI.search(word)
            }
            lengths = set(map(len, readings))
            self._personal = version, readings, lengths
        for length in lengths:
            for start in range(len(text) - length + 1):
                if reading := readings.get(text[start : start + length]):
                    yield OwnWord(
                        start, start + length, reading, UNKNOWN_ID, self._noun, _USER_COST
                    )

    def _numbers(self, text: str) -> Iterator[OwnWord]:
        word_id, word_class, cost = self._number_word
        for run in _NUMBER.finditer(text):
            if len(run[0]) > 1:
                digits = _DIGIT_COST * len(run[0])
                yield OwnWord(*run.span(), read_number(run[0]), word_id, word_class, cost + digits)
        for day in _FIRST_DAY.finditer(text):
            yield OwnWord(*day.span(), FIRST_DAY, UNKNOWN_ID, self._noun, 0)


def _run_together(tokens: Sequence[Token], text: str) -> str:
    """Join the words' readings, with the changes that neighbours make in each other."""
    readings = [token.surface for token in tokens]
    for place, (token, following) in enumerate(pairwise(tokens)):
        written, after = text[token.start : token.end], text[following.start : following.end]
        is_counted = "助数詞" in following.pos or following.pos.startswith("接尾辞")
        if written == "何":
            is_nan = is_counted or following.pos == NUMERAL_POS or after.startswith(_BEFORE_NAN)
            readings[place] = "なん" if is_nan else "なに"
        elif token.pos != NUMERAL_POS:
            continue
        elif _NUMBER.fullmatch(written):
            readings[place] = read_number(written)
        if after == "分" and _FRACTION.match(text, following.start):
            readings[place + 1] = "ぶん"
        elif is_counted:
            readings[place : place + 2] = read_count(
                written, readings[place], after, to_hiragana(following.surface)
            )
    return "".join(readings)
