"""Measures the new and the current model on the same text, and gives the gate's verdict."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import groupby, islice
from statistics import fmean
from typing import Any

import numpy as np

from kanaforge import Converter, RerankingWeights
from kanaforge.accuracy.cases import Case, parse_cases
from kanaforge.accuracy.changes import Conversions, changed_conversions
from kanaforge.accuracy.metrics import Score, comparable, score
from kanaforge.index.migration import migrate_weights
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate import checks
from kanaforge_pipeline.release.gate.checks import Finding, Verdict
from kanaforge_pipeline.release.gate.common_text import (
    CommonText,
    draw_common_text,
    split_words,
    times_counted,
    unknown_bigrams,
)
from kanaforge_pipeline.release.gate.models import DAMAGE, THREADS, JudgedModel
from kanaforge_pipeline.release.publication import Publication
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_pipeline.storage.stored_model import StoredModel, read_manifest
from kanaforge_pipeline.tokens.readings import as_case, read_aloud
from kanaforge_schemas import layout
from kanaforge_schemas.manifest import Manifest
from kanaforge_schemas.tables import SENTENCES

LISTED_CHANGES = 10
"""Of each outcome, for the report page."""
MAX_CONVERTED_CHARACTERS = 500

_log = logging.getLogger(__name__)


def judge(
    job: Job,
    written: Sequence[WrittenFile],
    weights: Mapping[str, float],
    accounting: Mapping[str, Any],
) -> Verdict:
    """Compare the model in `job.folder`, which needs no manifest yet, with the current one."""
    converter = Converter.from_index(files.kept_copy(files.join(job.folder, layout.INDEX)))
    converter.weights = RerankingWeights.from_dict(weights)
    if job.replaces is None:
        for path in job.settings.must:
            cases = _cases(path)
            _warn_of_wrong(path, _scores(cases, _convert(converter, cases)))
        return Verdict()
    checksums = {file.path: file.checksum for file in written}
    model = JudgedModel(job.folder, checksums, job.settings.tokenizer, job.settings.order)
    return _Comparer(job, model, converter).verdict(_sizes(accounting))


def judge_again(job: Job) -> Verdict:
    """Like `judge`, for a finished model."""
    manifest = read_manifest(job.folder)
    written = [WrittenFile(path, f["bytes"], f["checksum"]) for path, f in manifest.files.items()]
    return judge(job, written, migrate_weights(manifest.weights), manifest.accounting)


class _Comparer:
    """Runs every check that the state of the current model allows."""

    def __init__(self, job: Job, new: JudgedModel, converter: Converter) -> None:
        self._job, self._settings, self._margins = job, job.settings, job.settings.gate
        self._new, self._new_converter = new, converter
        self._old_converter: Converter | None = None
        self._findings: list[Finding] = []
        self._damage: list[str] = []
        self._converted: list[Case] = []
        self._old_surfaces: list[str] = []
        self._new_surfaces: list[str] = []

    def verdict(self, sizes: Mapping[str, int]) -> Verdict:
        current, manifest = self._open_current()
        self._check_test_sets(manifest.dev if manifest else {})
        current, text = self._draw_text(current, list(sizes))
        if text:
            self._check_text(current, text)
        if self._damage:
            self._allow_for_damage(current, text)
        if manifest:
            self._findings += checks.source_sizes(_sizes(manifest.accounting), sizes, self._margins)
        return Verdict(
            self._job.replaces,
            self._findings,
            self._changed_conversions(),
            len(text.sentences) if text else 0,
            sorted(text.counted_sources) if text else (),
            self._damage,
        )

    def _open_current(self) -> tuple[JudgedModel, Manifest | None]:
        folder = files.join(self._settings.output, layout.VERSIONS, str(self._job.replaces))
        with self._noting_damage():
            stored = StoredModel(folder)
            if publication := Publication.read(folder):
                publication.check_manifest(folder)
            manifest = stored.manifest
            current = JudgedModel(folder, stored.checksums, manifest.tokenizer, manifest.order)
            with self._noting_damage():
                self._old_converter = current.converter()
            return current, manifest
        # Without its manifest, a model's tables can still be read.
        present = dict.fromkeys(files.list_files(folder))
        return replace(self._new, folder=folder, checksums=present), None

    def _draw_text(
        self, current: JudgedModel, sources: Sequence[str]
    ) -> tuple[JudgedModel, CommonText | None]:
        with self._noting_damage():
            return current, draw_common_text(current, sources)
        with suppress(*DAMAGE):
            rest = current.without_damaged_files(SENTENCES)
            return rest, draw_common_text(rest, sources)
        return current, None

    def _changed_conversions(self) -> Conversions:
        conversions = changed_conversions(self._converted, self._old_surfaces, self._new_surfaces)
        by_outcome = groupby(conversions.changes, lambda change: change.outcome)
        listed = [each for _, own in by_outcome for each in islice(own, LISTED_CHANGES)]
        return replace(conversions, changes=listed)

    def _check_test_sets(self, recorded: Mapping[str, Any]) -> None:
        """Both models convert today's files, so that an edited file is no change in score."""
        for path in self._settings.must:
            before, after = self._convert_with_both(cases := _cases(path))
            _warn_of_wrong(path, scores := _scores(cases, after))
            old_scores = _scores(cases, before) if before else None
            self._findings.append(checks.must_cases(path, old_scores, scores))
        for path in self._settings.dev:
            before, after = self._convert_with_both(cases := _cases(path))
            # A model that cannot convert has at least recorded its score when it was built.
            record = recorded.get(path) or recorded.get(path.rpartition("/")[2]) or {}
            if (old := _exact_match(cases, before) if before else record.get("exact")) is not None:
                new = _exact_match(cases, after)
                self._findings.append(checks.exact_match(path, old, new, self._margins))

    def _check_text(self, current: JudgedModel, text: CommonText) -> None:
        old_times, new_times = (
            times_counted(each, text.sentences) for each in (current, self._new)
        )
        if self._old_converter and current.tokenizer == "sudachi":
            # A model converts what it has counted far better. Such sentences serve only where
            # others are lacking, and never if the current model alone has counted them.
            chosen = (old_times == 0) & (new_times == 0)
            if chosen.sum() < checks.MIN_SENTENCES:
                chosen = (old_times == 0) | (new_times > 0)
            self._check_conversions(
                [(text.sources[i], text.sentences[i]) for i in np.flatnonzero(chosen)]
            )
        tokenizers = {current.tokenizer, self._new.tokenizer}
        words = {tokenizer: split_words(text.sentences, tokenizer) for tokenizer in tokenizers}
        for order in range(min(2, current.order, self._new.order), 0, -1):
            after = unknown_bigrams(self._new, words[self._new.tokenizer], new_times, order)
            with self._noting_damage():
                before = unknown_bigrams(current, words[current.tokenizer], old_times, order)
                self._findings += checks.unknown_bigrams(
                    text.sources, before, after, text.counted_sources, self._margins, order
                )
                return

    def _check_conversions(self, sentences: Sequence[tuple[str, str]]) -> None:
        source_of = {text: source for source, text in sentences}
        short = [text for text in source_of if len(text) <= MAX_CONVERTED_CHARACTERS]
        cases = [case for case in map(as_case, read_aloud(short)) if case.answers[0] in source_of]
        before, after = (
            [(each.word_errors or 0, each.length) for each in _scores(cases, surfaces or ())]
            for surfaces in self._convert_with_both(cases)
        )
        sources = [source_of[case.answers[0]] for case in cases]
        self._findings += checks.word_errors(sources, before, after, self._margins)

    def _allow_for_damage(self, current: JudgedModel, text: CommonText | None) -> None:
        publication = Publication.read(current.folder)
        is_too_small = text and len(text.sentences) < checks.MIN_SENTENCES
        if publication and publication.fingerprint == self._job.fingerprint:
            # The same inputs give the same model, so this build only repairs the current one.
            self._findings = [replace(each, objection=None) for each in self._findings]
        elif not self._findings and current.checksums and not is_too_small:
            objection = f"it cannot be compared with the current model, as {self._damage[0]}"
            self._findings.append(Finding("comparison", None, None, objection, "damage"))

    def _convert_with_both(self, cases: Sequence[Case]) -> tuple[list[str] | None, list[str]]:
        after = _convert(self._new_converter, cases)
        if self._old_converter is None:
            return None, after
        before = _convert(self._old_converter, cases)
        self._converted += cases
        self._old_surfaces += before
        self._new_surfaces += after
        return before, after

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            cause = f"{error.filename} is missing" if isinstance(error, OSError) else str(error)
            _log.warning("the gate cannot use a part of the current model: %s", cause)
            self._damage.append(cause)


def _cases(path: str) -> list[Case]:
    return parse_cases(files.read_bytes(path), path)


def _convert(converter: Converter, cases: Sequence[Case]) -> list[str]:
    alone = [case.reading for case in cases if not case.context]
    surfaces = iter(converter.convert_many(alone, threads=THREADS))
    return [
        converter.convert(case.reading, context=case.context) if case.context else next(surfaces)
        for case in cases
    ]


def _scores(cases: Sequence[Case], surfaces: Sequence[str]) -> list[Score]:
    return [score(case, [surface]) for case, surface in zip(cases, surfaces, strict=True)]


def _exact_match(cases: Sequence[Case], surfaces: Sequence[str]) -> float:
    """Much quicker than `_scores`, which also counts word errors."""
    pairs = zip(cases, surfaces, strict=True)
    return fmean(comparable(surface) in map(comparable, case.answers) for case, surface in pairs)


def _warn_of_wrong(path: str, scores: Sequence[Score]) -> None:
    if wrong := sum(not each.right for each in scores):
        _log.warning("the new model gets %d of the must cases in %s wrong", wrong, path)


def _sizes(accounting: Mapping[str, Any]) -> dict[str, int]:
    return {name: account["sentences"]["kept"] for name, account in accounting.items()}
