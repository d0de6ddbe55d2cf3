"""Converts kana to kanji with a model."""

import gc
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property, partial
from operator import index as as_integer
from pathlib import Path

from kanaforge.completion.completer import Completer
from kanaforge.conversion import commits
from kanaforge.conversion.answers import as_paths, best_segments
from kanaforge.conversion.batches import map_chunks, usable_cores
from kanaforge.conversion.engine import Engine
from kanaforge.conversion.long_text import LONG_TEXT, MAX_PIECE, best_combinations, split_request
from kanaforge.conversion.symbol_paths import with_symbols
from kanaforge.decoder.query import SearchLimits
from kanaforge.extras.extras import Clock, Extras
from kanaforge.index.file import open_index
from kanaforge.index.format import Index
from kanaforge.input.request import Request, Span, make_request
from kanaforge.input.scanning import is_plain
from kanaforge.model.loading import load_index, read_weights, reload_index
from kanaforge.paths import Candidate, KBestPath, Segment
from kanaforge.presets import DEFAULT_K, DEFAULT_SEARCH, FAST_SEARCH
from kanaforge.reconversion.reader import Reader
from kanaforge.user_words.dictionaries.entry import (
    MAX_WORD_CHARACTERS,
    DictionaryEntry,
    Role,
    normal_reading,
    role_of,
)
from kanaforge.user_words.learning.history import CommitHistory, Receipt
from kanaforge.user_words.prices import is_personal
from kanaforge.weights import RerankingWeights
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.layout import find_version
from kanaforge_schemas.manifest import Manifest

MAX_K = 1000
MAX_COMPLETIONS = 100
MAX_PATH_CHARACTERS = 10_000_000
"""For k × the reading's length."""

# Of a batch. A smaller chunk takes about as long as starting a thread does.
_MIN_CHUNK_CHARACTERS = 300
_MAX_CHUNK_CHARACTERS = 10_000

File = str | os.PathLike[str]


