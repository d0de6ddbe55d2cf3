"""Removes the Markdown and HTML that plain text often carries. Other text passes unchanged."""

import re

from kanaforge_pipeline.corpus.cleaning.document import HOLE
from kanaforge_pipeline.corpus.cleaning.web import decode_entities, mark_addresses, remove_tags

_LINE_MARKS = re.compile(r"\n[ \t]*+(?:(?:#{1,6}|[-*+>]|[0-9]{1,3}\.)[ \t]++)++")
_TABLE_ROW = re.compile(r"\n[ \t]*+\|.*\|[ \t]*+(?=\n)")
_CODE = re.compile(r"``?([^`\n]++)``?")
_EMPHASIS = re.compile(r"\*\*([^*]{1,500}+)\*\*")
_TARGET = r"\((?=[^()\s]*[/.#])[!-'*-~]++\)"
_IMAGE = re.compile(rf"!\[[^\[\]\n]*+\]{_TARGET}")
_LINK = re.compile(rf"\[([^\[\]\n]++)\](?:{_TARGET}|\[(?![0-9a-z]\])[ -Z^-~]*+\])")
_FOOTNOTE_MARK = re.compile(r"\[\^[^\[\]\s]++\]:?")
_ANCHOR = re.compile(r"\{#[-\w]++\}")
_COMMENT = re.compile(r"<!--[^<>]*+(?<=--)>")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")
_WRAPPERS = {"\x1b": _COLOUR_CODE, "<": _COMMENT, "{": _ANCHOR, "*": _EMPHASIS, "`": _CODE}
"""By first character. What a pattern captures stays."""


def strip_markup(text: str) -> str:
    text = _LINE_MARKS.sub("\n", f"\n{text}\n")
    # Most text has none of these marks, and `in` is many times quicker than a pattern.
    if "|" in text:
        text = _TABLE_ROW.sub(f"\n{HOLE}", text)
    if "[" in text:
        text = "".join(_LINK.split(_IMAGE.sub("", _FOOTNOTE_MARK.sub("", text))))
    for mark, pattern in _WRAPPERS.items():
        if mark in text:
            text = "".join(pattern.split(text))
    return mark_addresses(decode_entities(remove_tags(text)))
