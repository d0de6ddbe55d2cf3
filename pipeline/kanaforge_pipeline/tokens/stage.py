"""Sentence shards to token shards, and Sudachi's dictionary to a table. Both are cached."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files as package_files
from posixpath import basename

import xxhash

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.lexicon.dictionary import list_dictionary
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState, Shard
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import is_whole, write_cached
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.tokens import annotated, sudachi, whitespace
from kanaforge_pipeline.tokens.forms import Tokenized
from kanaforge_pipeline.tokens.shards import forms_path, write_shard

_TOKENIZERS: dict[str, Callable[[Iterable[str]], Tokenized]] = {
    "sudachi": sudachi.tokenize,
    "whitespace": whitespace.tokenize,
    "annotated": annotated.tokenize,
}
# A change to any of these makes the cached shards stale.
_CODE = {
    "kanaforge": ["text/word_classes.py", "text/kana.py"],
    "kanaforge_pipeline": [
        *(f"tokens/{name}.py" for name in (*_TOKENIZERS, "numbering", "forms", "shards")),
        "lexicon/dictionary.py",
    ],
}


def dictionary_path(job: Job) -> str:
    return files.join(job.cache, f"tokens/dictionary-{_version('sudachi')}.parquet")


def plan(state: BuildState) -> list[Task]:
    job = state.job
    distinct = {_tokens_path(job, shard): shard for shard in state.shards}
    tasks: list[Task] = [
        partial(tokenize_shard, _tokenizer(job, shard), shard.sentences, path)
        for path, shard in sorted(distinct.items(), key=lambda item: -item[1].characters)
    ]
    if job.settings.tokenizer == "sudachi":
        tasks.insert(0, partial(cache_dictionary, dictionary_path(job)))
    return tasks


def collect(state: BuildState, results: list[list[str]]) -> BuildState:
    shards = (replace(shard, tokens=_tokens_path(state.job, shard)) for shard in state.shards)
    used = (path for paths in results for path in paths)
    return replace(state, shards=tuple(shards), cache_files=(*state.cache_files, *used))


def tokenize_shard(tokenizer: str, sentences: str, path: str) -> list[str]:
    """Gives the cache files that hold the result."""
    paths = [path, forms_path(path)]
    if not all(map(is_whole, paths)):
        texts = read_table(sentences, ["text"])["text"].to_pylist()
        write_shard(path, _TOKENIZERS[tokenizer](texts))
    return paths


def cache_dictionary(path: str) -> list[str]:
    if not is_whole(path):
        write_cached(path, list_dictionary())
    return [path]


def _tokenizer(job: Job, shard: Shard) -> str:
    settings = job.settings
    is_annotated = settings.tokenizer == "sudachi" and shard.source in settings.annotated_sources
    return "annotated" if is_annotated else settings.tokenizer


def _tokens_path(job: Job, shard: Shard) -> str:
    content = basename(shard.sentences).partition(".")[0]
    return files.join(job.cache, f"tokens/{content}-{_version(_tokenizer(job, shard))}.parquet")


@cache
def _version(tokenizer: str) -> str:
    digest = xxhash.xxh3_64(tokenizer.encode())
    if tokenizer != "whitespace":
        digest.update(sudachi.dictionary_version().encode())
    for package, paths in _CODE.items():
        for path in paths:
            digest.update(package_files(package).joinpath(path).read_bytes())
    return digest.hexdigest()
