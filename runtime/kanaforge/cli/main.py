"""Convert kana to kanji with a kanaforge model, and look into the model."""

from collections.abc import Sequence
from importlib import import_module

from kanaforge.cli.process import ArgumentParser, run_program

# Each is a module in `kanaforge.cli.commands`.
COMMANDS = (
    "convert",
    "type",
    "check",
    "evaluate",
    "tune",
    "predict",
    "evidence",
    "perplexity",
    "diff",
    "verify",
    "arpa",
    "export",
)


def main(argv: Sequence[str] | None = None) -> int:
    return run_program("kanaforge", lambda: _run(argv))


def _run(argv: Sequence[str] | None) -> int | None:
    parser = ArgumentParser(prog="kanaforge", description=__doc__)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        command = import_module(f"kanaforge.cli.commands.{name}")
        description = command.__doc__ or ""
        subparser = subparsers.add_parser(
            name, help=description.partition("\n")[0], description=description
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    arguments = parser.parse_args(argv)
    status: int | None = arguments.run(arguments)
    return status
