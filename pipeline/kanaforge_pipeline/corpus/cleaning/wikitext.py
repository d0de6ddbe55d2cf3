"""Reduces an article's wikitext to its running text.

Each step is one pass over the whole article, in the order in which MediaWiki takes them.
"""

import re

from kanaforge_pipeline.corpus.cleaning.document import HOLE, Glosses
from kanaforge_pipeline.corpus.cleaning.templates import expand_templates, outermost_spans
from kanaforge_pipeline.corpus.cleaning.web import (
    decode_entities,
    mark_addresses,
    mark_entities,
    remove_tags,
)

_ATTRIBUTES = r"""(?:[^<>"/]|"[^"<\n]*+"|"|/(?!\s*>))*+"""
_NOTES = "ref|references|includeonly|templatestyles|indicator|categorytree"
_BLOCKS = "gallery|timeline|imagemap|pre|graph|mapframe|inputbox|templatedata|score"
_FORMULAS = "math|chem|ce|hiero|syntaxhighlight|source|maplink"
_OPAQUE_START = re.compile(
    rf"<(?:!--|({_NOTES}|{_BLOCKS}|{_FORMULAS}|nowiki)\b{_ATTRIBUTES}(/\s*)?>)", re.IGNORECASE
)
_OPAQUE_END = {
    name: re.compile(rf"</{name}\s*>" if name else "-->", re.IGNORECASE)
    for name in f"|{_NOTES}|{_BLOCKS}|{_FORMULAS}|nowiki".split("|")
}
_STAND_INS = (
    dict.fromkeys(["", *_NOTES.split("|")], "")
    | dict.fromkeys(_BLOCKS.split("|"), "\n")
    | dict.fromkeys(_FORMULAS.split("|"), HOLE)
)
_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}|<>'*#:;=_"}

_TABLE_EDGE = re.compile(rf"\n[ \t:{HOLE}]*+(?:(\{{\|)|\|\}})")
_HTML_TABLE_EDGE = re.compile(r"<(?:(table)\b[^<>]*+|/table\s*)>", re.IGNORECASE)
# Headings, rows of tables that a template opened, rules, and list items without a sentence.
_NOT_PROSE = re.compile(r"\n(?:(?:=|[ \t]*+[|!]|----).*|[*#:;][^\n。]*+(?=\n))")
_APPENDIX = re.compile(
    r"\n==(?!=) *(?:脚注|注釈|出典|参考文献|参考資料|関連項目|関連文献|関連書籍|外部リンク) *=="
    r"(?:.*+\n(?!==[^=]))*+.*"
)
_LIST_ITEM = re.compile(r"\n[*#].*")
_WRAPPED_LINE = re.compile(r"、\n(?=[^\s*#:;=|!<])")
LIST_MARKS = re.compile(r"\n[*#:;※ ]++")

_LINK_MARKS = re.compile(r"\[\[|\]\](?!\](?!\]))")
_NAMESPACES = "file|image|media|category|ファイル|画像|メディア|カテゴリ"
_HIDDEN = rf"[ _]*(?:(?i:{_NAMESPACES}) *|[a-z]{{2,3}}(?:-[a-z]+)*|simple):"
_HIDDEN_LINK = re.compile(rf"\[\[{_HIDDEN}")
_LINK = re.compile(rf"\[\[(?!{_HIDDEN})(?:[^\[\]|\n]*+\||:?(?:[a-z]+:)*+)([^\[\]\n]++)\]\]")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]++ *+([^\[\]\n]*+)\]")
_QUOTES = re.compile("'''*")
_SWITCH = re.compile("__[A-Z_目次]{2,30}__")
_LEFTOVER_TAG = re.compile(r"<(?:/?(?!eos>|unk>)[A-Za-z]+(?:[ /][^<>\n]*+)?>|!--|/?ref)")
_LEFTOVERS = ("[[", "]]", "{{", "}}", "|", "''", "==", "-->")


def strip_markup(text: str, glosses: Glosses) -> str:
    text = _remove_opaque_elements(f"\n{text}\n")
    text = expand_templates(text, glosses)
    text = _remove_tables(_remove_tables(text, _TABLE_EDGE), _HTML_TABLE_EDGE)
    text = LIST_MARKS.sub("\n", _remove_lines_without_prose(f"{text}\n"))
    text = _remove_hidden_links("".join(_LINK.split(text)))
    text = "".join(_EXTERNAL_LINK.split(text))
    text = _SWITCH.sub("", _QUOTES.sub("", text))
    return mark_leftovers(decode_entities(remove_tags(text)))


def mark_leftovers(text: str) -> str:
    """Whatever still looks like markup becomes a hole."""
    text = mark_addresses(mark_entities(text))
    if "<" in text:
        text = _LEFTOVER_TAG.sub(HOLE, text)
    for leftover in _LEFTOVERS:
        if leftover[0] in text:
            text = text.replace(leftover, HOLE)
    return text


def _remove_opaque_elements(text: str) -> str:
    """Comments, references, formulas and the like, whose content is not wikitext of the page."""
    parts = []
    position = 0
    never_closed = set()
    while start := _OPAQUE_START.search(text, position):
        parts.append(text[position : start.start()])
        position = start.end()
        name = (start[1] or "").casefold()
        if start[2]:
            continue
        if name not in _OPAQUE_END or name in never_closed:
            parts.append(HOLE)
        elif end := _OPAQUE_END[name].search(text, position):
            if name == "nowiki":
                parts.append(text[position : end.start()].translate(_AS_ENTITIES))
            else:
                parts.append(_STAND_INS[name])
            position = end.end()
        elif name:
            never_closed.add(name)
            parts.append(HOLE)
        else:
            position = len(text)  # An open comment hides the rest of the page.
    return "".join([*parts, text[position:]])


def _remove_tables(text: str, edges: re.Pattern[str]) -> str:
    parts = []
    position = depth = 0
    for edge in edges.finditer(text):
        if depth == 0:
            parts.append(text[position : edge.start()])
        depth = depth + 1 if edge[1] else max(0, depth - 1)
        position = edge.end()
    # A table that seems to stay open was closed by a template, at the latest with its section.
    if depth:
        position = text.find("\n=", position)
    return "\n".join([*parts, text[position:]])


def _remove_lines_without_prose(text: str) -> str:
    text = _APPENDIX.sub(lambda section: _LIST_ITEM.sub("", section[0]), text)
    return _NOT_PROSE.sub("", _WRAPPED_LINE.sub("、", text))


def _remove_hidden_links(text: str) -> str:
    """Files with their captions, categories, and links to other languages."""
    parts: list[str] = []
    position = 0
    for start, end in outermost_spans(text, _LINK_MARKS, "[["):
        parts += text[position:start], "" if _HIDDEN_LINK.match(text, start) else HOLE
        position = end
    return "".join([*parts, text[position:]])
