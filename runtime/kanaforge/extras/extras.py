"""Gathers a segment's extra candidates, and keeps a learnt date in step with the clock."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from kanaforge.extras import forms
from kanaforge.extras.dates import DATE_WORDS, ERAS, other_years, write_date
from kanaforge.extras.symbols import emoji_about, emoji_named, symbols_named
from kanaforge.paths import Token
from kanaforge.text.kana import to_katakana
from kanaforge.text.word_classes import NUMERAL_POS

Clock = Callable[[], datetime]

PATTERN_MARK = "\ufdd0"
"""A code point that Unicode keeps out of texts."""

_MOST_NAME_WORDS = 6
_PATTERN = re.compile(f"{PATTERN_MARK}(.+?):(.+?){PATTERN_MARK}")
_CHANGING = re.compile(r"[0-9]+|元(?=年)|.(?=曜|\))|(?<=午).")


class Extras:
    def __init__(self, clock: Clock = datetime.now) -> None:
        self.clock = clock

    def candidates(
        self, reading: str, surfaces: Sequence[str], ending: str = ""
    ) -> list[tuple[str, str]]:
        """Each one's surface and kind.

        `reading` is a segment's hiragana, `surfaces` are its candidates so far, and `ending` is
        the particles that it ends in, which stay after a date or a symbol: 1月5日は.
        """
        found = list(self._for_word(reading, surfaces))
        if ending and (stem := reading.removesuffix(ending)):
            stems = [each.removesuffix(ending) for each in surfaces if each.endswith(ending)]
            found += [(each + ending, kind) for each, kind in self._for_word(stem, stems)]
        found += [
            (each, "form") for each in forms.widths_and_cases(surfaces[0] if surfaces else "")
        ]
        found.append((forms.half_width_katakana(reading), "form"))
        return list(dict.fromkeys(found))

    def to_pattern(self, reading: str, surface: str) -> str:
        """What to learn for a choice: of a date its form, and of all else the surface itself."""
        if not _CHANGING.search(surface):
            return surface
        for length in range(min(len(reading), max(map(len, DATE_WORDS))), 0, -1):
            stem, ending = reading[:length], reading[length:]
            for form in DATE_WORDS[stem].forms if stem in DATE_WORDS else ():
                # By shape, since the clock may have moved on since the choice was shown.
                written = write_date(DATE_WORDS[stem], form, self.clock()) + ending
                if _CHANGING.sub("0", written) == _CHANGING.sub("0", surface):
                    return f"{PATTERN_MARK}{stem}:{form}{PATTERN_MARK}{ending}"
        return surface

    def from_pattern(self, text: str) -> str:
        """The text, with each pattern in it written out for the present time."""

        def written(pattern: re.Match[str]) -> str:
            stem, form = pattern.groups()
            word = DATE_WORDS.get(stem)
            return write_date(word, form, self.clock()) if word and form in word.forms else stem

        return _PATTERN.sub(written, text)

    def _for_word(self, reading: str, surfaces: Sequence[str]) -> Iterator[tuple[str, str]]:
        if word := DATE_WORDS.get(reading):
            now = self.clock()
            yield from ((write_date(word, form, now), "date") for form in word.forms)
        yield from ((year, "date") for each in surfaces for year in other_years(each))
        yield from ((symbol, "symbol") for symbol in symbols_named(reading))
        names = [reading, *surfaces]
        yield from ((emoji, "emoji") for name in names for emoji in emoji_named(name))
        # Only of the likeliest word: each rare homophone would bring its own.
        yield from ((emoji, "emoji") for name in names[:2] for emoji in emoji_about(name))
        for name in (*surfaces, to_katakana(reading)):
            yield from ((form, "form") for form in forms.enclosed(name))


def named_stretches(tokens: Sequence[Token], reading: str) -> list[tuple[int, int]]:
    """Words that have extra candidates together, and so belong in one segment."""
    stretches = [
        (era.start, year.end)
        for era, year in pairwise(tokens)
        if era.surface in ERAS and (year.pos == NUMERAL_POS or year.surface == "元年")
    ]
    if 2 < len(tokens) <= _MOST_NAME_WORDS + 1:  # the last token closes the path
        start, end = tokens[0].start, tokens[-1].end
        name, written = reading[start:end], "".join([token.surface for token in tokens])
        if name in DATE_WORDS or symbols_named(name) or emoji_named(name) or emoji_named(written):
            stretches.append((start, end))
    return stretches
