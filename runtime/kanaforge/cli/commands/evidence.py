"""Show the sentences in which an n-gram was counted.

Give the n-gram word by word; `<eos>` is the start or the end of a sentence. With the pipeline
extra installed, unspaced Japanese is split into words.
"""

import argparse
from dataclasses import asdict

from kanaforge.cli import options
from kanaforge.cli.output import print_json, print_table, printable
from kanaforge.cli.progress import progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", type=options.text, metavar="WORD")
    options.add_model_option(parser)
    options.add_limit_options(parser, "matches")
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.tables.counts import NgramCounts
    from kanaforge.tables.evidence import find_evidence
    from kanaforge.tables.typed_text import typed_phrase
    from kanaforge_schemas.tables import SENTENCES

    counts = NgramCounts.load(arguments.model)
    ngram = typed_phrase(counts, arguments.words)
    with progress(
        "searching sentences", counts.tables.manifest.rows.get(SENTENCES.name)
    ) as advance:
        evidence = find_evidence(counts, ngram, arguments.limit, advance)
    if arguments.json:
        print_json(asdict(evidence))
        return

    print(printable(f"n-gram: {' '.join(ngram)}"))
    if unknown := evidence.unknown_words:
        print(printable(f"Not in the vocabulary: {' '.join(unknown)} (put spaces between words)"))
    if evidence.count is not None:
        print(f"count in the table: {evidence.count:,}")
    sources = ", ".join(f"{name} {count:,}" for name, count in evidence.matches_by_source.items())
    print(printable(f"matches: {evidence.match_count:,}" + (f" ({sources})" if sources else "")))
    if evidence.matches:
        print()
        print_table(
            ("source", "title", "sentence"),
            [(m.source, m.title, f"{m.before}【{m.match}】{m.after}") for m in evidence.matches],
        )
    if hidden := evidence.match_count - len(evidence.matches):
        print(f"… and {hidden:,} more; --all shows them")