class Converter:
    """A loaded model. Threads may share it, and it pickles as its path and what was added to it."""

    def __init__(self, engine: Engine, weights: RerankingWeights) -> None:
        """Use `load`."""
        self.weights = weights
        """What `weights=None` stands for: at first, the weights that were fitted into the model."""
        self._engine = engine

    @classmethod
    def load(
        cls,
        path: File,
        user_dictionaries: File | Iterable[File] = (),
        fast: bool = False,
        *,
        history: File | None = None,
        clock: Clock = datetime.now,
    ) -> Converter:
        """Open a build's output folder, one version in it, or an export.

        `fast` searches less widely, and `convert` reranks at most three paths. `history` is the
        file that keeps what is learnt; without one, nothing is written. `clock` gives the time
        for dates among the candidates.
        """
        folder = find_version(path)
        manifest = Manifest.read(folder)
        weights = read_weights(folder, manifest)
        search = FAST_SEARCH if fast else DEFAULT_SEARCH
        reopen: Callable[[], Index] = partial(reload_index, folder, manifest.version)
        file = None if history is None else Path(history).expanduser().absolute()
        index, learnt = load_index(folder, manifest), CommitHistory(file, Extras(clock))
        converter = cls(Engine(index, search, reopen, history=learnt), weights)
        if isinstance(user_dictionaries, str | os.PathLike):
            user_dictionaries = [user_dictionaries]
        for dictionary in user_dictionaries:
            converter.add_dictionary(dictionary)
        return converter

    @classmethod
    def from_index(cls, path: File, search: SearchLimits = DEFAULT_SEARCH) -> Converter:
        """For the build, which has just written this index. The file is not checked."""
        return cls(Engine(open_index(path), search, partial(open_index, path)), RerankingWeights())

    @property
    def clock(self) -> Clock:
        """Gives the time for the dates among the candidates."""
        return self._engine.extras.clock

    @clock.setter
    def clock(self, clock: Clock) -> None:
        self._engine.extras.clock = clock

    def convert(
        self,
        reading: str,
        weights: RerankingWeights | None = None,
        context: str = "",
        *,
        boundaries: Iterable[int] | None = None,
        spans: Iterable[Span] | None = None,
        fixed: Mapping[Span, str] | None = None,
    ) -> str:
        """The best way to write a reading: the surface that `k_best` puts first.

        `context` is the text already written to its left. A segment ends at each of `boundaries`.
        Each `(start, end)` of `spans` is exactly one segment, and so is each key of `fixed`, whose
        value is written for it. Positions count the characters of `reading`.
        """
        vector = (weights or self.weights).vector
        is_free = boundaries is None and spans is None and fixed is None and not context
        if is_free and is_plain(reading, LONG_TEXT):
            return self._engine.plain_surface(reading, vector)
        request = make_request(reading, context, boundaries, spans, fixed)
        pieces = split_request(request, self._engine)
        return "".join([self._engine.best_surface(piece, vector) for piece in pieces])

    def k_best(
        self,
        reading: str,
        k: int = DEFAULT_K,
        weights: RerankingWeights | None = None,
        context: str = "",
        *,
        boundaries: Iterable[int] | None = None,
        spans: Iterable[Span] | None = None,
        fixed: Mapping[Span, str] | None = None,
    ) -> list[KBestPath]:
        """Up to k paths with distinct surfaces, by `rerank_cost`. See `convert` for the rest."""
        request = make_request(reading, context, boundaries, spans, fixed)
        most = min(MAX_K, MAX_PATH_CHARACTERS // max(len(reading), 1))
        if not 1 <= (k := as_integer(k)) <= most:
            raise InputError(f"k must be from 1 to {most:,} for this reading, not {k:,}")
        search, vector = _search_for(k, self._engine.search), (weights or self.weights).vector

        def find_paths(piece: Request) -> list[KBestPath]:
            found = self._engine.paths(piece, search, vector)
            return as_paths(found, self._engine, piece, vector)

        first, *others = split_request(request, self._engine)
        if others:
            return best_combinations([first, *others], k, find_paths)
        suppressed = self._engine.user_words.suppressed(reading)
        return with_symbols(find_paths(first)[:k], k, first, suppressed, find_paths)

    def segments(
        self,
        reading: str,
        weights: RerankingWeights | None = None,
        context: str = "",
        *,
        boundaries: Iterable[int] | None = None,
        spans: Iterable[Span] | None = None,
        fixed: Mapping[Span, str] | None = None,
    ) -> list[Segment]:
        """The segments of the path that `k_best` puts first, sooner. See `convert` for the rest."""
        vector = (weights or self.weights).vector
        request = make_request(reading, context, boundaries, spans, fixed)
        pieces = split_request(request, self._engine)
        return [each for piece in pieces for each in best_segments(self._engine, piece, vector)]

    def explain(
        self, reading: str, surface: str, weights: RerankingWeights | None = None, context: str = ""
    ) -> KBestPath | None:
        """The best path that writes exactly `surface`, however poor. None if no words do."""
        request = make_request(reading, context)
        if len(reading) > MAX_PIECE:
            raise InputError(f"a reading to explain may have {MAX_PIECE:,} characters")
        vector = (weights or self.weights).vector
        found = self._engine.explain(request, surface, vector)
        return next(iter(as_paths(found, self._engine, request, vector)), None)

    def convert_many(
        self,
        readings: Iterable[str],
        weights: RerankingWeights | None = None,
        context: str = "",
        *,
        threads: int | None = None,
    ) -> list[str]:
        """`convert` for each reading, in order, on all usable cores or on so many threads."""
        if isinstance(readings, str):
            raise TypeError("convert_many takes many readings; for one, call convert")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}")

        def convert_chunk(chunk: Sequence[str]) -> list[str]:
            plain = [each for each in chunk if is_plain(each, LONG_TEXT) and not context]
            vector = (weights or self.weights).vector
            done = dict(zip(plain, self._engine.plain_surfaces(plain, vector), strict=True))
            return [done.get(each) or self.convert(each, weights, context) for each in chunk]

        batch = list(readings)
        characters = sum(map(len, batch))
        if characters <= _MIN_CHUNK_CHARACTERS:
            return convert_chunk(batch)
        threads = threads or usable_cores()
        share = min(max(characters // (16 * threads), _MIN_CHUNK_CHARACTERS), _MAX_CHUNK_CHARACTERS)
        size = math.ceil(len(batch) * share / characters)
        return [each for chunk in map_chunks(convert_chunk, batch, size, threads) for each in chunk]

    def complete(self, reading: str, k: int = 5, context: str = "") -> list[Candidate]:
        """Up to k words and phrases that go on from a half-typed reading, or from the context."""
        request = make_request(reading, context)
        if len(reading) > MAX_PIECE:
            raise InputError(f"a reading to complete may have {MAX_PIECE:,} characters")
        if not 1 <= (k := as_integer(k)) <= MAX_COMPLETIONS:
            raise InputError(f"k must be from 1 to {MAX_COMPLETIONS} for completions, not {k:,}")
        return self._completer.complete(request, k)

    def reading_of(self, text: str) -> str:
        """The hiragana to type for a written text. What is not Japanese stays as it is."""
        return self._reader.read(make_request(text).reading)

    @cached_property
    def _completer(self) -> Completer:
        return Completer(self._engine)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._engine)

    def __reduce__(self) -> tuple[type[Converter], tuple[Engine, RerankingWeights]]:
        return type(self), (self._engine, self.weights)

    def learn(self, segments: Iterable[tuple[str, str]], context: str = "") -> Receipt:
        """Remember a commit: each segment's reading and surface, after the text `context`."""
        return commits.learn(self._engine, segments, context, self.weights.vector)

    def unlearn(self, receipt: Receipt) -> None:
        """Take back the one commit for which `learn` gave this receipt."""
        self._engine.history.undo(receipt)
        self._engine.personalizer.preferences.note_changes([key[0] for key in receipt.phrases])

    def forget(self, reading: str | None = None, surface: str | None = None) -> None:
        """Erase what was learnt for a reading, of a surface, or of both. With neither, all."""
        for name, text in (("reading", reading), ("surface", surface)):
            if text is not None and not (isinstance(text, str) and text):
                raise InputError(f"the {name} to forget must be a str that is not empty, or None")
        try:
            self._engine.history.forget(reading and commits.as_decoded(reading), surface)
        finally:
            self._engine.personalizer.reset()

    def add_dictionary(self, path: File) -> None:
        """Add the words of an SKK dictionary, or of an input method's export."""
        from kanaforge.user_words.dictionaries.reader import read_dictionary

        # The collector would walk the new entries again and again, which takes longer than reading.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            entries = read_dictionary(path)
            self._engine.user_words.add_all(entries, is_personal(entries, self._engine.model_words))
        finally:
            if was_collecting:
                gc.enable()

    def add_word(
        self, reading: str, surface: str, pos: str = "", *, candidate_only: bool = False
    ) -> None:
        """From now on, write `surface` where `reading` stands as a word.

        `pos` is one of Mozc's labels, such as 人名 or 動詞カ行五段; by default the word is a noun.
        With `candidate_only`, it is listed among the candidates and changes no conversion.
        """
        entry = _entry(reading, surface, pos)
        self._engine.user_words.put_first(
            entry._replace(role=Role.CANDIDATE) if candidate_only else entry
        )

    def suppress_word(self, reading: str, surface: str) -> None:
        """From now on, never write `surface` for `reading`."""
        self._engine.user_words.put_first(_entry(reading, surface)._replace(role=Role.SUPPRESSED))

    def remove_word(self, reading: str, surface: str, pos: str = "") -> None:
        """Undo `add_word` or `suppress_word`, or drop an entry that a dictionary brought."""
        self._engine.user_words.remove(_entry(reading, surface, pos))


def _search_for(k: int, preset: SearchLimits) -> SearchLimits:
    """Fewer paths are the first of the preset's. More need a wider search to be found."""
    if k <= preset.k:
        return preset
    wider = 2 * math.log(k / preset.k)
    return SearchLimits(k, max(k, preset.beam), preset.margin + wider, preset.slack + wider)


def _entry(reading: str, surface: str, pos: str = "") -> DictionaryEntry:
    for name, text in (("reading", reading), ("surface", surface)):
        if not isinstance(text, str) or not 0 < len(text) <= MAX_WORD_CHARACTERS:
            raise InputError(
                f"a word's {name} must be a str of 1 to {MAX_WORD_CHARACTERS} characters"
            )
    try:
        return DictionaryEntry(str(normal_reading(reading)), str(surface), pos, role_of(pos))
    except ValueError as error:
        raise InputError(str(error)) from error
