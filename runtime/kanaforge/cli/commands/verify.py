"""Check a model against its manifest, its schemas and the sums that must agree.

The exit status is 1 if anything is wrong.
"""

import argparse
from dataclasses import asdict

from kanaforge.cli import options
from kanaforge.cli.output import print_json, printable
from kanaforge.cli.progress import progress
from kanaforge_schemas.errors import ModelError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model_option(parser)
    options.add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kanaforge.model.tables import ModelTables
    from kanaforge.tables.verification import verify

    tables = ModelTables.open(arguments.model)
    with progress("checking rows") as advance:
        checks = verify(tables, advance)
    problems = [problem for check in checks for problem in check.problems]
    if arguments.json:
        results = [asdict(check) for check in checks]
        print_json({"model": str(tables.folder), "ok": not problems, "checks": results})
    else:
        for check in checks:
            print(f"{'FAILED' if check.problems else 'ok':<6}  {check.name}")
            for problem in check.problems:
                print(f"{'':<8}- {printable(problem)}")
    if problems:
        raise ModelError(f"the model at {tables.folder} is damaged: {problems[0]}")
