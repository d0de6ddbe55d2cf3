"""Fits the sources' weights so that the `--dev` sentences are as likely as they can be."""

from dataclasses import dataclass, replace

import numpy as np

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.counting.levels import Level
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams, Family
from kanaforge_pipeline.ngrams.counting.shuffle import pad_sentences, partitioning
from kanaforge_pipeline.ngrams.counting.tally import Counts, Ids, sum_by
from kanaforge_pipeline.ngrams.estimating.costs import read_level
from kanaforge_pipeline.ngrams.estimating.dev_text import read_dev_sentences
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats, discounted_counts, weighted_sum
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters, default_parameters
from kanaforge_pipeline.storage.arrays import read_group, write_groups
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_schemas.words import MAX_ORDER, UNKNOWN_ID

# In nats for each squared step of a log weight: a handful of sentences hardly moves the defaults.
PULL_TO_DEFAULTS = 10.0


@dataclass(frozen=True)
class Evidence:
    """For some positions of the dev text, at one order, each source's terms of the formula."""

    order: int
    positions: Counts
    own: Floats
    """The n-gram's discounted count."""
    kept: Floats
    """The sum of the discounted counts after its history."""
    total: Counts


@dataclass(frozen=True)
class DevNgrams:
    path: str | None
    """A file of `ngrams` and their `weights`. None if there is nothing to fit."""


@dataclass(frozen=True)
class FamilyToSearch:
    family: Family
    defaults: Parameters
    dev_ngrams: str


def list_dev_ngrams(job: Job, _words: ListedWords) -> DevNgrams:
    settings = job.settings
    if not settings.dev or len(settings.source_names) < 2 or not _free_sources(job).any():
        return DevNgrams(None)
    sentences, sentence_weights = read_dev_sentences(job)
    stream, positions = pad_sentences(sentences)
    ngrams = np.stack([stream.take(positions - back) for back in (*range(1, MAX_ORDER), 0)])
    weights = np.repeat(sentence_weights, np.diff(sentences.offsets) + 1)
    known = ngrams[-1] != UNKNOWN_ID
    path = job.scratch_file("dev-ngrams.arrow")
    write_groups(path, [{"ngrams": ngrams[:, known], "weights": weights[known]}])
    return DevNgrams(path)


def plan_search(job: Job, counted: CountedNgrams, dev: DevNgrams) -> list[FamilyToSearch]:
    if dev.path is None:
        return []
    defaults = default_parameters(job, counted)
    return [FamilyToSearch(family, defaults, dev.path) for family in counted.families]


def gather_evidence(job: Job, task: FamilyToSearch) -> list[Evidence]:
    family, parameters = task.family.partitions, task.defaults
    ngrams = read_group(task.dev_ngrams)["ngrams"].reshape(MAX_ORDER, -1)
    assigned = partitioning(job).assign(*np.maximum(ngrams[[1, 0, -1]], 0))
    found = []
    for order in range(1, job.settings.order + 1):
        for part in family if order > 2 else [family.start]:
            if order == 1 and part:
                continue
            here = assigned == part if order > 2 else np.isin(assigned, family) | (order == 1)
            level = read_level(task.family, parameters, order, part)
            wanted = ngrams[[*range(order - 1), -1]]
            found.append(_evidence(level, parameters, wanted, np.flatnonzero(here)))
    return found


def choose_parameters(
    job: Job, counted: CountedNgrams, dev: DevNgrams, evidence: list[Evidence]
) -> Parameters:
    defaults = default_parameters(job, counted)
    if dev.path is None:
        return defaults
    return fit_weights(evidence, read_group(dev.path)["weights"], defaults, _free_sources(job))


def fit_weights(
    evidence: list[Evidence],
    position_weights: Floats,
    defaults: Parameters,
    free: np.typing.NDArray[np.bool_],
) -> Parameters:
    from scipy.optimize import minimize

    orders = max(item.order for item in evidence)
    terms = np.zeros((orders, 3, len(free), len(position_weights)))
    for item in evidence:
        terms[item.order - 1][:, :, item.positions] = item.own, item.kept, item.total

    def moved(steps: Floats) -> Parameters:
        weights = defaults.weights.copy()
        weights[free] *= np.exp(steps)
        return replace(defaults, weights=weights)

    def loss(steps: Floats) -> float:
        probability = np.full(len(position_weights), 1e-6)
        for order, by_source in enumerate(terms, 1):
            own, kept, total = weighted_sum(moved(steps).weights_at(order), by_source)
            total[total == 0] = 1  # an unseen history passes everything to the lower order
            probability = (own + (total - kept) * probability) / total
        return float(
            PULL_TO_DEFAULTS * steps @ steps - (position_weights * np.log(probability)).sum()
        )

    best = minimize(loss, np.zeros(free.sum()), method="L-BFGS-B", options={"ftol": 1e-7})
    return moved(np.round(best.x, 2))


def _evidence(level: Level, parameters: Parameters, ngrams: Ids, positions: Counts) -> Evidence:
    order = len(ngrams)
    first = level.find(ngrams[:-1, positions]) if order > 1 else np.zeros_like(positions)
    positions, history = positions[first >= 0], level.history[first[first >= 0]]
    level = level.select(np.isin(level.history, history))
    discounted = discounted_counts(level, parameters.discounts[order])
    kept = np.stack([sum_by(level.history, row)[history] for row in discounted])
    column = level.find(ngrams[:, positions])
    own = discounted[:, column] * (column >= 0)
    return Evidence(order, positions, own, kept, level.totals[:, history])


def _free_sources(job: Job) -> np.typing.NDArray[np.bool_]:
    settings = job.settings
    fixed = {*settings.source_weights, *settings.annotated_sources}
    return np.array([name not in fixed for name in settings.source_names])
