"""Joins what the history, the user's words and the model have to offer for a half-typed reading."""

import math
from collections.abc import Iterable
from itertools import islice

from kanaforge.completion.next_words import NextWords
from kanaforge.completion.phrases import PhraseSearch
from kanaforge.completion.set_phrases import set_phrases
from kanaforge.conversion.engine import Engine
from kanaforge.conversion.spellings import hiragana_of
from kanaforge.input.request import Request
from kanaforge.paths import Candidate

_CONTEXT = 12
"""Characters. Only the n-grams read the context here, and they look back three words."""
_SENTENCE_ENDS = tuple("。.!?！？\n")


class Completer:
    """Threads may share it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._next_words = NextWords(engine.index)
        self._idle: list[PhraseSearch] = []

    def complete(self, request: Request, k: int) -> list[Candidate]:
        typed = hiragana_of(request.reading)
        phrases = self._phrases(request, typed, k)
        formulas = set_phrases(typed, phrases[0] if phrases else None)
        phrases[1:1] = islice(filter(self._is_allowed, formulas), k // 2)
        personal = self._personal(typed, request.context, k)
        # One kana fits much of what a user has ever written, so it earns only one of the places.
        places = min(len(typed) or 2, k // 2 + 1)
        return _distinct([*personal[:places], *phrases, *personal[places:]])[:k]

    def _personal(self, typed: str, context: str, k: int) -> list[Candidate]:
        history, user_words = self._engine.history, self._engine.user_words
        learnt = history.starting_with(typed, k + 1) if typed else history.following(context, k)
        found = [
            Candidate(surface, reading, "learnt", math.log1p(1 / max(strength, 1e-9)))
            for reading, surface, strength in learnt
            if reading != typed
        ]
        found = list(filter(self._is_allowed, found))
        if typed and user_words.version:
            # Also a word that is typed in full: a suggest-only entry has no other way to appear.
            words = user_words.starting_with(typed, k)
            found += [
                Candidate(surface, reading, "user", math.log(2)) for reading, surface in words
            ]
        return _distinct(sorted(found, key=lambda each: each.cost))

    def _is_allowed(self, phrase: Candidate) -> bool:
        """For a phrase whose words are not known: whether it has no suppressed word in it."""
        if not self._engine.user_words.version:
            return True
        banned = self._engine.personalizer.banned(phrase.reading, 0, len(phrase.reading))
        return not any(surface in phrase.surface for _, _, surface in banned)

    def _phrases(self, request: Request, typed: str, k: int) -> list[Candidate]:
        if request.context:
            is_first = request.context.endswith(_SENTENCE_ENDS)
            request = request._replace(context="" if is_first else request.context[-_CONTEXT:])
        try:
            search = self._idle.pop()
        except IndexError:
            search = PhraseSearch(self._engine.index, self._next_words)
        found = search.search(self._engine.query(request), k)
        self._idle.append(search)
        user_words = self._engine.user_words
        if user_words.version:
            found = [
                each
                for each in found
                if not any(word in user_words.suppressed(reading) for reading, word in each.words)
            ]
        return [Candidate(each.surface, typed + each.added, "word", each.cost) for each in found]


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    first: dict[str, Candidate] = {}
    for candidate in candidates:
        first.setdefault(candidate.surface, candidate)
    return list(first.values())
