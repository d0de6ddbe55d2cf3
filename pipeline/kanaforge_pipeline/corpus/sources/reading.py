"""Pieces of the input to sentence shards and glosses, in the cache."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from kanaforge_pipeline.corpus.sources.accounting import account_of
from kanaforge_pipeline.corpus.sources.cache import CleanedPiece, SentenceCache, entry_name
from kanaforge_pipeline.corpus.sources.inputs import InputFile, list_inputs, list_source
from kanaforge_pipeline.corpus.sources.piece_reader import PieceReader
from kanaforge_pipeline.corpus.sources.pieces import Piece, divide
from kanaforge_pipeline.corpus.sources.rejected import check_rejected_share, rejected_batches
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.parquet import WrittenFile, write_batches
from kanaforge_schemas.corpus_tables import REJECTED_RECORDS
from kanaforge_schemas.errors import InputError


@dataclass(frozen=True)
class NumberedPiece:
    number: int
    """The piece's place in the order of the input."""
    piece: Piece


@dataclass(frozen=True, order=True)
class SentenceShard:
    """Some sentences of one source. Shards sort in the order of the input."""

    piece: int
    part: int
    source: str
    path: str
    """Parquet, in `SHARD_SCHEMA`. Named by its content."""
    characters: int


@dataclass(frozen=True)
class ReadPiece:
    number: int
    piece: Piece
    entry: CleanedPiece
    was_cached: bool
    shards: tuple[SentenceShard, ...]
    cache_files: tuple[str, ...]


@dataclass(frozen=True)
class Corpus:
    """All that was read."""

    shards: tuple[SentenceShard, ...]
    glosses: tuple[str, ...]
    """Parquet files of the readings that the text itself gives: `surface`, `reading`, `count`."""
    inputs: list[dict[str, Any]]
    accounting: dict[str, Any]
    """Both as in the manifest, but for what selection adds."""
    files: tuple[WrittenFile, ...]
    entries: tuple[str, ...] = ()
    """Parquet files of a base model's dictionary entries: `reading`, `surface`, `pos`."""


def list_pieces(job: Job, _start: list[None]) -> list[NumberedPiece]:
    return number_pieces(list_inputs(job.settings.sources, job.settings.written_paths))


def number_pieces(inputs: Sequence[InputFile]) -> list[NumberedPiece]:
    """The largest first, so that the workers finish together."""
    pieces = starmap(NumberedPiece, enumerate(divide(inputs)))
    return sorted(pieces, key=lambda each: -each.piece.size)


def read_piece(job: Job, numbered: NumberedPiece) -> ReadPiece:
    piece, tokenizer, cache = numbered.piece, job.settings.tokenizer, SentenceCache(job.cache)
    name = entry_name(piece, tokenizer)
    entry = cached = cache.load_entry(name)
    if entry is None:
        entry = PieceReader(piece, tokenizer, cache).read()
        cache.save_entry(name, entry)
    shards = tuple(
        SentenceShard(numbered.number, part, piece.source.name, cache.path(file), characters)
        for part, (file, characters) in enumerate(entry.shards)
    )
    used = tuple(map(cache.path, [name, *entry.data_files]))
    return ReadPiece(numbered.number, piece, entry, cached is not None, shards, used)


def take_stock(job: Job, results: list[ReadPiece]) -> Corpus:
    """Refuses a corpus that is empty, or that has too many bad records."""
    cache = SentenceCache(job.cache)
    results = sorted(results, key=lambda result: result.number)
    accounting = {name: _account(job, name, results) for name in job.settings.source_names}
    shards = tuple(shard for result in results for shard in result.shards)
    if not shards:
        raise InputError(_describe_empty_corpus(job, accounting))
    rejected = rejected_batches([(result.piece, result.entry) for result in results], cache)
    return Corpus(
        shards,
        tuple(cache.path(name) for result in results for name in result.entry.glosses),
        [_describe(part.file) for r in results for part in r.piece.ranges if part.start == 0],
        accounting,
        (write_batches(job.folder, REJECTED_RECORDS, rejected),),
    )


def _describe(file: InputFile) -> dict[str, Any]:
    return {
        "source": file.source.name,
        "path": file.recorded_path,
        "bytes": file.size,
        "fingerprint": file.fingerprint,
    }


def _account(job: Job, name: str, results: list[ReadPiece]) -> dict[str, Any]:
    own = [result for result in results if result.piece.source.name == name]
    check_rejected_share([(r.piece, r.entry) for r in own], SentenceCache(job.cache))
    fate_counts = sum((Counter(result.entry.fate_counts) for result in own), Counter())
    fate_counts["files.kept"] = sum(
        part.start == 0 for result in own for part in result.piece.ranges
    )
    fate_counts["files.not_text"] = sum(
        list_source(source, job.settings.written_paths).skipped
        for source in job.settings.sources
        if source.name == name
    )
    pieces = {"read": len(own), "from_cache": sum(result.was_cached for result in own)}
    return account_of(fate_counts) | {"pieces": pieces}


def _describe_empty_corpus(job: Job, accounting: dict[str, Any]) -> str:
    paths = ", ".join(source.path for source in job.settings.sources)
    dropped = ", ".join(
        f"{count:,} {unit} as {reason}"
        for account in accounting.values()
        for unit in ("documents", "sentences")
        for reason, count in account[unit]["dropped"].items()
    )
    return f"the corpus is empty: no sentence in {paths}" + (dropped and f" (dropped {dropped})")
