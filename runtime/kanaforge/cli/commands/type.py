"""Try typing in the terminal, with live conversion, candidates and completions.

Type romaji. What you commit is printed when you leave with Ctrl-D.
"""

import argparse
import sys

from kanaforge.cli import options
from kanaforge.cli.output import printable
from kanaforge_schemas.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_converter_options(parser)
    parser.add_argument(
        "--history", metavar="FILE", help="keep what is learnt here (default: write nothing)"
    )
    parser.add_argument(
        "--romaji", metavar="FILE", help="a romaji table as Mozc exports it, in place of the usual"
    )


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.cli.typing_screen import TypingScreen
    from kanaforge.converter import Converter
    from kanaforge.session.romaji import ROMAJI, read_romaji
    from kanaforge.session.session import Session

    romaji = read_romaji(arguments.romaji) if arguments.romaji else ROMAJI
    if not sys.stdin.isatty():
        raise InputError("standard input is not a terminal; for a pipe, use `kanaforge convert`")
    converter = Converter.load(
        arguments.model, arguments.user_dict, arguments.fast, history=arguments.history
    )
    converter.weights = options.chosen_weights(arguments, converter)
    text = TypingScreen(Session(converter, romaji)).run()
    for line in text.splitlines():
        print(printable(line) if sys.stdout.isatty() else line)
