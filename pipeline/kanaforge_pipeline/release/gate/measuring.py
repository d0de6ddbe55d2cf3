"""Measures the new and the current model, wherever they are stored."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kanaforge import Converter, RerankingWeights
from kanaforge.accuracy.cases import parse_cases
from kanaforge.accuracy.metrics import Score, score
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate.checks import Measures, Verdict, check
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError

_log = logging.getLogger(__name__)


def judge(
    job: Job,
    written: Sequence[WrittenFile],
    weights: Mapping[str, float],
    accounting: Mapping[str, Any],
) -> Verdict:
    """Compare the model in `job.folder` with the current one. Nothing is written."""
    with files.local_copy(job.folder, [layout.INDEX]) as copy:
        converter = Converter.from_index(copy / layout.INDEX)
        converter.weights = RerankingWeights.from_dict(weights)
        new = _measures(job, converter, accounting)
    for path, scores in new.must.items():
        if wrong := sum(not each.right for each in scores):
            _log.warning("the new model gets %d of the must cases in %s wrong", wrong, path)
    if job.replaces is None:
        return Verdict()
    folder = files.join(job.settings.output, layout.VERSIONS, job.replaces)
    current = Measures({})
    with (
        suppress(ModelError, FileNotFoundError),
        files.local_copy(folder, [layout.MANIFEST, layout.INDEX]) as copy,
    ):
        converter = Converter.load(copy)
        accounts = json.loads((copy / layout.MANIFEST).read_bytes())["accounting"]
        current = _measures(job, converter, accounts)
    current, new = _with_fallbacks(current, folder), _with_fallbacks(new, job.folder)
    return Verdict(check(current, new, job.settings.gate))


def _with_fallbacks(measures: Measures, folder: str) -> Measures:
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        total = json.loads(files.read_bytes(files.join(folder, layout.FALLBACK_REPORT)))["total"]
        bigrams, rate = total["bigram_tokens"] or 0, total["unknown_bigram_rate"]
        return replace(measures, held_out_bigrams=bigrams, unknown_bigram_rate=rate)
    return measures


def _measures(job: Job, converter: Converter, accounting: Mapping[str, Any]) -> Measures:
    def scores(paths: Sequence[str]) -> dict[str, list[Score]]:
        return {
            path: [
                score(case, [converter.convert(case.reading, context=case.context)])
                for case in parse_cases(files.read_bytes(path), path)
            ]
            for path in paths
        }

    sizes = {name: account["sentences"]["kept"] for name, account in accounting.items()}
    return Measures(sizes, dev=scores(job.settings.dev), must=scores(job.settings.must))
