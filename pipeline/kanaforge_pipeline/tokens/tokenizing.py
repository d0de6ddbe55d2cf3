"""Sentence shards to token shards, which are cached."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files as package_files
from posixpath import basename

import xxhash

from kanaforge_pipeline.corpus.sources.reading import SentenceShard
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import is_whole
from kanaforge_pipeline.storage.parquet import read_table
from kanaforge_pipeline.tokens import annotated, sudachi, whitespace
from kanaforge_pipeline.tokens.forms import Tokenized
from kanaforge_pipeline.tokens.shards import TokenShard, write_tokens

_TOKENIZERS: dict[str, Callable[[Iterable[str]], Tokenized]] = {
    "sudachi": sudachi.tokenize,
    "whitespace": whitespace.tokenize,
    "annotated": annotated.tokenize,
}
# A change to any of these makes the cached shards stale.
_CODE = {
    "kanaforge": ["text/word_classes.py", "text/kana.py"],
    "kanaforge_pipeline": [
        f"tokens/{name}.py" for name in (*_TOKENIZERS, "numbering", "forms", "shards")
    ],
}


def tokenize_shard(job: Job, sentences: SentenceShard) -> TokenShard:
    tokenizer: str = job.settings.tokenizer
    if tokenizer == "sudachi" and sentences.source in job.settings.annotated_sources:
        tokenizer = "annotated"
    name = f"{basename(sentences.path).partition('.')[0]}-{tokenizer_version(tokenizer)}"
    shard = TokenShard(sentences, files.join(job.cache, f"tokens/{name}.parquet"))
    if not all(map(is_whole, shard.cache_files)):
        texts = read_table(sentences.path, ["text"])["text"].to_pylist()
        write_tokens(shard.path, _TOKENIZERS[tokenizer](texts))
    return shard


@cache
def tokenizer_version(tokenizer: str) -> str:
    digest = xxhash.xxh3_64(tokenizer.encode())
    if tokenizer != "whitespace":
        digest.update(sudachi.dictionary_version().encode())
    for package, paths in _CODE.items():
        for path in paths:
            digest.update(package_files(package).joinpath(path).read_bytes())
    return digest.hexdigest()
