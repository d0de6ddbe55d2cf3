"""Takes the gate's measures of a model, wherever it is stored."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from kanaforge.accuracy.cases import parse_cases
from kanaforge.accuracy.metrics import Score, score
from kanaforge_pipeline.release.publishing.gate import Measures
from kanaforge_pipeline.settings import BuildSettings
from kanaforge_pipeline.storage import files
from kanaforge_schemas import layout
from kanaforge_schemas.errors import ModelError

_UNREADABLE = (FileNotFoundError, ValueError, KeyError, TypeError)


def score_test_sets(folder: str, test_sets: Sequence[str]) -> dict[str, list[Score]]:
    """By file, how the model converts each case. With no files, this still loads the model."""
    from kanaforge import Converter

    with files.local_copy(folder, [layout.MANIFEST, layout.INDEX]) as copy:
        converter = Converter.load(copy)
        return {
            path: [
                score(case, [converter.convert(case.reading, context=case.context)])
                for case in parse_cases(files.read_bytes(path), path)
            ]
            for path in test_sets
        }


def score_unless_damaged(folder: str, test_sets: Sequence[str]) -> dict[str, list[Score]] | str:
    """For the current model, whose damage is a reason to publish and not to stop."""
    try:
        return score_test_sets(folder, test_sets)
    except (ModelError, FileNotFoundError) as error:
        return str(error)


def measures(folder: str, settings: BuildSettings, scores: Mapping[str, list[Score]]) -> Measures:
    """What a model's files do not tell, as in another format's, is left out of the comparison."""
    sizes, bigrams, rate = {}, 0, None
    with suppress(*_UNREADABLE):
        accounts = _read_json(folder, layout.MANIFEST)["accounting"]
        sizes = {name: account["sentences"]["kept"] for name, account in accounts.items()}
    with suppress(*_UNREADABLE):
        total = _read_json(folder, layout.FALLBACK_REPORT)["total"]
        bigrams, rate = total["bigram_tokens"] or 0, total["unknown_bigram_rate"]
    dev, must = (
        {path: scores[path] for path in paths if path in scores}
        for paths in (settings.dev, settings.must)
    )
    return Measures(sizes, bigrams, rate, dev, must)


def _read_json(folder: str, path: str) -> Any:
    return json.loads(files.read_bytes(files.join(folder, path)))
