"""Show the k best paths of a reading, with the costs of each path and each word.

With --expect, also say why that surface lost, or which word is missing for it.
"""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from kanaforge.cli import options
from kanaforge.cli.output import print_json, print_table, printable
from kanaforge.paths import KBestPath
from kanaforge_schemas.words import EOS

if TYPE_CHECKING:
    from kanaforge.tables.explanation import Expectation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reading", type=options.text, metavar="KANA")
    parser.add_argument(
        "-k", type=options.positive_integer, default=10, help="paths (default: %(default)s)"
    )
    parser.add_argument(
        "--expect", type=options.text, metavar="SURFACE", help="the answer that you wanted"
    )
    parser.add_argument(
        "--context",
        type=options.text,
        default="",
        metavar="TEXT",
        help="the text already written to the left",
    )
    options.add_converter_options(parser)
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    converter = options.load_converter(arguments)
    weights = options.chosen_weights(arguments, converter)
    paths = converter.k_best(arguments.reading, arguments.k, weights, arguments.context)
    expected = None
    if arguments.expect is not None:
        from kanaforge.tables.explanation import explain_expected

        expected = explain_expected(
            converter,
            arguments.model,
            arguments.reading,
            arguments.expect,
            paths,
            weights,
            arguments.context,
        )

    if arguments.json:
        print_json(
            {
                "reading": arguments.reading,
                "context": arguments.context,
                "weights": weights.to_dict(),
                "paths": [_path_json(path, arguments.reading) for path in paths],
                "expected": expected and _expectation_json(expected, arguments.reading),
            }
        )
        return
    labelled = {str(rank): path for rank, path in enumerate(paths, start=1)}
    if expected and expected.path and not expected.rank:
        labelled["expected"] = expected.path
    used = (f"{key}={value:g}" for key, value in weights.to_dict().items() if value)
    print(f"weights: {' '.join(used)}\n")
    _print_paths(labelled)
    for label, path in labelled.items():
        print(f"\n{label}: {printable(path.surface)}")
        _print_tokens(path, arguments.reading)
    if expected:
        print()
        _print_verdict(expected, paths[0])


def _path_json(path: KBestPath, reading: str) -> dict[str, Any]:
    names = [field.name for field in fields(path) if not field.name.startswith("_")]
    tokens = [
        {
            **token._asdict(),
            "reading": reading[token.start : token.end],
            "fallback": token.order == 1,
        }
        for token in path.tokens
    ]
    return {name: getattr(path, name) for name in names} | {"tokens": tokens}


def _expectation_json(expected: Expectation, reading: str) -> dict[str, Any]:
    return vars(expected) | {
        "path": expected.path and _path_json(expected.path, reading),
        "missing_word": expected.missing_word and expected.missing_word._asdict(),
    }


def _print_paths(paths: dict[str, KBestPath]) -> None:
    costs = ("rerank", "viterbi", "unigram", "bigram", "unknown_bigram", "ngram")
    features = list({name: None for p in paths.values() for name in p.features if p.features[name]})
    rows = [
        (
            label,
            path.surface,
            *(f"{getattr(path, f'{name}_cost'):.3f}" for name in costs),
            path.unknown_bigram_count,
            path.token_count,
            *(f"{path.features[name]:.3f}" for name in features),
        )
        for label, path in paths.items()
    ]
    print_table(("", "surface", *costs, "fallbacks", "tokens", *features), rows, "><>")


def _print_tokens(path: KBestPath, reading: str) -> None:
    rows = [
        (
            token.surface or EOS,
            reading[token.start : token.end],
            *(f"{cost:.3f}" for cost in (token.unigram_cost, token.bigram_cost, token.ngram_cost)),
            token.order,
            "fallback" if token.order == 1 else "",
            token.pos,
        )
        for token in path.tokens
    ]
    header = ("word", "reading", "unigram", "bigram", "ngram", "order", "", "part of speech")
    print_table(header, rows, "<<>>>><")


def _print_verdict(expected: Expectation, chosen: KBestPath) -> None:
    print(printable(f"{expected.surface} {_verdict(expected, chosen)}"))
    if expected.margins:
        margins = sorted(expected.margins.items(), key=lambda margin: -margin[1])
        rows = [(name, f"{margin:+.3f}") for name, margin in margins if abs(margin) >= 5e-4]
        print_table(("weighted part", "more than the chosen"), rows, "<>")


def _verdict(expected: Expectation, chosen: KBestPath) -> str:
    if missing := expected.missing_word:
        if not all(missing):
            return f"does not fit the reading: {missing.reading or missing.surface} is left over."
        return f"cannot be written: the lexicon has no {missing.surface} read as {missing.reading}."
    if expected.path is None:
        return "cannot be written: its words are in the lexicon, but no path joins them."
    if expected.verdict == "chosen":
        return "is the one chosen."
    margin = expected.path.rerank_cost - chosen.rerank_cost
    if expected.verdict == "not-searched":
        return f"would win by {-margin:.3f}, but the search dropped it before reranking."
    place = f"is number {expected.rank}" if expected.rank else "is not among these paths"
    return f"{place}: it lost to {chosen.surface} by {margin:.3f}."
