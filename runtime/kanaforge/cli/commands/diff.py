"""Show what changed between two models.

First the conversions that changed: of the test sets given, or else of the new model's most common
readings. Then sizes, fallback rates, new and lost words, and the largest shifts in counts.
"""

import argparse
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from kanaforge.cli import options
from kanaforge.cli.output import print_json, print_table, printable
from kanaforge.cli.progress import progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a build's output, or one version in it")
    parser.add_argument("new", metavar="NEW")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a test set, as for evaluate")
    options.add_limit_options(parser, "rows of each list")
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.accuracy.cases import read_cases
    from kanaforge.tables.counts import NgramCounts
    from kanaforge.tables.model_diff import compare_models

    cases = [case for path in arguments.files for case in read_cases(path)]
    old, new = NgramCounts.load(arguments.old), NgramCounts.load(arguments.new)
    with progress("comparing rows") as advance:
        changes = asdict(compare_models(old, new, cases, arguments.limit, advance))
    if arguments.json:
        print_json(changes)
        return

    print(f"old: {printable(changes['old'])}\nnew: {printable(changes['new'])}")
    _print_conversions(changes["conversions"])
    _print_sizes("tokens", changes["tokens_by_source"])
    _print_sizes("rows", changes["rows"])
    _print_sizes("bytes", changes["bytes"])
    rates = [("total", changes["unknown_bigram_rate"])]
    rates += changes["unknown_bigram_rate_by_source"].items()
    _print_figures("unknown-bigram rate", rates, ".2%")
    for shifts in changes["counts"]:
        _print_shifts(shifts)


def _print_sizes(title: str, sizes: Mapping[str, Any]) -> None:
    _print_figures(title, list(sizes.items()), ",")


def _print_figures(title: str, figures: list[tuple[str, Any]], style: str) -> None:
    def cells(old: float | None, new: float | None) -> list[str]:
        shown = ["-" if value is None else format(value, style) for value in (old, new)]
        return [*shown, "" if old is None or new is None or old == new else f"{new - old:+{style}}"]

    print()
    rows = [(name, *cells(**pair)) for name, pair in figures]
    print_table((title, "old", "new", "change"), rows, "<>")


def _print_shifts(shifts: Mapping[str, Any]) -> None:
    unit = "words" if shifts["order"] == 1 else "bigrams"
    print(
        f"\n{unit}: {shifts['new']:,} new, {shifts['lost']:,} lost, "
        f"{shifts['changed']:,} with another count"
    )
    for title, key in (("new", "top_new"), ("lost", "top_lost"), ("largest shifts in", "largest")):
        rows = [
            (
                " ".join(shift["ngram"]),
                *(f"{shift[f'{model}_count']:,}" for model in ("old", "new")),
                *(f"{shift[f'{model}_per_million']:,.1f}" for model in ("old", "new")),
            )
            for shift in shifts[key]
        ]
        if rows:
            print()
            header = (f"{title} {unit}", "old", "new", "old per million", "new per million")
            print_table(header, rows, "<>")


def _print_conversions(conversions: Mapping[str, Any]) -> None:
    summary = f"\nconversions: {conversions['changed']:,} of {conversions['compared']:,} changed"
    if conversions["gains"] or conversions["regressions"]:
        summary += f"; {conversions['gains']:,} gains, {conversions['regressions']:,} regressions"
    print(summary)
    if changes := conversions["changes"]:
        print()
        rows = [(c["outcome"] or "", c["reading"], c["old"], c["new"]) for c in changes]
        print_table(("", "reading", "old", "new"), rows)
