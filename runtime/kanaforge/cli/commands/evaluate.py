"""Measure accuracy on test sets, and compare it with a baseline.

Exits with status 1 if a --must case regressed or, without a baseline, if one is wrong.
"""

import argparse
from typing import TYPE_CHECKING

from kanaforge.cli import options
from kanaforge.cli.output import print_json
from kanaforge.cli.progress import progress
from kanaforge_schemas.errors import InputError, KanaforgeError

if TYPE_CHECKING:
    from kanaforge.converter import Converter
    from kanaforge.weights import RerankingWeights


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a test set")
    options.add_converter_options(parser)
    parser.add_argument("--errors", action="store_true", help="list every wrong conversion")
    options.add_json_option(parser)
    group = parser.add_argument_group(
        "comparison",
        "With --must or --should, and weights from flags or --config, the baseline is by default "
        "the model with its own weights.",
    )
    for role, meaning in (("must", "may never regress"), ("should", "are listed if they change")):
        group.add_argument(
            f"--{role}", action="append", default=[], metavar="FILE", help=f"cases that {meaning}"
        )
    group.add_argument("--baseline-model", metavar="DIR", help="compare with another model")
    group.add_argument("--baseline-config", metavar="FILE", help="compare with other weights")


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.accuracy.cases import read_cases, short_names
    from kanaforge.accuracy.comparison import compare
    from kanaforge.accuracy.scoring import score_cases
    from kanaforge.cli import accuracy_report as report

    roles: dict[str, report.Role] = dict.fromkeys(arguments.files, "test")
    roles |= dict.fromkeys(arguments.should, "should") | dict.fromkeys(arguments.must, "must")
    if not roles:
        raise InputError("give at least one test set: FILE, --must FILE or --should FILE")
    test_sets = [read_cases(path) for path in roles]
    converter = options.load_converter(arguments)
    weights = options.chosen_weights(arguments, converter)
    baseline = _baseline(arguments, converter, weights)

    results = []
    with progress("Converting", sum(map(len, test_sets)) * (2 if baseline else 1)) as advance:
        for name, role, cases in zip(short_names([*roles]), roles.values(), test_sets, strict=True):
            scores = score_cases(converter, cases, weights, advance)
            comparison = None
            if baseline:
                comparison = compare(score_cases(baseline[0], cases, baseline[1], advance), scores)
            results.append(report.FileResult(name, role, scores, comparison))

    if arguments.json:
        print_json({**report.as_json(results, arguments.errors), "weights": weights.to_dict()})
    else:
        print(report.as_text(results, arguments.errors), flush=True)
    if failures := sum(result.must_failures for result in results):
        raise KanaforgeError(
            f"--must cases {'that regressed' if baseline else 'wrong'}: {failures}"
        )


def _baseline(
    arguments: argparse.Namespace, converter: Converter, weights: RerankingWeights
) -> tuple[Converter, RerankingWeights] | None:
    implied = (arguments.must or arguments.should) and weights != converter.weights
    if not (arguments.baseline_model or arguments.baseline_config or implied):
        return None
    if arguments.baseline_model:
        converter = options.load_converter(arguments, arguments.baseline_model)
    return converter, options.configured_weights(arguments.baseline_config, converter)
