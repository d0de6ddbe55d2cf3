"""The dictionary, the corpus's forms and its glosses to the `lexicon` table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import xxhash

from kanaforge.user_words.dictionaries.entry import DictionaryEntry
from kanaforge.user_words.dictionaries.reader import parse_dictionary
from kanaforge_pipeline.corpus.sources.reading import Corpus
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.lexicon import dictionary, rows
from kanaforge_pipeline.lexicon.gathering import gather_entries
from kanaforge_pipeline.lexicon.pricing import price_entries
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams
from kanaforge_pipeline.ngrams.estimating.costs import estimate_unigrams
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.cached import is_whole, kept_on_this_machine, write_cached
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_batches
from kanaforge_pipeline.tokens.tokenizing import tokenizer_version
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.tables import CLASSES, LEXICON

_GLOSSES = pa.schema({"surface": pa.string(), "reading": pa.string(), "count": pa.int64()})
_STANDARDS = pa.schema({"standard": pa.string(), "heard": pa.float64(), "word_id": pa.int32()})
_MERGED_AT_ONCE = 100


@dataclass(frozen=True)
class CachedDictionary:
    cache_files: tuple[str, ...]
    """Sudachi's dictionary as a table. The other tokenizer has none."""


@dataclass(frozen=True)
class WrittenLexicon:
    files: tuple[WrittenFile, ...]
    standards: str
    """Parquet: the `word_id`, `standard` spelling and `heard` count of the counted words' rows."""


def cache_dictionary(job: Job, _start: list[None]) -> CachedDictionary:
    if job.settings.tokenizer != "sudachi":
        return CachedDictionary(())
    code = b"".join(Path(module.__file__ or "").read_bytes() for module in (dictionary, rows))
    version = xxhash.xxh3_64_hexdigest(code + tokenizer_version("sudachi").encode())
    path = files.join(job.cache, "tokens", name := f"dictionary-{version}.parquet")
    if not is_whole(path):
        write_cached(path, kept_on_this_machine(name, dictionary.list_dictionary))
    return CachedDictionary((path,))


def write_lexicon(
    job: Job,
    listed: CachedDictionary,
    corpus: Corpus,
    words: ListedWords,
    counted: CountedNgrams,
    parameters: Parameters,
) -> WrittenLexicon:
    settings, vocabulary = job.settings, load_vocabulary(job.folder)
    word_costs = -np.log(estimate_unigrams(counted.families[0], parameters).probability)
    batches, standards = [], _STANDARDS.empty_table()
    if settings.tokenizer == "sudachi":  # the other tokenizer's words have no readings
        glosses = _read_glosses(corpus.glosses)
        extra = [
            entry
            for path in settings.dictionaries
            for entry in parse_dictionary(files.read_bytes(path), path)
        ]
        for path in corpus.entries:
            extra += [DictionaryEntry(**row) for row in read_table(path).to_pylist()]
        known = read_table(listed.cache_files[0])
        entries = gather_entries(known, _heard(words, parameters), glosses, extra)
        classes = read_table(files.join(job.folder, CLASSES.file()))
        batches.append(price_entries(entries, glosses, vocabulary, word_costs, classes))
        standards = entries.select(["standard", "heard"])
        ids = batches[0]["word_id"]
        standards = standards.append_column("word_id", [ids]).filter(ids >= 0)
    write_cached(path := job.scratch_file("standards.parquet"), standards)
    return WrittenLexicon((write_batches(job.folder, LEXICON, batches),), path)


def _heard(words: ListedWords, parameters: Parameters) -> pa.Table:
    """How often each word had each reading, with the sources weighted."""
    weights, parts = parameters.weights, []
    presence = np.zeros(len(weights))
    for forms in map(read_table, words.forms):
        counts, sources = np.asarray(forms["count"]), np.asarray(forms["source"])
        presence += np.bincount(sources, np.minimum(counts, 10), len(weights))
        forms = forms.append_column("weighted", [counts * weights.take(sources)])
        by_form = forms.group_by(["word", "pos", "reading", "lemma"], use_threads=False)
        parts.append(by_form.aggregate([("weighted", "sum")]))
    heard = pa.concat_tables(parts).rename_columns({"word": "surface"})
    # The usual token weighs 1, so that the counts keep their scale.
    usual = np.quantile(weights, 0.5, weights=presence, method="inverted_cdf")
    return heard.append_column("count", [np.asarray(heard["weighted_sum"]) / usual])


def _read_glosses(paths: Sequence[str]) -> pa.Table:
    total = _GLOSSES.empty_table()
    for start in range(0, len(paths), _MERGED_AT_ONCE):
        parts = (read_table(path, _GLOSSES.names) for path in paths[start:][:_MERGED_AT_ONCE])
        merged = pa.concat_tables([total, *(part.cast(_GLOSSES) for part in parts)])
        sums = merged.group_by(["surface", "reading"], use_threads=False).aggregate(
            [("count", "sum")]
        )
        total = sums.rename_columns({"count_sum": "count"}).select(_GLOSSES.names)
    return total
