"""One text field's input, from keys to committed text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kanaforge.conversion.commits import is_learnable
from kanaforge.converter import MAX_COMPLETIONS, Converter
from kanaforge.input.request import CONTEXT_CHARACTERS, Span
from kanaforge.paths import Candidate, Segment
from kanaforge.session.composition import Composition
from kanaforge.session.romaji import ROMAJI, Romaji, Rule
from kanaforge.user_words.learning.history import Receipt

_COMPLETED_KANA = 10
"""Completion looks again at the last segments, up to so many kana. Earlier ones stay as shown."""
_LONGEST_REST = 100
"""A longer segment is pasted text, which nobody wants completed."""

_USUAL_ROMAJI = Romaji(ROMAJI)


class _Commit(NamedTuple):
    text: str
    composition: Composition
    context: str
    receipt: Receipt | None


class Session:
    """Conversion is live, and is worked out when it is looked at. For one thread at a time."""

    def __init__(
        self,
        converter: Converter,
        romaji: Mapping[str, Rule] = ROMAJI,
        context: str = "",
        learn: bool = True,
    ) -> None:
        self.context = context
        """The text left of the composition. Commits add to it; set it when the caret jumps."""
        self._converter = converter
        self._romaji = _USUAL_ROMAJI if romaji is ROMAJI else Romaji(romaji)
        self._learns = learn
        self._last_commit: _Commit | None = None
        self._composition = self._convertible = Composition()
        """The second is what is converted: the first, with a pending `n` as ん."""
        self._converted: tuple[object, list[Segment]] = (None, [])
        """What the converter was last asked, and its answer."""
        self._focus: int | None = None
        self._menu: Sequence[Candidate] | None = None
        self._choice = 0

    # Typing

    @property
    def reading(self) -> str:
        """What has been typed, with the pending keys in their place: きょうh."""
        typed = self._composition
        return typed.kana[: typed.cursor] + typed.pending + typed.kana[typed.cursor :]

    @property
    def pending(self) -> str:
        """The keys just left of the cursor that are no kana yet."""
        return self._composition.pending

    @property
    def cursor(self) -> int:
        """A position in `reading`."""
        return self._composition.cursor + len(self.pending)

    def type(self, keys: str) -> None:
        """Insert romaji, kana or any other characters at the cursor."""
        typed = self._composition
        for key in keys:
            typed = typed.typed(key, self._romaji)
        self._edit(typed)

    def backspace(self) -> None:
        typed = self._composition
        if typed.pending:
            self._edit(replace(typed, pending=typed.pending[:-1]))
        elif typed.cursor:
            self._edit(typed.replaced(typed.cursor - 1, typed.cursor, ""))

    def delete(self) -> None:
        """Remove the character right of the cursor."""
        typed = self._composition
        if typed.cursor < len(typed.kana):
            self._edit(typed.replaced(typed.cursor, typed.cursor + 1, "", typed.pending))

    def move_cursor(self, by: int) -> None:
        """It stops at either end."""
        typed = self._composition.settled(self._romaji)
        self._edit(replace(typed, cursor=_clamp(typed.cursor + by, 0, len(typed.kana))))

    def cancel(self) -> None:
        """Drop all that is not committed."""
        self._edit(Composition())

    def reconvert(self, text: str) -> None:
        """Start over with the reading of a written text, which the caller takes off the screen."""
        self._edit(Composition().replaced(0, 0, self._converter.reading_of(text)))

    # Converting

    @property
    def segments(self) -> list[Segment]:
        """The live conversion. A pending `n` counts as ん; other pending keys are left out."""
        typed = self._convertible
        gap = [typed.cursor] if typed.pending and typed.cursor < len(typed.kana) else None
        asked = (typed.kana, gap, typed.decided, self.context)
        if asked != self._converted[0]:
            fixed = {span: surface for span, surface in typed.decided.items() if surface}
            segments = self._converter.segments(
                typed.kana,
                context=self.context,
                boundaries=gap,
                spans=typed.decided or None,
                fixed=fixed or None,
            )
            self._converted = asked, list(segments)
        return self._converted[1]

    @property
    def surface(self) -> str:
        """What `commit` would give now."""
        return "".join(surface for _, surface in self._pieces())

    @property
    def focus(self) -> int:
        """The number of the segment to choose for; after an edit, the one left of the cursor."""
        last = max(len(self.segments) - 1, 0)
        if self._focus is not None:
            return min(self._focus, last)
        return min(sum(each.end < self._convertible.cursor for each in self.segments), last)

    @property
    def candidates(self) -> Sequence[Candidate]:
        """Of the focused segment. They keep their order while `choose` goes through them."""
        if self._menu is not None:
            return self._menu
        return self.segments[self.focus].details if self.segments else []

    @property
    def choice(self) -> int:
        """The place in `candidates` of the one that is shown."""
        return self._choice

    def move_focus(self, by: int) -> None:
        """It stops at either end."""
        self._set_focus(_clamp(self.focus + by, 0, max(len(self.segments) - 1, 0)))

    def resize(self, by: int) -> None:
        """Move the focused segment's end by so many kana, and convert what follows anew."""
        if not self.segments:
            return
        focus, segment = self.focus, self.segments[self.focus]
        typed = self._convertible
        limit = typed.cursor if typed.pending and segment.start < typed.cursor else len(typed.kana)
        end = _clamp(segment.end + by, segment.start + 1, limit)
        if end != segment.end:
            self._decide({(segment.start, end): None})
            self._set_focus(focus)

    def choose(self, place: int) -> None:
        """Show `candidates[place]`. Later segments keep their bounds, and adapt to it."""
        focus, menu = self.focus, self.candidates
        surface = menu[place].surface
        chosen, *later = ((each.start, each.end) for each in self.segments[focus:])
        decided = self._convertible.decided
        self._decide({chosen: surface} | {span: decided.get(span) for span in later})
        self._focus, self._menu = focus, menu
        self._choice = place if place >= 0 else place + len(menu)

    # Completing and committing

    def completions(self, k: int = 5) -> list[Candidate]:
        """Ways to go on, each with all of the composition in it. With nothing typed: next words."""
        typed = self._composition
        if typed.cursor < len(typed.kana):
            return []
        decided_end = max(
            (end for (_, end), surface in typed.decided.items() if surface), default=0
        )
        kept = [
            each
            for each in self.segments
            if each.end <= min(decided_end, typed.cursor)
            or (each.start < typed.cursor - _COMPLETED_KANA and each.end < typed.cursor)
        ]
        start, head = kept[-1].end if kept else 0, "".join(each.surface for each in kept)
        rest = typed.kana[start:]
        if len(rest) > _LONGEST_REST:
            return []
        spare = _clamp(MAX_COMPLETIONS - k, 0, k) if typed.pending else 0  # some will not fit
        found = self._converter.complete(rest, k + spare, self.context + head)
        if typed.pending:
            outcomes = self._romaji.outcomes(typed.pending)
            found = [each for each in found if each.reading.startswith(outcomes, len(rest))][:k]
        if not kept:
            return found
        return [
            Candidate(head + each.surface, typed.kana[:start] + each.reading, each.kind, each.cost)
            for each in found
        ]

    def commit(self, completion: Candidate | None = None) -> str:
        """Finish with what is shown, or with one of `completions`. Gives the text, now learnt."""
        pieces = self._pieces() if completion is None else self._split(completion)
        text = "".join(surface for _, surface in pieces)
        if text:
            learns = self._learns and is_learnable(pieces)
            receipt = self._converter.learn(pieces, self.context) if learns else None
            self._last_commit = _Commit(text, self._composition, self.context, receipt)
            self.context = (self.context + text)[-CONTEXT_CHARACTERS:]
            self._edit(Composition())
        return text

    def undo(self) -> str:
        """Take the last commit back, and what it taught. Gives the text for the caller to remove.

        That is empty, and nothing happens, if something is being typed or the caret has jumped.
        """
        last = self._last_commit
        if last is None or self.reading:
            return ""
        if self.context != (last.context + last.text)[-CONTEXT_CHARACTERS:]:
            return ""
        if last.receipt:
            self._converter.unlearn(last.receipt)
        self.context, self._last_commit = last.context, None
        self._edit(last.composition)
        return last.text

    def _edit(self, composition: Composition) -> None:
        self._composition = self._convertible = composition
        if self._romaji.has_rule(composition.pending):
            self._convertible = composition.settled(self._romaji)
        if not composition.kana:  # the converter may learn before the same is typed again
            self._converted = (None, [])
        self._set_focus(None)

    def _set_focus(self, focus: int | None) -> None:
        self._focus, self._menu, self._choice = focus, None, 0

    def _decide(self, decided: Mapping[Span, str | None]) -> None:
        """The segments before the focused one stay as they are shown."""
        shown = {(each.start, each.end): each.surface for each in self.segments[: self.focus]}
        self._composition = self._convertible = replace(
            self._convertible, decided={**shown, **decided}
        )

    def _pieces(self) -> list[tuple[str, str]]:
        """The reading and surface of each segment, and of pending keys."""
        typed = self._convertible
        pieces = [(each.reading, each.surface) for each in self.segments]
        if typed.pending:
            place = sum(each.end <= typed.cursor for each in self.segments)
            pieces.insert(place, (typed.pending, typed.pending))
        return pieces

    def _split(self, completion: Candidate) -> list[tuple[str, str]]:
        """A phrase is learnt by its segments, as if it had been typed."""
        reading, surface, pieces = completion.reading, completion.surface, []
        for each in self.segments[:-1]:
            if not (reading.startswith(each.reading) and surface.startswith(each.surface)):
                break
            pieces.append((each.reading, each.surface))
            reading, surface = reading[len(each.reading) :], surface[len(each.surface) :]
        if path := self._converter.explain(reading, surface):
            return pieces + [(each.reading, each.surface) for each in path.segments]
        return [*pieces, (reading, surface)]


def _clamp(value: int, lowest: int, highest: int) -> int:
    return max(lowest, min(value, highest))
