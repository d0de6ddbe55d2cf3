"""Measure cross-entropy and perplexity for each order and alpha, beside Kneser-Ney.

FILE is plain text, split as the model's corpus was; Japanese needs the pipeline extra. Without
FILE, the build's held-out sentences are used.
"""

import argparse
import math
from dataclasses import asdict
from typing import TYPE_CHECKING

from kanaforge.cli import options
from kanaforge.cli.output import print_json, print_table
from kanaforge.cli.progress import progress
from kanaforge_schemas.errors import InputError

if TYPE_CHECKING:
    from kanaforge.tables.perplexity import Perplexities, SmoothingResult

_ALPHAS = (0.0, 0.0001, 0.001, 0.01, 0.1, 1.0)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE")
    options.add_model_option(parser)
    parser.add_argument(
        "--order", type=int, action="append", metavar="N", help="repeatable (default: all)"
    )
    parser.add_argument(
        "--alpha",
        type=float,
        action="append",
        help=f"repeatable (default: {', '.join(f'{alpha:g}' for alpha in _ALPHAS)})",
    )
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.tables.counts import NgramCounts
    from kanaforge.tables.perplexity import encode_text, held_out_text, measure_perplexities
    from kanaforge.tables.typed_text import split_text
    from kanaforge.text.files import decode, read_file

    counts = NgramCounts.load(arguments.model)
    with progress("reading the text"):
        if arguments.file is None:
            text = held_out_text(counts.tables, counts.vocabulary)
        else:
            content = decode(read_file(arguments.file), arguments.file)
            text = encode_text(
                counts.vocabulary, split_text(counts.tables.manifest.tokenizer, content)
            )
    if len(text.words.ids) == 1:
        raise InputError(f"{arguments.file} holds no sentence that this model's build would count")
    orders = arguments.order or range(1, counts.order + 1)
    with progress("looking up rows") as advance:
        result = measure_perplexities(counts, text, orders, arguments.alpha or _ALPHAS, advance)
    if arguments.json:
        print_json(asdict(result))
    else:
        _print_text(result)


def _print_text(result: Perplexities) -> None:
    print(f"{result.sentences:,} sentences, {result.words:,} words, {result.positions:,} positions")
    print(f"unknown words: {result.unknown_words:,} ({result.unknown_word_rate:.2%})")
    print(f"{result.unknown_word_policy} |V| = {result.vocabulary_size:,}\n")
    rows = [
        (
            score.smoothing,
            score.order,
            "" if score.alpha is None else f"{score.alpha:g}",
            _number(score.cross_entropy_bits),
            _number(score.perplexity),
            _why_infinite(score),
        )
        for score in result.scores
    ]
    print_table(("smoothing", "order", "α", "bits a word", "perplexity", ""), rows, "<>>>><")
    print()
    if result.best_additive and result.best_additive != result.best:
        print(f"best from the counts alone: {_name(result.best_additive)}")
    print(f"best: {_name(result.best)}")


def _number(value: float) -> str:
    return f"{value:,.4f}" if math.isfinite(value) else "infinite"


def _why_infinite(score: SmoothingResult) -> str:
    causes = {
        "zero probability": score.zero_probabilities,
        "unseen history": score.unseen_histories,
    }
    return ", ".join(f"{cause} at {count:,} positions" for cause, count in causes.items() if count)


def _name(score: SmoothingResult) -> str:
    alpha = f", α = {score.alpha:g}" if score.alpha else ""
    return f"{score.smoothing}, order {score.order}{alpha}, perplexity {_number(score.perplexity)}"
