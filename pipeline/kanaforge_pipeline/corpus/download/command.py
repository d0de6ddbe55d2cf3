"""The flags of `kanaforge-pipeline download`, and what it does with them."""

import argparse
import re
import shlex
import sys
from pathlib import Path

from kanaforge_schemas.errors import InputError

CORPORA = ("wikipedia", "aozora")
_SITES = {
    "--wikimedia-url": "https://dumps.wikimedia.org",
    "--aozora-url": "https://www.aozora.gr.jp",
    "--aozora-mirror-url": "https://github.com/aozorahack/aozorabunko_text/archive/master.zip",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", metavar="DIR", required=True, help="gets a folder for each corpus"
    )
    parser.add_argument(
        "--contact",
        type=_contact,
        metavar="ADDRESS",
        help="your e-mail or web address, which Wikimedia asks of programs; needed for Wikipedia",
    )
    parser.add_argument("--only", choices=CORPORA, help="default: both")
    parser.add_argument("--sample", action="store_true", help="only 8 MB of the dump, and 50 works")
    for flag, url in _SITES.items():
        parser.add_argument(flag, type=_url, metavar="URL", default=url, help=f"default: {url}")


def run(args: argparse.Namespace) -> None:
    """Fetch the current Wikipedia dump and Aozora Bunko. Run it again to resume or to update."""
    from importlib.metadata import version

    from kanaforge_pipeline.corpus.download.aozora import download_aozora
    from kanaforge_pipeline.corpus.download.client import Client, DownloadError
    from kanaforge_pipeline.corpus.download.folder import CorpusFolder
    from kanaforge_pipeline.corpus.download.wikipedia import download_wikipedia
    from kanaforge_pipeline.storage import files
    from kanaforge_pipeline.storage.locks import locked

    corpora = [args.only] if args.only else CORPORA
    if "wikipedia" in corpora and not args.contact:
        raise InputError("Wikimedia asks who is downloading: give --contact your e-mail address")
    if not files.is_local(args.output):
        raise InputError(f"{args.output}: download to a disk, then copy the files to the bucket")
    client = Client(f"kanaforge/{version('kanaforge')} ({args.contact or 'corpus download'})")
    flags = []
    for corpus in corpora:
        folder = CorpusFolder(Path(args.output, f"{corpus}-sample" if args.sample else corpus))
        folder.path.mkdir(parents=True, exist_ok=True)
        print(f"{corpus}: fetching into {folder.path}", file=sys.stderr)
        with locked(str(folder.path), wait=False) as is_ours:
            if not is_ours:
                raise DownloadError(f"{folder.path}: another download is writing there")
            if corpus == "wikipedia":
                is_new = download_wikipedia(client, args.wikimedia_url, folder, args.sample)
            else:
                sites = args.aozora_url, args.aozora_mirror_url
                is_new = download_aozora(client, *sites, folder, args.sample)
        print(f"{corpus}: {'done' if is_new else 'already up to date'}", file=sys.stderr)
        flags += [f"--{corpus}", str(folder.path)]
    print(f"kanaforge-pipeline build {shlex.join(flags)} --output model")


def _contact(text: str) -> str:
    if not re.fullmatch(r"[ -~]*(?:@|://)[ -~]+", text):
        raise argparse.ArgumentTypeError("expected an e-mail or web address, in ASCII")
    return text


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.-]+(?::\d+)?(?:/[!-~]*)?", text, re.ASCII):
        raise argparse.ArgumentTypeError("expected an http:// or https:// address")
    return text.rstrip("/")
