"""An estimate as the columns of a cost table."""

import numpy as np

from kanaforge_pipeline.ngrams.estimating.kneser_ney import Estimate
from kanaforge_pipeline.storage.parquet import Columns
from kanaforge_schemas.words import UNKNOWN_ID


def cost_columns(estimate: Estimate) -> Columns:
    *history, word = estimate.level.ids
    probability, lower, backoff = estimate.probability, estimate.lower, estimate.backoff
    if not history:  # <unk> comes first, with its part of the uniform distribution
        word = np.append(UNKNOWN_ID, word)
        probability = np.append(backoff[0] * lower[0], probability)
        lower, backoff = np.append(lower[0], lower), np.append(backoff[0], backoff)
    ids = {f"id{place}": row for place, row in enumerate([*reversed(history), word], 1)}
    costs = {"cost": probability, "lower_cost": lower, "backoff": backoff}
    return ids | {name: (0 - np.log(values)).astype(np.float32) for name, values in costs.items()}
