"""The reading stage. In: the sources. Out: sentence shards and glosses, in the cache."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from kanaforge_pipeline.corpus.sources.accounting import account_of
from kanaforge_pipeline.corpus.sources.cache import Entry, SentenceCache, entry_name
from kanaforge_pipeline.corpus.sources.inputs import InputFile, list_inputs, list_source
from kanaforge_pipeline.corpus.sources.piece_reader import PieceReader
from kanaforge_pipeline.corpus.sources.pieces import Piece, divide
from kanaforge_pipeline.corpus.sources.rejected import check_rejected_share, rejected_batches
from kanaforge_pipeline.settings import TokenizerName
from kanaforge_pipeline.state import BuildState, Shard
from kanaforge_pipeline.storage.parquet import write_batches
from kanaforge_schemas.corpus_tables import REJECTED_RECORDS
from kanaforge_schemas.errors import InputError


@dataclass(frozen=True)
class ReadPiece:
    number: int
    """The piece's place in the order of the input."""
    piece: Piece
    entry_name: str
    entry: Entry
    was_cached: bool


def plan(state: BuildState) -> list[Callable[[], ReadPiece]]:
    settings, cache = state.job.settings, SentenceCache(state.job.cache)
    pieces = enumerate(divide(list_inputs(settings.sources, settings.written_paths)))
    return [
        partial(read_piece, number, piece, settings.tokenizer, cache)
        for number, piece in sorted(pieces, key=lambda pair: -pair[1].size)
    ]


def read_piece(
    number: int, piece: Piece, tokenizer: TokenizerName, cache: SentenceCache
) -> ReadPiece:
    name = entry_name(piece, tokenizer)
    if entry := cache.load_entry(name):
        return ReadPiece(number, piece, name, entry, was_cached=True)
    entry = PieceReader(piece, tokenizer, cache).read()
    cache.save_entry(name, entry)
    return ReadPiece(number, piece, name, entry, was_cached=False)


def collect(state: BuildState, results: list[ReadPiece]) -> BuildState:
    cache = SentenceCache(state.job.cache)
    results = sorted(results, key=lambda result: result.number)
    accounting = {name: _account(state, name, results) for name in state.sources}
    shards = tuple(
        Shard(result.piece.source.name, cache.path(name), characters)
        for result in results
        for name, characters in result.entry.shards
    )
    if not shards:
        raise InputError(_describe_empty_corpus(state, accounting))
    rejected = rejected_batches([(result.piece, result.entry) for result in results], cache)
    used = (name for result in results for name in [result.entry_name, *result.entry.data_files])
    inputs = [_describe(span.file) for r in results for span in r.piece.spans if span.start == 0]
    return replace(
        state,
        shards=shards,
        glosses=tuple(cache.path(name) for result in results for name in result.entry.glosses),
        cache_files=(*state.cache_files, *map(cache.path, used)),
        written=(*state.written, write_batches(state.job.folder, REJECTED_RECORDS, rejected)),
        manifest=state.manifest | {"inputs": inputs, "accounting": accounting},
    )


def _describe(file: InputFile) -> dict[str, Any]:
    return {
        "source": file.source.name,
        "path": file.recorded_path,
        "bytes": file.size,
        "fingerprint": file.fingerprint,
    }


def _account(state: BuildState, name: str, results: list[ReadPiece]) -> dict[str, Any]:
    own = [result for result in results if result.piece.source.name == name]
    check_rejected_share([(r.piece, r.entry) for r in own], SentenceCache(state.job.cache))
    tally = sum((Counter(result.entry.tally) for result in own), Counter())
    tally["files.kept"] = sum(span.start == 0 for result in own for span in result.piece.spans)
    tally["files.not_text"] = sum(
        list_source(source, state.job.settings.written_paths).skipped
        for source in state.job.settings.sources
        if source.name == name
    )
    pieces = {"read": len(own), "from_cache": sum(result.was_cached for result in own)}
    return account_of(tally) | {"pieces": pieces}


def _describe_empty_corpus(state: BuildState, accounting: dict[str, Any]) -> str:
    paths = ", ".join(source.path for source in state.job.settings.sources)
    dropped = ", ".join(
        f"{count:,} {unit} as {reason}"
        for account in accounting.values()
        for unit in ("documents", "sentences")
        for reason, count in account[unit]["dropped"].items()
    )
    return f"the corpus is empty: no sentence in {paths}" + (dropped and f" (dropped {dropped})")
