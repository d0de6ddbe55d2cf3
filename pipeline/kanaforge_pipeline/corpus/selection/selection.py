"""Decides the fate of each sentence: counted, held out, or dropped as a repeat.

That depends on the rest of the corpus, so it comes after the cache, in three rounds. Each section
of the corpus is scanned. Each group of sentences, by hash, is searched for repeats. Then each
section's selections are written.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kanaforge_pipeline.corpus.selection import repeats
from kanaforge_pipeline.corpus.selection.holdout import (
    bearable_holdout,
    intended_holdout,
    is_held_out,
)
from kanaforge_pipeline.corpus.selection.versions import Work, other_versions
from kanaforge_pipeline.corpus.sources.accounting import with_dropped
from kanaforge_pipeline.corpus.sources.reading import Corpus, ReadPiece, SentenceShard
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.arrays import gather_row_groups, split_rows, write_row_groups
from kanaforge_pipeline.storage.cached import write_cached
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_schemas.errors import InputError

SECTION_CHARACTERS = 15_000_000
GROUP_CHARACTERS = 50_000_000

_DROPS = ("boilerplate", "other_version", "copy")
FATES = ("counted", "held_out", *_DROPS)
_COUNTED, _HELD_OUT, _BOILERPLATE, _OTHER_VERSION, _COPY = range(len(FATES))


@dataclass(frozen=True)
class Section:
    """Whole pieces of one source, and so whole documents. Its rows are numbered from 0."""

    number: int
    shards: tuple[SentenceShard, ...]
    holdout: float
    groups: int

    @property
    def source(self) -> str:
        return self.shards[0].source


@dataclass(frozen=True)
class ScannedSection:
    section: Section
    occurrences: str
    """A file of the sentences that may be repeats, by group."""
    works: tuple[Work, ...]
    held_out_characters: int


@dataclass(frozen=True)
class JudgedSection:
    """With what is known once all sections are scanned."""

    section: Section
    occurrences: str
    holdout: float
    other_versions: tuple[range, ...]


@dataclass(frozen=True)
class SentenceGroup:
    number: int
    sections: tuple[JudgedSection, ...]


@dataclass(frozen=True)
class Repeats:
    path: str
    """A file of the rows whose fate is not their document's, by section."""


@dataclass(frozen=True)
class SectionRepeats:
    judged: JudgedSection
    repeats: tuple[str, ...]


@dataclass(frozen=True)
class Selection:
    source: str
    paths: dict[SentenceShard, str]
    """Parquet, with the columns `counted` and `held_out`. A sentence with neither is dropped."""
    holdout: float
    sentences: Counter[str]
    documents: Counter[str]
    """Both by fate."""


@dataclass(frozen=True)
class Accounting:
    """What became of each source's files, documents and sentences, as the manifest has it."""

    by_source: dict[str, Any]


def list_sections(job: Job, corpus: Corpus) -> list[Section]:
    runs: list[list[SentenceShard]] = []
    for _, of_source in groupby(sorted(corpus.shards, key=_source), _source):
        runs.append([])
        for _, of_piece in groupby(of_source, lambda shard: shard.piece):
            if sum(shard.characters for shard in runs[-1]) >= SECTION_CHARACTERS:
                runs.append([])
            runs[-1] += of_piece
    groups = sum(shard.characters for shard in corpus.shards) // GROUP_CHARACTERS + 1
    holdout = intended_holdout(job.settings, corpus)
    return [Section(n, tuple(run), holdout[run[0].source], groups) for n, run in enumerate(runs)]


def scan_section(job: Job, section: Section) -> ScannedSection:
    columns = ["sentence", "document", "may_be_boilerplate", "characters", "opens_document", "work"]
    table = pa.concat_tables(read_table(shard.path, columns) for shard in section.shards)
    rows = np.arange(len(table), dtype=np.uint32)
    pages = np.maximum.accumulate(rows * table["opens_document"].to_numpy())
    characters = table["characters"].to_numpy()
    is_long = characters >= repeats.MIN_COPY_CHARACTERS
    occurrences = pa.table(
        {name: table[name] for name in columns[:3]}
        | {"is_long": is_long, "page": pages, "row": rows}
    ).filter(is_long | table["may_be_boilerplate"].to_numpy())
    groups = occurrences["sentence"].to_numpy() % section.groups
    path = job.scratch_file(f"occurrences/{section.number}.arrow")
    write_row_groups(path, split_rows(occurrences, groups, section.groups))
    held_out = characters[is_held_out(table["document"].to_numpy(), section.holdout)]
    return ScannedSection(section, path, tuple(_works(table, pages)), int(held_out.sum()))


def judge_sections(job: Job, scanned: list[ScannedSection]) -> list[SentenceGroup]:
    scanned = sorted(scanned, key=lambda each: each.section.number)
    judged = []
    for _, group in groupby(scanned, lambda each: each.section.source):
        own = list(group)
        holdout = bearable_holdout(
            own[0].section.holdout,
            sum(each.held_out_characters for each in own),
            sum(shard.characters for each in own for shard in each.section.shards),
        )
        dropped = defaultdict(list)
        works = (work._replace(section=each.section.number) for each in own for work in each.works)
        for work in other_versions(works):
            dropped[work.section].append(work.rows)
        judged += [
            JudgedSection(e.section, e.occurrences, holdout, tuple(dropped[e.section.number]))
            for e in own
        ]
    return [SentenceGroup(number, tuple(judged)) for number in range(scanned[0].section.groups)]


