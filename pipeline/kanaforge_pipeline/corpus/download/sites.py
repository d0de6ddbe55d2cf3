"""The sites that the built-in recipes name. A flag can put another server in the place of each."""

import re
from collections.abc import Mapping

AOZORA_MIRROR = "https://github.com/aozorahack/aozorabunko_text/archive/master.zip"

SITES = {
    "wikimedia_url": "https://dumps.wikimedia.org",
    "aozora_url": "https://www.aozora.gr.jp",
    "aozora_mirror_url": AOZORA_MIRROR,  # Before GitHub, where it lies.
    "github_url": "https://github.com",
    "tatoeba_url": "https://downloads.tatoeba.org",
}


def address(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.-]+(?::\d+)?(?:/[!-~]*)?", text, re.ASCII):
        raise ValueError("an http:// or https:// address in ASCII")
    return text.rstrip("/")


def redirected(url: str, stand_ins: Mapping[str, str]) -> str:
    for site, stand_in in stand_ins.items():
        if f"{url}/".startswith(f"{site}/"):
            return stand_in + url.removeprefix(site)
    return url
