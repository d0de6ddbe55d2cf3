"""Fit the reranking weights to test sets, and write them to config.yml.

The search starts from the weights that `convert` would use with the same options.
"""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from kanaforge.cli import options
from kanaforge.cli.output import print_json, print_table, printable
from kanaforge.cli.progress import progress

if TYPE_CHECKING:
    from kanaforge.accuracy.tuning.fit import Fit
    from kanaforge.weights import RerankingWeights


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a test set")
    options.add_converter_options(parser, offer_fast=False)
    parser.add_argument(
        "--must",
        action="append",
        default=[],
        metavar="FILE",
        help="cases that must stay right; repeatable",
    )
    parser.add_argument(
        "--method",
        choices=("descent", "grid"),
        default="descent",
        help="descent fits every weight (default); grid tries the four main ones and the clip",
    )
    parser.add_argument(
        "--output",
        metavar="FILE",
        help="where the weights go; its other keys are kept (default: --config, else config.yml)",
    )
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge import config
    from kanaforge.accuracy.cases import Case, read_cases, short_names
    from kanaforge.accuracy.scoring import map_batches
    from kanaforge.accuracy.tuning import descent, grid
    from kanaforge.accuracy.tuning.fit import fit_weights
    from kanaforge.accuracy.tuning.lists import KBestLists, concatenate, decode_lists
    from kanaforge.accuracy.tuning.scale import scale_statistics
    from kanaforge.model.loading import read_corpus_weights

    output = arguments.output or arguments.config or "config.yml"
    config.check_writable(output)
    paths = list(dict.fromkeys(arguments.files))
    test_sets = dict(zip(short_names(paths), map(read_cases, paths), strict=True))
    must_cases = [case for path in arguments.must for case in read_cases(path)]
    converter = options.load_converter(arguments)
    start = options.chosen_weights(arguments, converter)
    # The model's weights and a config's may have been fitted on these very cases.
    unseen = read_corpus_weights(arguments.model)

    with progress("Decoding", sum(map(len, test_sets.values())) + len(must_cases)) as advance:

        def decode(cases: list[Case]) -> KBestLists:
            return concatenate(
                map_batches(lambda some: decode_lists(converter, some), cases, advance)
            )

        files = {name: decode(cases) for name, cases in test_sets.items()}
        must = decode(must_cases) if must_cases else None
    with progress("Searching"):
        search = grid.search if arguments.method == "grid" else descent.search
        fit = fit_weights(files, start, must, search, unseen_start=unseen)
    config.save_weights(output, fit.weights)

    scale = scale_statistics(concatenate(list(files.values())))
    must_errors = must.errors_under(fit.weights).tolist() if must else []
    wrong = [case.reading for case, errors in zip(must_cases, must_errors, strict=True) if errors]
    if arguments.json:
        print_json(
            {
                "output": output,
                "weights": fit.weights.to_dict(),
                "start": start.to_dict(),
                "files": {name: asdict(file) for name, file in fit.files.items()},
                "must_still_wrong": wrong,
                "scale": scale,
            }
        )
        return
    _print_weights(start, fit, scale)
    _print_accuracy(fit)
    for reading in wrong:
        print(f"A --must case that was wrong at the start is still wrong: {printable(reading)}")
    print(f"Wrote {printable(output)}")


def _print_weights(start: RerankingWeights, fit: Fit, scale: dict[str, Any]) -> None:
    from kanaforge.accuracy.tuning.lists import KEYS, PARTS
    from kanaforge.weights import CLIP_KEY

    def show(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    figures = ("mean", "variance", "correlation_with_token_count", "spread_within_list")
    parts = {key: scale["parts"][part] for key, part in zip(KEYS, PARTS, strict=True)}
    before, after = start.to_dict(), fit.weights.to_dict()
    rows = [
        (
            key,
            show(before.get(key)),
            show(after.get(key)),
            *(show(parts.get(key, {}).get(figure)) for figure in figures),
        )
        for key in (*KEYS, CLIP_KEY)
    ]
    header = ("weight", "start", "fitted", "part's mean", "variance", "r with length", "spread")
    print_table(header, rows, "<>")


def _print_accuracy(fit: Fit) -> None:
    rows = [
        (
            name,
            f"{file.cases:,}",
            *(
                f"{rates.exact:.2%} / {rates.character_error_rate:.2%}"
                for rates in (file.start, file.fitted, file.cross_validated, file.best_possible)
            ),
        )
        for name, file in fit.files.items()
    ]
    print("\nExact match / character error rate")
    print_table(
        ("file", "cases", "start", "fitted", "cross-validated", "best possible"), rows, "<>"
    )
