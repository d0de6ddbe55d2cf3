"""Export the Kneser-Ney model in ARPA format, as KenLM reads it.

A word with a part of speech is written as spelling/part-of-speech.
"""

import argparse
import os
from pathlib import Path

from kanaforge.cli import options
from kanaforge.cli.output import print_json, printable
from kanaforge.cli.progress import progress
from kanaforge_schemas.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model_option(parser)
    parser.add_argument("--output", required=True, type=Path, metavar="FILE")
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.model.tables import ModelTables
    from kanaforge.tables.arpa import write_arpa
    from kanaforge_schemas.tables import COSTS

    tables = ModelTables.open(arguments.model)
    output = arguments.output.resolve()
    if output.exists() and not output.is_file():
        raise InputError(f"--output {arguments.output} is not a regular file")
    if output.is_relative_to(tables.folder):
        raise InputError(f"--output {arguments.output} is inside a version, which never changes")
    rows = sum(tables.manifest.rows.get(table.name, 0) for table in COSTS.values())
    draft = output.with_name(f"{output.name}.{os.getpid()}.partial")
    try:
        with draft.open("wb") as file, progress("writing n-grams", rows) as advance:
            sizes = write_arpa(tables, file, advance)
        draft.replace(output)
    except OSError as error:
        raise InputError(f"cannot write {arguments.output}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()

    if arguments.json:
        print_json({"output": str(output), "bytes": output.stat().st_size, "ngrams": sizes})
    else:
        ngrams = ", ".join(f"{size:,} {order}-grams" for order, size in enumerate(sizes, start=1))
        print(printable(f"wrote {arguments.output}: {ngrams}"))
