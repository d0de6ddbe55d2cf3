"""Shares a word's reading out among its kanji, by the readings that the dictionary gives them."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from kanaforge.text.kana import HIRAGANA, KANJI, KATAKANA, to_hiragana
from kanaforge_pipeline.lexicon.rows import matches

_VOICED = {
    **dict(zip("かきくけこさしすせそたてと", "がぎぐげござじずぜぞだでど", strict=True)),
    **{"ち": "ぢじ", "つ": "づず"},
    **{"は": "ばぱ", "ひ": "びぴ", "ふ": "ぶぷ", "へ": "べぺ", "ほ": "ぼぽ"},
}
_KANA = f"[{HIRAGANA}{KATAKANA}]"


class KanjiReadings:
    def __init__(self, dictionary: pa.Table) -> None:
        words = dictionary.filter(matches(dictionary["surface"], f"^[{KANJI}]{_KANA}?$"))
        words = words.group_by(["surface", "reading"], use_threads=False).aggregate([])
        self._sounds: dict[str, set[str]] = defaultdict(set)
        self._endings: dict[str, set[str]] = defaultdict(set)
        for surface, reading in zip(*words.to_pydict().values(), strict=True):
            kanji, okurigana = surface[0], surface[1:]
            # A compound may leave the okurigana out or keep it: 受付, 受け付け.
            self._endings[kanji].update(_in_compounds(reading))
            self._sounds[kanji].update(_in_compounds(reading.removesuffix(okurigana) or reading))
        for kanji, endings in self._endings.items():
            self._sounds[kanji] |= endings

    def align(self, surface: str, reading: str) -> list[str] | None:
        """Each character's part of the reading, or None if the reading is not made of theirs."""
        ways: dict[int, list[str]] = {0: []}  # by how much of the reading they cover
        for place, character in enumerate(surface):
            sounds = self._sounds_of(surface[place - 1] if character == "々" else character)
            ways = {
                end: [*way, reading[start:end]]
                for start, way in ways.items()
                for end in range(start + 1, min(start + 6, len(reading)) + 1)
                if reading[start:end] in sounds
            }
        return ways.get(len(reading))

    def fits_an_end(self, surface: str, reading: str) -> bool:
        """Whether the reading starts as the first kanji can, or ends as the last can."""
        first, last = (tuple(self._sounds_of(surface[place])) for place in (0, -1))
        return reading.startswith(first) or reading.endswith(last)

    def can_end_a_word(self, character: str, sound: str) -> bool:
        """The と of 留める cannot: it needs its okurigana."""
        return character not in self._endings or sound in self._endings[character]

    def _sounds_of(self, character: str) -> set[str]:
        return self._sounds.get(character) or {to_hiragana(character)}


def _in_compounds(sound: str) -> Iterator[str]:
    """Voiced (青空), cut off (学校), or followed by an unwritten の (井上)."""
    for first in sound[0] + _VOICED.get(sound[0], ""):
        yield (changed := first + sound[1:])
        yield changed + "の"
        if len(sound) > 1 and sound[-1] in "つくちき":
            yield changed[:-1] + "っ"
