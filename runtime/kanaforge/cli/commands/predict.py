"""Show what follows a history, by maximum likelihood, additive smoothing and Kneser-Ney.

Give the history word by word; `<eos>` is the start of a sentence. With the pipeline extra
installed, unspaced Japanese is split into words.
"""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from kanaforge.cli import options
from kanaforge.cli.output import print_json, print_table, printable

if TYPE_CHECKING:
    from kanaforge.tables.prediction import Prediction


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", type=options.text, metavar="WORD")
    options.add_model_option(parser)
    parser.add_argument(
        "--order", type=int, metavar="N", help="use the last N - 1 words (default: the model's)"
    )
    parser.add_argument(
        "--alpha", type=float, default=0.1, help="added to every count (default: %(default)s)"
    )
    options.add_limit_options(parser, "words")
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.tables.counts import NgramCounts
    from kanaforge.tables.prediction import predict
    from kanaforge.tables.typed_text import typed_phrase

    counts = NgramCounts.load(arguments.model)
    history = typed_phrase(counts, arguments.words)
    prediction = predict(counts, history, arguments.order, arguments.alpha, arguments.limit)
    if arguments.json:
        print_json(asdict(prediction))
        return
    for line in _heading(prediction):
        print(printable(line))
    print()
    print_table(
        ("word", "count", "maximum likelihood", f"additive α={prediction.alpha:g}", "Kneser-Ney"),
        [
            (
                each.word,
                f"{each.count:,}",
                *map(_probability, (each.maximum_likelihood, each.additive, each.kneser_ney)),
            )
            for each in prediction.words
        ],
        "<>",
    )
    if hidden := prediction.vocabulary_size - len(prediction.words):
        print(f"… and {hidden:,} more; --all shows them")


def _heading(prediction: Prediction) -> list[str]:
    lines = [
        f"history: {' '.join(prediction.history) or '(none)'}",
        f"order {prediction.order}, C(h) = {prediction.history_count:,}, "
        f"|V| = {prediction.vocabulary_size:,}",
    ]
    if unknown := prediction.unknown_words:
        lines.append(f"Not in the vocabulary: {' '.join(unknown)} (put spaces between words)")
    if not prediction.history_seen:
        lines.append("This history was never seen, so maximum likelihood is undefined.")
        if prediction.alpha:
            lines.append("Additive smoothing is uniform, 1/|V|: that is not evidence.")
    tagged = " ".join(
        "/".join(filter(None, word.values())) for word in prediction.kneser_ney_history
    )
    if tagged != " ".join(prediction.history):
        lines.append(f"Kneser-Ney uses: {tagged or 'no history'}")
    return lines


def _probability(value: float | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:.2e}" if 0 < value < 1e-3 else f"{value:.4f}"
