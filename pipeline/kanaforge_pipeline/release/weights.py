"""Fits the reranking weights: first to cases from the held-out text, then to the `--dev` files.

Workers decode the cases into k-best lists, which are small enough to travel as elements.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import batched
from typing import Any

import xxhash

from kanaforge.accuracy.cases import Case, parse_cases, short_names
from kanaforge.accuracy.tuning.fit import fit_weights, move_weights
from kanaforge.accuracy.tuning.lists import KBestLists, concatenate, decode_lists
from kanaforge.accuracy.tuning.scale import scale_sample, scale_statistics
from kanaforge.converter import Converter
from kanaforge.decoder.features import FEATURE_NAMES
from kanaforge.weights import RerankingWeights
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.estimating.parameters import KIND_WEIGHTS
from kanaforge_pipeline.release.corpus_cases import MAX_SENTENCE_CHARACTERS, cut_cases
from kanaforge_pipeline.release.default_weights import DEFAULT_WEIGHTS, SELDOM_TESTED
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table
from kanaforge_pipeline.tokens.sentence_table import WrittenSentences
from kanaforge_schemas import layout

CORPUS_SENTENCES = 3000
MIN_CORPUS_SENTENCES = 200
"""Fewer would say less than the default weights know."""
_TASK_CASES = 1000
# Held-out text has the topics of the counted text, and Sudachi's own words and readings. So it
# moves the defaults with care, and says nothing of how far other text differs.
_CORPUS_STEP_PRICE = 100.0
_ABOUT_OTHER_TEXT = tuple(
    name
    for name in FEATURE_NAMES
    if name.startswith(("narrowness", "few_", "literary", "short_", "lone_", "unseen_", "digits"))
)


@dataclass(frozen=True)
class CaseBatch:
    number: int
    name: str
    """The path of a test set, or one of the lengths of the corpus's cases."""
    is_from_corpus: bool
    cases: Sequence[Case]


@dataclass(frozen=True)
class DecodedBatch:
    number: int
    name: str
    is_from_corpus: bool
    lists: KBestLists


@dataclass(frozen=True)
class FittedWeights:
    weights: dict[str, float]
    corpus_weights: dict[str, float]
    """Fitted on the corpus alone, from neutral: cross-validation starts from these."""
    accuracy: dict[str, Any] = field(default_factory=dict)
    """By `--dev` file."""
    scale: dict[str, Any] = field(default_factory=dict)
    """Of each cost part on the `--dev` readings; see `accuracy.tuning.scale`."""


def list_cases(job: Job, batches: list[WrittenSentences], _index: WrittenFile) -> list[CaseBatch]:
    settings = job.settings
    tunes_to_corpus = settings.tokenizer == "sudachi" and not settings.kept_weights
    sentences = list(_held_out_sentences(job, batches)) if tunes_to_corpus else []
    cut = cut_cases(sentences) if len(sentences) >= MIN_CORPUS_SENTENCES else {}
    groups = [(length, True, cases) for length, cases in cut.items()]
    for path in dict.fromkeys([*settings.dev, *settings.must]):
        groups.append((path, False, parse_cases(files.read_bytes(path), path)))
    listed: list[CaseBatch] = []
    for name, is_from_corpus, cases in groups:
        for some in batched(cases, _TASK_CASES, strict=False):
            listed.append(CaseBatch(len(listed), name, is_from_corpus, some))
    return listed


def decode_cases(job: Job, batch: CaseBatch) -> DecodedBatch:
    lists = decode_lists(_converter(job.folder), batch.cases)
    return DecodedBatch(batch.number, batch.name, batch.is_from_corpus, lists)


@lru_cache(maxsize=1)
def _converter(model_folder: str) -> Converter:
    return Converter.from_index(files.kept_copy(files.join(model_folder, layout.INDEX)))


def choose_weights(job: Job, _index: WrittenFile, decoded: list[DecodedBatch]) -> FittedWeights:
    corpus = _by_name([batch for batch in decoded if batch.is_from_corpus])
    by_path = _by_name([batch for batch in decoded if not batch.is_from_corpus])
    must = concatenate([by_path[path] for path in job.settings.must]) if job.settings.must else None
    kept = job.settings.kept_weights
    start = RerankingWeights.from_dict(kept) if kept else DEFAULT_WEIGHTS
    seldom_tested = {name: start.features.get(name, 0) for name in SELDOM_TESTED}
    unseen = RerankingWeights(features=seldom_tested)
    if corpus:
        start = move_weights(
            corpus, start, must, _CORPUS_STEP_PRICE, _ABOUT_OTHER_TEXT + SELDOM_TESTED
        )
        unseen = move_weights(corpus, unseen, kept=SELDOM_TESTED)
    if not (paths := list(dict.fromkeys(job.settings.dev))):
        return FittedWeights(start.to_dict(), unseen.to_dict())
    dev = {name: by_path[path] for name, path in zip(short_names(paths), paths, strict=True)}
    fit = fit_weights(dev, start, must, unseen_start=unseen, tries_clips=False, kept=SELDOM_TESTED)
    accuracy = {
        name: {"cases": file.cases, **asdict(file.cross_validated), "untuned": asdict(file.start)}
        for name, file in fit.files.items()
    }
    everything = concatenate(list(dev.values()))
    scale = {**scale_statistics(everything), "sample": scale_sample(everything)}
    return FittedWeights(fit.weights.to_dict(), unseen.to_dict(), accuracy, scale)


def _held_out_sentences(job: Job, batches: Sequence[WrittenSentences]) -> Iterator[str]:
    """A share for each source by its kind, whatever its size, chosen by hash."""
    paths = defaultdict(list)
    for batch in sorted(batches, key=lambda batch: batch.number):
        if batch.held_out:
            paths[batch.source].append(files.join(job.folder, batch.held_out.path))
    shares = {name: KIND_WEIGHTS[job.settings.source_kinds[name]] for name in sorted(paths)}
    for name, share in shares.items():
        texts = {
            text
            for path in paths[name]
            for text in read_table(path, ["text"])["text"].to_pylist()
            if len(text) <= MAX_SENTENCE_CHARACTERS
        }
        count = math.ceil(CORPUS_SENTENCES * share / sum(shares.values()))
        yield from sorted(texts, key=lambda text: xxhash.xxh3_64_intdigest(text.encode()))[:count]


def _by_name(batches: Sequence[DecodedBatch]) -> dict[str, KBestLists]:
    parts = defaultdict(list)
    for batch in sorted(batches, key=lambda batch: batch.number):
        parts[batch.name].append(batch.lists)
    return {name: concatenate(lists) for name, lists in parts.items()}
