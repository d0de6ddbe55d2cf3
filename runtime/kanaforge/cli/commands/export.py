"""Copy out the part of a model that converting needs, with its licence notices.

The copy has no tables, so it serves convert, check and evaluate, but not the other commands.
"""

import argparse
from contextlib import suppress
from pathlib import Path

from kanaforge.cli import options
from kanaforge.cli.output import print_json, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model_option(parser)
    parser.add_argument(
        "--output", required=True, type=Path, metavar="DIR", help="a new or empty folder"
    )
    parser.add_argument(
        "--max-mb",
        type=_megabytes,
        metavar="N",
        help="keep what is worth most, in so many million bytes (default 80; inf for everything)",
    )
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.model.exporting import export_model

    output = arguments.output.absolute()
    export_model(arguments.model, output, arguments.max_mb)
    size = sum(path.stat().st_size for path in output.rglob("*") if path.is_file())
    if arguments.json:
        print_json({"output": str(output), "bytes": size})
    else:
        print(printable(f"wrote {arguments.output}: {size / 1e6:,.1f} MB"))


def _megabytes(text: str) -> float:
    with suppress(ValueError):
        if (size := float(text)) > 0:
            return size
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
