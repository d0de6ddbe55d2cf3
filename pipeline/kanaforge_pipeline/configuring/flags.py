"""The flags of `build` and `sentences`. They beat `build.yml`, and add to its lists."""

import argparse
import glob
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from kanaforge_pipeline.configuring import options
from kanaforge_pipeline.configuring.options import BUILD_OPTIONS, GATE_OPTIONS, SOURCE_KINDS, Option
from kanaforge_pipeline.settings import BuildSettings, GateSettings, Source, SourceKind
from kanaforge_schemas.errors import InputError

if TYPE_CHECKING:
    from kanaforge_pipeline.configuring.build_file import BuildFile


def add_source_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "sources",
        "Each is a file, a folder or a glob, and repeatable. NAME defaults to the flag's name.",
    )
    for kind, meaning in SOURCE_KINDS.items():
        group.add_argument(
            f"--{kind}", action="extend", nargs="+", default=[], metavar="[NAME=]PATH", help=meaning
        )
    group.add_argument(
        "--encoding",
        action="append",
        default=[],
        metavar="[NAME=]ENCODING",
        help="of the source NAME; else of the --text sources, or of all if there is none "
        "(default UTF-8, and Shift_JIS for --aozora)",
    )
    group.add_argument(
        "--text-field",
        action="append",
        default=[],
        metavar="[NAME=]FIELD",
        help="the text's column, by name or number, or its JSON key, which may be nested, as "
        "in utterances[].text; NAME as for --encoding (default text)",
    )
    for flag, metavar, meaning in (
        ("--format", "FORMAT", "plain, csv, tsv, parquet, json, jsonl, html or markdown"),
        ("--markup", "MARKUP", "html or markdown, if the text field is written in it"),
    ):
        group.add_argument(
            flag, action="append", default=[], metavar=f"[NAME=]{metavar}", help=meaning
        )
    group.add_argument(
        "--keep-old-orthography", action="store_true", help="keep works in pre-war spelling"
    )
    parser.add_argument("--config", metavar="build.yml", help="the settings, in a file")


def add_build_flags(parser: argparse.ArgumentParser) -> None:
    add_source_flags(parser)
    add_options(parser, BUILD_OPTIONS)
    parser.add_argument(
        "--prune-cache", action="store_true", help="then remove the cache entries no longer used"
    )
    gate = parser.add_argument_group(
        "gate", "How much worse than the current model a new one may be, and still be published."
    )
    add_options(gate, GATE_OPTIONS)
    gate.add_argument("--no-gate", action="store_true", help="publish whatever the gate finds")


def add_options(parser: argparse._ActionsContainer, declared: Iterable[Option]) -> None:
    for option in declared:
        parser.add_argument(
            option.flag,
            dest=option.key,
            type=argument_type(option.parse),
            action="append" if option.repeated else "store",
            metavar=option.metavar,
            help=option.help + ("; repeatable" if option.repeated else ""),
        )


def chosen_sources(arguments: argparse.Namespace, file: BuildFile) -> tuple[Source, ...]:
    sources = list(file.sources)
    for kind in SOURCE_KINDS:
        sources += [_source(cast(SourceKind, kind), text) for text in getattr(arguments, kind)]
    if not sources:
        flags = ", ".join(f"--{kind}" for kind in SOURCE_KINDS)
        raise InputError(f"no sources: give one of {flags}, or `sources` in a --config file")
    for key in ("encoding", "text_field", "format", "markup"):
        for text in getattr(arguments, key):
            sources = _with_option(sources, key, text, options.SOURCE_OPTIONS[key])
    if arguments.keep_old_orthography:
        sources = [replace(source, keep_old_orthography=True) for source in sources]
    return tuple(dict.fromkeys(sources))


def chosen_settings(arguments: argparse.Namespace, file: BuildFile) -> BuildSettings:
    sources = chosen_sources(arguments, file)
    values = _overridden(file.settings, arguments, BUILD_OPTIONS)
    gate = _overridden(file.gate, arguments, GATE_OPTIONS)
    if "output" not in values:
        raise InputError("no output folder: give --output, or `output` in a --config file")
    if arguments.no_gate:
        gate["enabled"] = False
    if arguments.prune_cache:
        values["prune_cache"] = True
    return checked_settings(sources, values, gate, arguments.config)


def checked_settings(
    sources: tuple[Source, ...], values: dict[str, Any], gate: dict[str, Any], where: str
) -> BuildSettings:
    if "base" in values:
        from kanaforge_pipeline.configuring.base import on_base  # Arrow is slow to import

        values = on_base(values)
    settings = BuildSettings(sources, gate=GateSettings(**gate), **values)
    sources = settings.all_sources
    by_folded_name: dict[str, str] = {}
    for source in sources:
        # Names become column names, which SQL engines compare without case.
        if (other := by_folded_name.setdefault(source.name.lower(), source.name)) != source.name:
            raise InputError(f"the source names {other} and {source.name} differ only in case")
    if settings.prune_cache and not settings.cache:
        raise InputError("there is no cache to prune: give --cache")
    for name in settings.source_weights:
        _check_source_name(name, sources, f"{where}: source_weights")
    return settings


def _overridden(
    from_file: dict[str, Any], arguments: argparse.Namespace, declared: Iterable[Option]
) -> dict[str, Any]:
    values = dict(from_file)
    for option in declared:
        if (given := getattr(arguments, option.key)) is None:
            continue
        items = given if option.repeated else [given]
        if option.parse is options.path:
            items = [options.absolute(item, os.getcwd()) for item in items]
        if option.repeated:
            values[option.key] = tuple(dict.fromkeys([*values.get(option.key, ()), *items]))
        else:
            values[option.key] = items[0]
    return values


def _source(kind: SourceKind, text: str) -> Source:
    name, equals, path = text.partition("=")
    if not (equals and options.SOURCE_NAME.fullmatch(name)) or _exists(text):
        name, path = kind, text
    if not path:
        raise InputError(f"--{kind} {text!r} names no file")
    return Source(name, kind, options.absolute(path, os.getcwd(), pattern=True))


def _exists(pattern: str) -> bool:
    return os.path.exists(pattern) or any(glob.iglob(pattern, recursive=True))


def _with_option(
    sources: list[Source], key: str, text: str, parse: Callable[[str], Any]
) -> list[Source]:
    flag = "--" + key.replace("_", "-")
    name, _, value = text.rpartition("=")
    try:
        change = {key: parse(value)}
    except ValueError as error:
        raise InputError(f"{flag} must be {error}, not {value!r}") from error
    if name:
        _check_source_name(name, sources, flag)
        chosen = [source for source in sources if source.name == name]
    else:
        chosen = [source for source in sources if source.kind == "text"] or sources
    return [replace(source, **change) if source in chosen else source for source in sources]


def _check_source_name(name: str, sources: Iterable[Source], where: str) -> None:
    names = sorted({source.name for source in sources})
    if name not in names:
        raise InputError(f"{where}: no source is named {name!r}; there are {', '.join(names)}")


def argument_type(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def parse_argument(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"must be {error}, not {text!r}") from error

    return parse_argument
