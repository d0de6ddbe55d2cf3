"""Among the occurrences of some sentences, finds boilerplate, and copies of counted text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MAX_PAGES = 5
"""A sentence counts on at most this many pages of a source."""
MIN_COPY_CHARACTERS = 12
"""A shorter sentence that recurs is a set phrase, and no copy."""


def find_boilerplate(occurrences: pa.Table) -> NDArray[np.bool_]:
    """The pages with the lowest hashes keep a sentence, whatever the order of the files."""
    sentences = occurrences["sentence"].to_numpy()
    on_page = occurrences["may_be_boilerplate"].to_numpy()
    ordered = np.sort(sentences[on_page])
    frequent = ordered[MAX_PAGES:][ordered[MAX_PAGES:] == ordered[:-MAX_PAGES]]
    rows = np.flatnonzero(on_page & _is_in(sentences, frequent))
    keys = [occurrences[name].to_numpy()[rows] for name in ("page", "document", "source")]
    order = np.lexsort((*keys, sentences[rows]))
    rows, pages, sources = rows[order], keys[0][order], keys[2][order]
    opens_sentence = _differs(sentences[rows]) | _differs(sources)
    pages_so_far = np.cumsum(opens_sentence | _differs(pages))
    rank = pages_so_far - np.maximum.accumulate(pages_so_far * opens_sentence)
    is_boilerplate = np.zeros(len(sentences), np.bool_)
    is_boilerplate[rows[rank >= MAX_PAGES]] = True
    return is_boilerplate


def find_copies(
    occurrences: pa.Table, held_out: NDArray[np.bool_], counted: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Held-out sentences that the counts have seen, in any source. They would flatter a model."""
    sentences = occurrences["sentence"].to_numpy()
    candidates = held_out & occurrences["is_long"].to_numpy()
    seen = sentences[counted & _is_in(sentences, sentences[candidates])]
    twins: NDArray[np.bool_] = candidates & _is_in(sentences, seen)
    return twins


def _differs(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    differs: NDArray[np.bool_] = np.append(True, values[1:] != values[:-1])[: len(values)]
    return differs


def _is_in(values: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return np.asarray(pc.is_in(pa.array(values), pa.array(wanted)))
