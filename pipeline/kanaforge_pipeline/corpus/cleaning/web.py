"""What copied text carries: addresses, entities, HTML tags and a terminal's colour codes."""

import html
import re

from kanaforge_pipeline.corpus.cleaning.document import HOLE

_URL = re.compile(r"https?://[!#-'*-;=?-Z_a-z~]+")
_ENTITY = re.compile(r"&#?[0-9A-Za-z]{1,10};")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")
_RUBY_TEXT = re.compile(r"<(r[tp])>[^<>]*+</\1>")
_TAG_END = r"(?:\s[^<>]*+|/)?>"
_BREAK_TAG = re.compile(
    rf"</?(?:br|p|div|li|[uod]l|d[dt]|hr|h\d|blockquote|center|poem|details|summary){_TAG_END}",
    re.IGNORECASE,
)
_INLINE_TAG = re.compile(
    r"</?(?:[abiusq]|span|font|small|big|su[bp]|em|strong|code|tt|var|kbd|samp|cite|abbr|dfn|ins"
    rf"|del|strike|mark|bd[io]|wbr|ruby|rb|img|section|noinclude|onlyinclude){_TAG_END}",
    re.IGNORECASE,
)


def remove_tags(text: str) -> str:
    """Only tags of HTML: `vector<int>` and `<eos>` are text."""
    if "<" not in text:
        return text
    return _INLINE_TAG.sub("", _BREAK_TAG.sub("\n", _RUBY_TEXT.sub("", text)))


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def mark_entities(text: str) -> str:
    return _ENTITY.sub(HOLE, text) if "&" in text else text


def mark_addresses(text: str) -> str:
    return _URL.sub(HOLE, text) if "/" in text else text


def remove_colours(text: str) -> str:
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text
