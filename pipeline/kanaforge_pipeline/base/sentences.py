"""The base's `sentences` table to shards, which are then selected and counted like any others."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from kanaforge_pipeline.base import words
from kanaforge_pipeline.corpus.sources.accounting import UNITS
from kanaforge_pipeline.corpus.sources.cache import SentenceCache
from kanaforge_pipeline.corpus.sources.reading import Corpus, SentenceShard
from kanaforge_pipeline.corpus.sources.shards import SHARD_SCHEMA
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.cached import write_cached
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.storage.stored_model import StoredModel
from kanaforge_pipeline.tokens.forms import Form
from kanaforge_pipeline.tokens.shards import Tokens, TokenShard, forms_table
from kanaforge_pipeline.tokens.sudachi import class_form
from kanaforge_pipeline.tokens.tokenizing import tokenize_shard
from kanaforge_schemas.errors import InputError
from kanaforge_schemas.tables import LEXICON, SENTENCES, VOCABULARY

_GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class BaseWords:
    """Parquet files of what the functions in `words` give."""

    forms: str
    glosses: str
    entries: str


@dataclass(frozen=True)
class SentenceFile:
    number: int
    """Below 0, so that the base's sentences come before those of any piece."""
    name: str
    forms: str


def recover_words(job: Job, _start: list[None]) -> BaseWords:
    base = _open(job)
    lexicon = base.read(LEXICON, ["reading", "surface", "word_id", "reading_cost", "origin"])
    found = BaseWords(
        *(job.scratch_file(f"base/{name}.parquet") for name in ("forms", "glosses", "entries"))
    )
    write_cached(found.forms, words.reading_shares(base.read(VOCABULARY), lexicon))
    write_cached(found.glosses, words.glosses(lexicon))
    write_cached(found.entries, words.dictionary_entries(lexicon))
    return found


def list_sentence_files(job: Job, recovered: BaseWords) -> list[SentenceFile]:
    names = _open(job).manifest.table_files(SENTENCES.name)
    return [SentenceFile(n, name, recovered.forms) for n, name in enumerate(names, -len(names))]


def unpack_sentences(job: Job, file: SentenceFile) -> list[TokenShard]:
    """A file has sentences of one source, which are all counted or all held out."""
    table = _open(job).read_file(file.name)
    if not len(table):
        return []
    cache, is_held_out = SentenceCache(job.scratch), table["held_out"][0].as_py()
    rows = _as_shard(table, is_held_out)
    source, characters = table["source"][0].as_py(), pc.sum(rows["characters"]).as_py()
    shard = SentenceShard(file.number, 0, source, cache.path(cache.save_table(rows)), characters)
    if is_held_out:  # the table has no ids for their unknown words
        return [tokenize_shard(replace(job, cache=job.scratch), shard)]
    path = job.scratch_file(f"base/tokens{file.number}.parquet")
    _as_tokens(table, read_table(file.forms)).write(path)
    return [TokenShard(shard, path)]


def add_base(job: Job, corpus: Corpus, recovered: BaseWords, shards: list[TokenShard]) -> Corpus:
    manifest = _open(job).manifest
    # A scheduled build whose base is its own output would count the same text on every run.
    counted = {(file["source"], file["fingerprint"]) for file in manifest.inputs}
    for file in corpus.inputs:
        if file["bytes"] and (file["source"], file["fingerprint"]) in counted:
            raise InputError(f"{file['path']}: the base has counted it already in {file['source']}")
    return replace(
        corpus,
        shards=(*sorted(shard.sentences for shard in shards), *corpus.shards),
        glosses=(*corpus.glosses, recovered.glosses),
        entries=(recovered.entries,),
        inputs=manifest.inputs + corpus.inputs,
        accounting={
            name: _added(account, manifest.accounting.get(name))
            for name, account in corpus.accounting.items()
        },
    )


def _open(job: Job) -> StoredModel:
    assert job.settings.base
    return StoredModel(job.settings.base.folder)


def _as_shard(table: pa.Table, is_held_out: bool) -> pa.Table:
    """The lowest document hash stays held out at any share above 0, and the highest counted."""
    rows, texts = len(table), table["text"]
    hashes = map(xxhash.xxh3_64_intdigest, texts.cast(pa.binary()).to_pylist())
    columns = {
        "title": table["title"],
        "text": texts,
        "document": np.full(rows, 0 if is_held_out else 2**64 - 1, np.uint64),
        "opens_document": np.zeros(rows, np.bool_),
        "sentence": np.fromiter(hashes, np.uint64),
        "characters": pc.utf8_length(texts),
        "may_be_boilerplate": np.zeros(rows, np.bool_),
        "work": pa.repeat("", rows),
    }
    return pa.table(columns, schema=SHARD_SCHEMA)


def _as_tokens(table: pa.Table, forms: pa.Table) -> Tokens:
    sentences = table["word_ids"].combine_chunks()
    ids, form_ids = np.asarray(sentences.flatten()), np.asarray(forms["id"])
    numbers = np.searchsorted(form_ids, np.arange(form_ids[-1] + 1)).take(ids)

    # A word with several readings gets each in its share of the places.
    places = np.flatnonzero((np.bincount(form_ids) > 1).take(ids))
    draws = places * _GOLDEN_RATIO % 1 * 0.999
    numbers[places] = np.searchsorted(forms["up_to"], ids[places] + draws, "right")

    # A class such as <num> has its spelling in the text alone.
    is_class = np.asarray(pc.match_substring_regex(forms["word"], r"^\\*<.+>$"))
    places = np.flatnonzero(is_class.take(numbers))
    edges = np.cumulative_sum(pc.list_flatten(table["lengths"]), include_initial=True)
    text = "".join(table["text"].to_pylist())
    spelled: dict[tuple[int, str], int] = {}
    spans = np.stack([numbers[places], edges[places], edges[places + 1]], axis=1).tolist()
    numbers[places] = [
        spelled.setdefault((number, text[start:end].lstrip(" ")), len(forms) + len(spelled))
        for number, start, end in spans
    ]
    classes = forms.take(pa.array([number for number, _ in spelled], pa.int64())).to_pylist()
    spellings = [
        class_form(surface, row["word"], row["pos"])
        for (_, surface), row in zip(spelled, classes, strict=True)
    ]
    forms = pa.concat_tables([forms.select(Form._fields), forms_table(spellings)])

    is_used = np.bincount(numbers, minlength=len(forms)) > 0
    tokens = (np.cumsum(is_used, dtype=np.int32) - 1).take(numbers)
    return Tokens(forms.filter(is_used), pa.ListArray.from_arrays(sentences.offsets, tokens))


def _added(new: dict[str, Any], base: dict[str, Any] | None) -> dict[str, Any]:
    if base is None:
        return new
    added = dict(new)
    for unit in UNITS:
        added[unit] = {name: new[unit][name] + base[unit][name] for name in ("read", "kept")}
        dropped = Counter(new[unit]["dropped"]) + Counter(base[unit]["dropped"])
        added[unit]["dropped"] = dict(dropped)
    # Selection counts the held-out sentences anew, but it cannot see the base's documents.
    added["documents"]["held_out"] = base["documents"]["held_out"]
    return added
