"""HTML and Markdown, reduced to running text: a line for each paragraph, heading or list item."""

import re
from itertools import accumulate

import pyromark
from selectolax.lexbor import LexborHTMLParser

from kanaforge_pipeline.corpus.cleaning.document import HOLE
from kanaforge_pipeline.corpus.formats.records import Unreadable
from kanaforge_pipeline.settings import FieldMarkup

MAX_HTML_DEPTH = 2000
"""Parsing takes time in the square of the depth."""

_NOT_PROSE = (
    "title, script, style, template, noscript, nav, svg, iframe, object, video, audio, canvas, "
    "select, textarea, button, rt, rp, del, sup.reference, sup.footnote-reference, "
    "sup.footnote-definition-label, "
    "body :is([hidden], [style*='display:none'], [style*='display: none'])"
)
_BLOCKS = (
    "p, div, br, hr, h1, h2, h3, h4, h5, h6, li, ul, ol, dl, dt, dd, blockquote, section, article, "
    "aside, header, footer, main, figure, figcaption, address, details, summary, form, fieldset, "
    "legend, center, table, caption, td, th, pre"
)
_BREAK = "\u2029"
# Elements without an end tag, and those whose end tag may be left out, do not pile up.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|li|t[dhr]|d[dt]|r[btp]|option|w?br|hr|img|input|meta|link|area|col|source)\b)"
    r"[a-z][^<>]*+(?<!/)>",
    re.IGNORECASE,
)
_ENDS_SENTENCE = re.compile("[。．！？]|[^ -~][.!?]")
# Japanese is wrapped anywhere, without a space at the break.
_WRAP = re.compile(r"\n(?:(?<=[^ -~]\n)|(?=[^ -~]))")

_MARKDOWN = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | pyromark.Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
# What site generators add to Markdown: `:::note` boxes and `{% tags %}`.
_DIRECTIVE = re.compile(r"^[ \t]*+(?::::.*|\{%.*%\}[ \t]*+)$", re.MULTILINE)
# What CommonMark leaves in the text: the stars of **「強調」**です, a footnote without a
# definition, and the backticks between two code spans that touch.
_LEFTOVER = re.compile(r"\*\*([^*\n]{1,500}+)\*\*|\[\^[^\[\]\s]{1,50}+\]|``")


def running_text(text: str, markup: FieldMarkup) -> str:
    if markup == "plain":
        return text
    text = text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair.
    if markup == "html":
        return _html_text(text)
    html = pyromark.html(_DIRECTIVE.sub("", text.lstrip("\n")), options=_MARKDOWN)
    return _LEFTOVER.sub(r"\1", _html_text(html))


def _html_text(html: str) -> str:
    _check_depth(html)
    if not (body := LexborHTMLParser(html).body):
        return ""
    # From the last to the first, so that an element goes before the one that holds it.
    for element in reversed(body.css(_NOT_PROSE)):
        element.remove()
    for formula in reversed(body.css("math, .math, .katex")):
        formula.replace_with(HOLE)
    for block in reversed(body.css(_BLOCKS)):
        # Cells hold names and figures, unless the table only lays out the page.
        is_data = block.tag in ("td", "th") and not _ENDS_SENTENCE.search(block.text())
        if is_data or block.tag == "pre":
            block.replace_with(_BREAK)
        else:
            block.insert_before(_BREAK)
            block.insert_after(_BREAK)
    paragraphs = body.text().split(_BREAK)
    return "\n".join(filter(None, map(_unwrapped, paragraphs)))


def _unwrapped(paragraph: str) -> str:
    if "\n" in (paragraph := paragraph.strip()):
        lines = filter(None, map(str.strip, paragraph.split("\n")))
        return _WRAP.sub("", "\n".join(lines)).replace("\n", " ")
    return paragraph


def _check_depth(html: str) -> None:
    if html.count("<") > MAX_HTML_DEPTH:
        steps = (-1 if slash else 1 for slash in _NESTING_TAG.findall(html))
        depths = accumulate(steps, lambda depth, step: max(0, depth + step), initial=0)
        if max(depths) > MAX_HTML_DEPTH:
            raise Unreadable(f"has elements nested more than {MAX_HTML_DEPTH:,} deep")