def find_repeats(job: Job, group: SentenceGroup) -> Repeats:
    parts = gather_row_groups([each.occurrences for each in group.sections], group.number)
    table = pa.Table.from_batches(parts)
    section = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    names = job.settings.source_names
    sources = np.array([names.index(each.section.source) for each in group.sections])
    pages = section << 32 | table["page"].to_numpy()
    table = table.drop_columns("page").append_column("page", [pages])
    is_boilerplate = repeats.find_boilerplate(table.append_column("source", [sources[section]]))

    dropped = [n << 32 | r.start for n, e in enumerate(group.sections) for r in e.other_versions]
    kept = ~is_boilerplate & ~np.isin(pages, dropped)
    shares = np.array([each.holdout for each in group.sections])
    held_out = is_held_out(table["document"].to_numpy(), shares[section])
    changed = is_boilerplate | repeats.find_copies(table, kept & held_out, kept & ~held_out)
    # Counting a copy would let one source change another's counts, and spoil the cached training.
    fates = np.where(is_boilerplate[changed], _BOILERPLATE, _COPY)
    rows = pa.table({"row": table["row"].to_numpy()[changed], "fate": fates})
    path = job.scratch_file(f"repeats/{group.number}.arrow")
    write_row_groups(path, split_rows(rows, section[changed], len(parts)))
    return Repeats(path)


def deal_repeats(
    job: Job, groups: list[SentenceGroup], found: list[Repeats]
) -> list[SectionRepeats]:
    paths = tuple(sorted(each.path for each in found))
    return [SectionRepeats(judged, paths) for judged in groups[0].sections]


def select_section(job: Job, task: SectionRepeats) -> Selection:
    judged, section = task.judged, task.judged.section
    tables = [read_table(shard.path, ["document", "opens_document"]) for shard in section.shards]
    table = pa.concat_tables(tables)
    fates = np.where(is_held_out(table["document"].to_numpy(), judged.holdout), _HELD_OUT, _COUNTED)
    for rows in judged.other_versions:
        fates[rows.start : rows.stop] = _OTHER_VERSION
    documents = _count_fates(fates[table["opens_document"].to_numpy()])
    for changed in gather_row_groups(task.repeats, section.number):
        fates[changed["row"].to_numpy()] = changed["fate"].to_numpy()
    paths = {}
    by_shard = np.split(fates, np.cumsum([len(each) for each in tables])[:-1])
    for shard, own in zip(section.shards, by_shard, strict=True):
        paths[shard] = _write_selection(job, shard, own == _COUNTED, own == _HELD_OUT)
    return Selection(section.source, paths, judged.holdout, _count_fates(fates), documents)


def select_all(job: Job, piece: ReadPiece) -> Selection:
    """In place of all the rounds, where every sentence is to be counted."""
    paths, sentences = {}, 0
    for shard in piece.shards:
        counted = np.ones(len(read_table(shard.path, ["characters"])), np.bool_)
        paths[shard] = _write_selection(job, shard, counted, ~counted)
        sentences += len(counted)
    return Selection(piece.piece.source.name, paths, 0, Counter(counted=sentences), Counter())


def _write_selection(
    job: Job, shard: SentenceShard, counted: NDArray[np.bool_], held_out: NDArray[np.bool_]
) -> str:
    path = job.scratch_file(f"selection/{shard.piece}-{shard.part}.parquet")
    write_cached(path, pa.table({"counted": counted, "held_out": held_out}))
    return path


def account(job: Job, corpus: Corpus, selections: list[Selection]) -> Accounting:
    if not any(selection.sentences["counted"] for selection in selections):
        raise InputError(
            "every document is held out, and nothing is left to count: lower --holdout"
        )
    by_source = {}
    for name, holdout in intended_holdout(job.settings, corpus).items():
        own = [selection for selection in selections if selection.source == name]
        by_source[name] = corpus.accounting[name] | {"holdout": own[0].holdout if own else holdout}
        for unit in ("documents", "sentences"):
            fates: Counter[str] = sum((getattr(each, unit) for each in own), Counter())
            dropped = {reason: fates[reason] for reason in _DROPS}
            kept = with_dropped(by_source[name][unit], dropped)
            by_source[name][unit] = kept | {"held_out": kept.get("held_out", 0) + fates["held_out"]}
    return Accounting(by_source)


def _source(shard: SentenceShard) -> str:
    return shard.source


def _works(table: pa.Table, pages: NDArray[np.uint32]) -> Iterator[Work]:
    for row in np.flatnonzero(pc.not_equal(table["work"], "").to_numpy()).tolist():
        end = int(np.searchsorted(pages, np.uint32(row), "right"))
        yield Work(table["work"][row].as_py(), table["document"][row].as_py(), range(row, end))


def _count_fates(fates: NDArray[np.int64]) -> Counter[str]:
    return Counter(dict(zip(FATES, np.bincount(fates).tolist(), strict=False)))
