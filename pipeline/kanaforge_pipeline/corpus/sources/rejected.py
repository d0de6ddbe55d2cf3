"""Lists the records that were set aside, and fails the build if there are too many."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kanaforge.cli.output import printable
from kanaforge_pipeline.corpus.sources.cache import CleanedPiece, SentenceCache
from kanaforge_pipeline.corpus.sources.pieces import Piece
from kanaforge_pipeline.storage.parquet import columns_of, read_table
from kanaforge_schemas.errors import InputError

MAX_REJECTED_SHARE = 0.01
HANDFUL = 5

_log = logging.getLogger(__name__)


def rejected_batches(
    read: Sequence[tuple[Piece, CleanedPiece]], cache: SentenceCache
) -> Iterator[dict[str, Any]]:
    """The rows of `REJECTED_RECORDS`, from pieces in the order of the input."""
    lines_before = 0
    for piece, entry in read:
        if piece.ranges[0].start == 0:
            lines_before = 0
        paths = pa.array([part.file.recorded_path for part in piece.ranges])
        for name in entry.rejected:
            rows = read_table(cache.path(name))
            yield {
                **columns_of(rows),
                "source": [piece.source.name] * len(rows),
                "path": paths.take(rows["range"]),
                "line": pc.add(rows["line"], lines_before),
            }
        lines_before += entry.lines


def check_rejected_share(read: Sequence[tuple[Piece, CleanedPiece]], cache: SentenceCache) -> None:
    """For the pieces of one source. Names the first bad record, in an error or a warning."""
    fate_counts = sum((Counter(entry.fate_counts) for _, entry in read), Counter())
    records = sum(count for key, count in fate_counts.items() if key.startswith("documents."))
    rejected = fate_counts["documents.rejected"]
    if not rejected:
        return
    first = pa.table(next(rejected_batches(read, cache))).slice(0, 1).to_pylist()[0]
    place = ", ".join(filter(None, [first["path"], first["member"], f"line {first['line']}"]))
    message = (
        f"{place}: {first['cause']}. Bad records in {first['source']}: {rejected:,} of {records:,}"
    )
    if rejected > max(HANDFUL, MAX_REJECTED_SHARE * records):
        raise InputError(f"{message}, and the limit is {MAX_REJECTED_SHARE:.0%}")
    if rejected == records:
        raise InputError(message)
    _log.warning("%s, set aside", printable(message))
