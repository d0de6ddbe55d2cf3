"""How much of each source is kept out of the counts. A document is held out by its hash."""

import numpy as np
from numpy.typing import NDArray

from kanaforge_pipeline.corpus.sources.reading import Corpus
from kanaforge_pipeline.settings import BuildSettings

DEFAULT_HOLDOUT = 0.01
TINY_DOCUMENTS = 100
TINY_CHARACTERS = 100_000


def intended_holdout(settings: BuildSettings, corpus: Corpus) -> dict[str, float]:
    """By source, the share of its documents."""
    sources = corpus.accounting.keys() - settings.annotated_sources
    share = settings.holdout
    if share is None:
        documents = sum(corpus.accounting[name]["documents"]["kept"] for name in sources)
        characters = sum(shard.characters for shard in corpus.shards if shard.source in sources)
        share = 0 if documents < TINY_DOCUMENTS or characters < TINY_CHARACTERS else DEFAULT_HOLDOUT
    return {name: float(share) if name in sources else 0.0 for name in corpus.accounting}


def bearable_holdout(share: float, held_out_characters: int, characters: int) -> float:
    """None of a source that would lose most of its text by the chance of a few hashes."""
    return 0.0 if share < 0.5 and held_out_characters > characters / 2 else share


def is_held_out(
    documents: NDArray[np.uint64], share: float | NDArray[np.float64]
) -> NDArray[np.bool_]:
    return documents < share * 2.0**64
