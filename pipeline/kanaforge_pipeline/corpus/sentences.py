"""The `sentences` command: the build's first two stages, in this process."""

import tempfile
from collections.abc import Sequence
from typing import TextIO

from kanaforge_pipeline.corpus.selection import selection
from kanaforge_pipeline.corpus.sources.reading import Corpus, list_pieces, read_piece, take_stock
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.settings import BuildSettings, Source, TokenizerName
from kanaforge_pipeline.storage.parquet import read_table


def write_sentences(sources: Sequence[Source], tokenizer: TokenizerName, out: TextIO) -> None:
    """Write the sentences that a build without a holdout would count, one a line.

    They wait in a temporary folder, because repeats are known only when everything is read.
    """
    with tempfile.TemporaryDirectory(prefix="kanaforge-") as folder:
        settings = BuildSettings(tuple(sources), folder, tokenizer=tokenizer, holdout=0.0)
        _, selections = read_and_select(Job(settings, "", folder, folder, folder))
        for shard, path in sorted(item for each in selections for item in each.paths.items()):
            sentences = read_table(shard.path, ["text"])["text"].filter(read_table(path)["counted"])
            out.write("\n".join([*sentences.to_pylist(), ""]))


def read_and_select(job: Job) -> tuple[Corpus, list[selection.Selection]]:
    corpus = take_stock(job, [read_piece(job, piece) for piece in list_pieces(job, [])])
    scanned = [selection.scan_section(job, each) for each in selection.list_sections(job, corpus)]
    groups = selection.judge_sections(job, scanned)
    repeats = [selection.find_repeats(job, group) for group in groups]
    tasks = selection.deal_repeats(job, groups, repeats)
    return corpus, [selection.select_section(job, task) for task in tasks]
