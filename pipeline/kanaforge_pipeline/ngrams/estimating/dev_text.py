"""The right answers of the `--dev` files, as vocabulary ids."""

import numpy as np
import pyarrow as pa

from kanaforge.accuracy.cases import parse_cases
from kanaforge.text.normalize import normalize
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.ngrams.estimating.kneser_ney import Floats
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.tokens import sudachi, whitespace
from kanaforge_pipeline.tokens.shards import forms_table
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary

MAX_CASES_IN_FILE = 10_000


def read_dev_sentences(job: Job) -> tuple[pa.ListArray, Floats]:
    """The sentences and a weight for each, such that long sentences do not outvote short ones."""
    answers = [
        case.answers[0]
        for path in job.settings.dev
        for case in parse_cases(files.read_bytes(path), path)[:MAX_CASES_IN_FILE]
    ]
    if job.settings.tokenizer == "sudachi":
        tokenized = sudachi.tokenize(normalize(answer)[:2000] for answer in answers)
    else:
        tokenized = whitespace.tokenize(answers)
    ids = load_vocabulary(job.folder).ids(forms_table(tokenized.forms))
    sentences = pa.ListArray.from_arrays(tokenized.offsets, ids.take(tokenized.tokens))
    lengths = np.diff(tokenized.offsets) + 1
    return sentences, lengths.mean() / lengths
