"""Build kanaforge models from Japanese text, and manage the versions that are published."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from typing import TYPE_CHECKING

from kanaforge.cli.options import add_json_option
from kanaforge.cli.output import print_json, print_table, printable
from kanaforge.cli.process import ArgumentParser, run_program
from kanaforge_pipeline.configuring import flags, options
from kanaforge_pipeline.corpus.download import command as download
from kanaforge_pipeline.runners.machine import configure_libraries
from kanaforge_pipeline.storage import outages
from kanaforge_schemas.errors import InputError, KanaforgeError
from kanaforge_schemas.layout import VERSIONS

if TYPE_CHECKING:
    from kanaforge_pipeline.configuring.build_file import BuildFile
    from kanaforge_pipeline.release.publishing.output import Output

PROGRAM = "kanaforge-pipeline"
GATE_REJECTED = 3
"""The exit status of a build whose model did not pass the gate."""

_PIPELINE_EXTRA = (
    *("apache_beam", "sudachipy", "sudachidict_core", "tqdm", "zstandard"),
    *("babel", "pyromark", "selectolax"),
)


def main(argv: Sequence[str] | None = None) -> int:
    return run_program(PROGRAM, lambda: _run(argv))


def _run(argv: Sequence[str] | None) -> int | None:
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.run is not _build:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if sys.version_info >= (3, 15):
        raise KanaforgeError("the pipeline needs Python 3.14: Beam has no build for a later one")
    if missing := [name for name in _PIPELINE_EXTRA if find_spec(name) is None]:
        raise KanaforgeError(f"{missing[0]} is missing: pip install 'kanaforge[pipeline]'")
    arguments.beam_flags = others
    configure_libraries()
    outages.set_patience(outages.ON_ONE_MACHINE)
    status: int | None = arguments.run(arguments)
    return status


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog=PROGRAM, description=__doc__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: Callable[[argparse.Namespace], int | None]) -> ArgumentParser:
        text = run.__doc__ or ""
        added: ArgumentParser = commands.add_parser(
            name, help=text.partition("\n")[0], description=text, allow_abbrev=False
        )
        added.set_defaults(run=run, parser=added)
        return added

    build = command("build", _build)
    build.usage = "%(prog)s SOURCES --output DIR [--config build.yml] [options] [Beam's options]"
    flags.add_build_flags(build)
    build.add_argument("--force", action="store_true", help="build even if nothing has changed")
    build.add_argument("--json", action="store_true", help="print the run's summary as JSON")

    sentences = command("sentences", _sentences)
    sentences.usage = "%(prog)s SOURCES [options]"
    flags.add_source_flags(sentences)
    flags.add_options(sentences, [options.TOKENIZER])

    download.add_arguments(command("download", download.run))

    versions = command("versions", _versions)
    _add_folder_flags(versions, "output")
    add_json_option(versions)

    rollback = command("rollback", _rollback)
    _add_folder_flags(rollback, "output")
    rollback.add_argument("--to", metavar="VERSION", help="any version that is kept")

    accept = command("accept", _accept)
    _add_folder_flags(accept, "output")
    accept.add_argument("version", nargs="?", metavar="VERSION", help="default: the newest")

    prune = command("prune-cache", _prune_cache)
    _add_folder_flags(prune, "cache")
    return parser


def _build(arguments: argparse.Namespace) -> int:
    """Build a model, check it against the current one, and publish it.

    Also takes Beam's own options, such as --direct_num_workers and --runner. Exit status: 0 when
    published or unchanged, 1 on failure, 2 for a bad flag, 3 when the gate rejects the model.
    """
    from kanaforge_pipeline.runners.progress import start_logging

    start_logging()
    unknown = arguments.beam_flags
    if unknown:  # first, as a misspelt flag explains a missing setting
        from kanaforge_pipeline.runners.beam_options import check_flags

        check_flags(unknown, arguments.parser)
    file = _build_file(arguments)
    settings = flags.chosen_settings(arguments, file)

    from kanaforge_pipeline.runners.beam_options import beam_options
    from kanaforge_pipeline.runners.driver import run_build

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # how a scheduler says Ctrl-C
    summary = run_build(
        settings, beam_options(unknown, file.beam, arguments.config), force=arguments.force
    )
    if arguments.json:
        print_json(asdict(summary))
    if summary.status == "rejected":
        print(f"{PROGRAM}: {printable(summary.message)}", file=sys.stderr)
        return GATE_REJECTED
    if not arguments.json:
        print(printable(summary.message))
    return 0


def _sentences(arguments: argparse.Namespace) -> None:
    """Print the cleaned sentences, one a line."""
    from kanaforge_pipeline.corpus.sentences import write_sentences

    file = _build_file(arguments)
    tokenizer = arguments.tokenizer or file.settings.get("tokenizer", "sudachi")
    write_sentences(flags.chosen_sources(arguments, file), tokenizer, sys.stdout)


def _versions(arguments: argparse.Namespace) -> None:
    """List the versions that are kept, and the rejected ones with their reasons."""
    listed = _output(arguments).describe_versions()
    if arguments.json:
        print_json(listed)
    else:
        rows = [(each["version"], each["state"], "; ".join(each["objections"])) for each in listed]
        print_table(("version", "state", "the gate's objections"), rows)


def _rollback(arguments: argparse.Namespace) -> None:
    """Go back to the version that the current one replaced."""
    print(f"the current version is now {_output(arguments).roll_back(arguments.to)}")


def _accept(arguments: argparse.Namespace) -> None:
    """Publish a model that the gate has rejected."""
    print(f"the current version is now {_output(arguments).accept(arguments.version)}")


def _prune_cache(arguments: argparse.Namespace) -> None:
    """Remove the cache entries that the latest build of no output has used."""
    from kanaforge_pipeline.release.publishing.cache_use import prune

    print(prune(_folder(arguments, "cache")))


def _add_folder_flags(parser: argparse.ArgumentParser, key: str) -> None:
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument(f"--{key}", metavar="DIR", help=f"the build's {key} folder")
    either.add_argument("--config", metavar="build.yml", help="a file that names that folder")


def _folder(arguments: argparse.Namespace, key: str) -> str:
    folder = getattr(arguments, key) or _build_file(arguments).settings.get(key)
    if not folder:
        raise InputError(f"no {key} folder is named: give --{key}")
    return options.absolute(folder, os.getcwd())


def _output(arguments: argparse.Namespace) -> Output:
    from kanaforge_pipeline.release.publishing.output import REJECTED, Output

    output = Output(_folder(arguments, "output"))
    if not output.ids(VERSIONS) and not output.ids(REJECTED):
        raise InputError(f"{output.folder} holds no versions of a model")
    return output


def _build_file(arguments: argparse.Namespace) -> BuildFile:
    from kanaforge_pipeline.configuring.build_file import BuildFile, read_build_file

    if not arguments.config:
        return BuildFile()
    if "://" in arguments.config:
        _set_storage_options(arguments, BuildFile())
    file = read_build_file(arguments.config)
    paths = [file.settings.get("output"), file.settings.get("cache")]
    if any("://" in path for path in [*paths, *(each.path for each in file.sources)] if path):
        _set_storage_options(arguments, file)
    return file


def _set_storage_options(arguments: argparse.Namespace, file: BuildFile) -> None:
    """Before the first request to a bucket, as Beam keeps the credentials that it makes then."""
    from apache_beam.io.filesystems import FileSystems

    from kanaforge_pipeline.runners.beam_options import beam_options

    FileSystems.set_options(beam_options(arguments.beam_flags, file.beam, arguments.config))
