"""Beam's own options, from flags and `build.yml`. Beam would pass over an unknown one."""

import argparse
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec

from apache_beam.options.pipeline_options import PipelineOptions

from kanaforge_pipeline.beam_internals import options_parser
from kanaforge_pipeline.configuring.options import did_you_mean, switch
from kanaforge_schemas.errors import InputError

_DEFAULTS = [
    "--direct_num_workers=0",
    "--direct_running_mode=multi_processing",
    # Tasks read small parts of large files, and Beam would fetch 16 MB for each.
    f"--gcs_read_buffer_size_bytes={1 << 20}",
]


def check_flags(flags: Sequence[str], command: argparse.ArgumentParser) -> None:
    """Exit through the command's parser unless all these flags are Beam's."""
    beam = _parser(flags)
    try:
        _, unknown = beam.parse_known_args(flags)
    except argparse.ArgumentError as error:
        command.error(str(error))
    if unknown:
        word = unknown[0].partition("=")[0]
        hint = did_you_mean(word, [*command._option_string_actions, *beam._option_string_actions])
        command.error(f"unknown argument {word}{hint if word.startswith('-') else ''}")


def beam_options(
    flags: Sequence[str] = (),
    from_file: Mapping[str, Sequence[str]] | None = None,
    file: str | None = None,
) -> PipelineOptions:
    """The flags beat the file's values. Without either, all cores are used."""
    try:
        file_flags = _as_flags(from_file) if from_file else []
    except (InputError, argparse.ArgumentError) as error:
        raise InputError(f"{file}, under beam: {error}") from error
    return PipelineOptions([*_DEFAULTS, *file_flags, *flags])


def _as_flags(values: Mapping[str, Sequence[str]]) -> list[str]:
    parser = _parser(list(values))
    actions = {flag.lstrip("-"): action for flag, action in parser._option_string_actions.items()}
    flags = []
    for key, items in values.items():
        if key not in actions:
            raise InputError(f"unknown key {key!r}{did_you_mean(key, actions)}")
        if actions[key].nargs != 0:
            flags += [f"--{key}={item}" for item in items]
            continue
        try:
            flags += [f"--{key}" for item in items if switch(item)]
        except ValueError as error:
            raise InputError(f"{key} must be {error}") from error
    parser.parse_args(flags)
    return flags


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    if any(word.lstrip("-").startswith("dask_") for word in words):
        require_dask()
    return options_parser()


def require_dask() -> None:
    """Importing the runner declares its options. That is slow, so it is done only when needed."""
    if find_spec("distributed") is None:
        raise InputError("Dask is missing: pip install 'kanaforge[dask]'")
    import_module("apache_beam.runners.dask.dask_runner")
