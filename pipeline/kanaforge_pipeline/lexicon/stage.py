"""The dictionary, the corpus's forms and its glosses to the `lexicon` and `word_traits` tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from kanaforge.user_words.dictionaries.reader import parse_dictionary
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.lexicon.candidates import gather_candidates
from kanaforge_pipeline.lexicon.entries import price_entries
from kanaforge_pipeline.ngrams.estimating.costs import estimate
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.reranking.traits import standard_spellings, word_traits
from kanaforge_pipeline.runners.stage import Task
from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.storage.parquet import WrittenFile, read_table, write_batches, write_table
from kanaforge_pipeline.tokens.stage import dictionary_path
from kanaforge_pipeline.tokens.vocabulary.stage import forms_path
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.reranking_tables import WORD_TRAITS
from kanaforge_schemas.tables import CLASSES, LEXICON

_GLOSSES = pa.schema({"surface": pa.string(), "reading": pa.string(), "count": pa.int64()})
_MERGED_AT_ONCE = 100


def plan(state: BuildState) -> list[Task]:
    return [partial(write_lexicon, state.job, state.parameters, state.glosses)]


def collect(state: BuildState, results: list[list[WrittenFile]]) -> BuildState:
    return replace(state, written=(*state.written, *results[0]))


def write_lexicon(
    job: Job, parameters: Parameters, gloss_files: Sequence[str]
) -> list[WrittenFile]:
    settings, vocabulary = job.settings, load_vocabulary(job.folder)
    word_costs = -np.log(estimate(job, parameters, 1, 0, None).probability)
    batches, standards = [], pa.nulls(len(vocabulary), pa.string())
    if settings.tokenizer == "sudachi":  # the other tokenizer's words have no readings
        glosses = _read_glosses(gloss_files)
        extra = [
            entry
            for path in settings.dictionaries
            for entry in parse_dictionary(files.read_bytes(path), path)
        ]
        dictionary = read_table(dictionary_path(job))
        entries = gather_candidates(dictionary, _heard(job, parameters), glosses, extra)
        classes = read_table(files.join(job.folder, CLASSES.file()))
        batches.append(price_entries(entries, glosses, vocabulary, word_costs, classes))
        standards = standard_spellings(entries, batches[0]["word_id"], len(vocabulary))
    weights = dict(zip(settings.source_names, parameters.weights_at(1), strict=True))
    corpus = [name for name in weights if name not in settings.annotated_sources]
    traits = word_traits(vocabulary, standards, weights, corpus)
    return [
        write_batches(job.folder, LEXICON, batches),
        write_table(job.folder, WORD_TRAITS, traits),
    ]


def _heard(job: Job, parameters: Parameters) -> pa.Table:
    """How often each word had each reading, with the sources weighted."""
    forms = read_table(forms_path(job)).rename_columns({"word": "surface"})
    counts = np.asarray(forms["count"])
    weights = parameters.weights.take(np.asarray(forms["source"]))
    # The usual token weighs 1, so that the counts keep their scale.
    weighted = counts * weights / np.median(np.repeat(weights, np.minimum(counts, 10)))
    return forms.drop_columns("count").append_column("count", [weighted])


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
