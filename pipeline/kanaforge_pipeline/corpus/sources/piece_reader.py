"""Reads and cleans one piece of the input into the cache, in bounded memory."""

from collections import Counter
from typing import Any

import pyarrow as pa

from kanaforge_pipeline.corpus.cleaning.cleaner import Cleaner
from kanaforge_pipeline.corpus.cleaning.document import Document
from kanaforge_pipeline.corpus.formats.records import Rejected, Skipped
from kanaforge_pipeline.corpus.sources.cache import Entry, SentenceCache
from kanaforge_pipeline.corpus.sources.pieces import Piece
from kanaforge_pipeline.corpus.sources.shards import ShardWriter
from kanaforge_pipeline.corpus.sources.spans import SpanReader
from kanaforge_pipeline.settings import TokenizerName

_MAX_PENDING_ROWS = 100_000
_EXCERPT_CHARACTERS = 200


class PieceReader:
    def __init__(self, piece: Piece, tokenizer: TokenizerName, cache: SentenceCache) -> None:
        self._piece = piece
        self._tokenizer = tokenizer
        self._cache = cache
        self._cleaner = Cleaner(tokenizer)
        self._shards = ShardWriter(self._save_shard)
        self._rejected: list[dict[str, Any]] = []
        self._tally: Counter[str] = Counter()
        self._entry = Entry()

    def read(self) -> Entry:
        for number, span in enumerate(self._piece.spans):
            reader = SpanReader(span)
            for outcome in reader:
                match outcome:
                    case Document():
                        self._add(outcome)
                    case Skipped(reason):
                        self._tally[f"documents.{reason}"] += 1
                    case Rejected():
                        self._reject(outcome, number, reader.member)
            self._entry.lines = reader.lines
        self._shards.flush()
        self._save_glosses()
        self._save_rejected()
        self._tally.update({f"sentences.{why}": n for why, n in self._cleaner.dropped.items()})
        self._entry.tally = dict(+self._tally)
        return self._entry

    def _add(self, document: Document) -> None:
        sentences = self._cleaner.sentences(document)
        self._tally["documents.kept" if sentences else "documents.no_sentences"] += 1
        self._tally["sentences.kept"] += len(sentences)
        if sentences:
            # A user's record of one sentence is an utterance, like a line of plain text.
            is_page = document.is_page and (len(sentences) > 1 or document.markup != "plain")
            self._shards.add(document, sentences, is_page and self._tokenizer != "whitespace")
        if len(self._cleaner.glosses) > _MAX_PENDING_ROWS:
            self._save_glosses()

    def _reject(self, rejected: Rejected, span: int, member: str) -> None:
        self._tally["documents.rejected"] += 1
        self._rejected.append(
            {
                "span": span,
                "member": member,
                "line": rejected.line,
                "cause": rejected.cause,
                "excerpt": rejected.record[:_EXCERPT_CHARACTERS],
            }
        )
        if len(self._rejected) > _MAX_PENDING_ROWS:
            self._save_rejected()

    def _save_shard(self, table: pa.Table, characters: int) -> None:
        self._entry.shards.append((self._cache.save_table(table), characters))

    def _save_glosses(self) -> None:
        if glosses := self._cleaner.glosses:
            surfaces, readings = zip(*glosses, strict=True)
            columns = {"surface": surfaces, "reading": readings, "count": list(glosses.values())}
            self._entry.glosses.append(self._cache.save_table(pa.table(columns)))
            glosses.clear()

    def _save_rejected(self) -> None:
        if self._rejected:
            self._entry.rejected.append(
                self._cache.save_table(pa.Table.from_pylist(self._rejected))
            )
            self._rejected.clear()
