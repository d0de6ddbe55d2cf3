"""The flags of `kanaforge-pipeline download`, and what it does with them."""

import argparse
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from kanaforge_pipeline.configuring.flags import argument_type
from kanaforge_pipeline.corpus.download.sites import SITES, address
from kanaforge_schemas.errors import InputError

if TYPE_CHECKING:
    from kanaforge_pipeline.corpus.download.recipe import RecipeSource

_SAMPLE_MB = 8
_SAMPLE_WORKS = 50
_CONTACT_WANTED = "Wikimedia asks who is downloading: give --contact your e-mail address"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--recipe", metavar="everyday|full|FILE", help="default: all of Wikipedia and Aozora Bunko")
    add("--output", metavar="DIR", required=True, help="gets a folder for each source")
    add(
        "--contact",
        type=argument_type(_contact),
        metavar="ADDRESS",
        help="your e-mail or web address, which Wikimedia asks of programs",
    )
    for flag, meaning in (("--only", "take only this source"), ("--skip", "go on without it")):
        add(flag, action="append", default=[], metavar="SOURCE", help=f"{meaning}; repeatable")
    add("--sample", action="store_true", help="without a recipe: 8 MB of the dump, and 50 works")
    for key, url in SITES.items():
        flag = "--" + key.replace("_", "-")
        add(flag, type=argument_type(address), metavar="URL", help=f"in place of {url}")


def run(args: argparse.Namespace) -> None:
    """Fetch a corpus, and with a recipe write a build.yml. Run it again to resume or to update."""
    from importlib.metadata import version

    from kanaforge_pipeline.corpus.download.client import Client, DownloadError
    from kanaforge_pipeline.corpus.download.fetching import fetch_sources, write_build_file
    from kanaforge_pipeline.storage import files

    sources, output = _chosen_sources(args), Path(args.output)
    if not files.is_local(args.output):
        raise InputError(f"{args.output}: download to a disk, then copy the files to the bucket")
    if not args.contact and any(source.fetch == "wikimedia" for source in sources):
        if not args.recipe:
            raise InputError(_CONTACT_WANTED)
        print(f"{_CONTACT_WANTED}, or it may turn you away", file=sys.stderr)
    client = Client(
        f"kanaforge/{version('kanaforge')} ({args.contact or 'corpus download'})",
        {url: stand_in for key, url in SITES.items() if (stand_in := getattr(args, key))},
    )
    if failures := fetch_sources(client, sources, output):
        causes = "; ".join(f"{name} ({cause})" for name, cause in failures.items())
        skips = " ".join(f"--skip {name.removesuffix('-sample')}" for name in failures)
        raise DownloadError(f"could not fetch {causes}. Run again, or go on without: add {skips}")
    if args.recipe:
        flags = ["--config", str(write_build_file(sources, output))]
    else:
        flags = [flag for each in sources for flag in (f"--{each.kind}", str(output / each.name))]
    print(f"kanaforge-pipeline build {shlex.join(flags)} --output model")


def _chosen_sources(args: argparse.Namespace) -> list[RecipeSource]:
    from dataclasses import replace

    from kanaforge_pipeline.corpus.download.recipe import read_recipe

    if args.recipe and args.sample:
        raise InputError("--sample does not go with --recipe, which says how much to take")
    sources = read_recipe(args.recipe or "full")
    if not args.recipe:
        sources = [each for each in sources if each.kind in ("wikipedia", "aozora")]
    names = [source.name for source in sources]
    if unknown := [name for name in (*args.only, *args.skip) if name not in names]:
        raise InputError(f"no source is named {unknown[0]!r}; there are {', '.join(names)}")
    wanted = set(args.only or names) - set(args.skip)
    if not wanted:
        raise InputError("every source is skipped")
    sources = [source for source in sources if source.name in wanted]
    if args.sample:
        return [
            replace(each, name=f"{each.name}-sample", first_mb=_SAMPLE_MB, works=_SAMPLE_WORKS)
            for each in sources
        ]
    return sources


def _contact(text: str) -> str:
    if not re.fullmatch(r"[ -~]*(?:@|://)[ -~]+", text):
        raise ValueError("an e-mail or web address, in ASCII")
    return text
