"""Renders wikitext templates as the words that a reader sees, by the rules in templates.tsv."""

import fnmatch
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

from babel import Locale
from babel.core import get_global

from kanaforge.text.kana import HIRAGANA, KATAKANA, to_hiragana
from kanaforge.text.normalize import normalize
from kanaforge_pipeline.corpus.cleaning.document import HOLE, Glosses

_MAX_DEPTH = 8
_BRACES = re.compile(r"\{\{|\}\}")
_NAME = re.compile(r"(?:(?:[Tt]emplate|テンプレート):)?((?:#tag:)?[^|{}:]{0,100})")
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_PLACEHOLDER = re.compile(r"\{([^{}~]+)(?:~([^{}]+))?\}")
_COUNTRY = re.compile("[A-Z]{3}")
_RUBY_TEMPLATES = ("読み仮名", "ruby", "ルビ")
_NOT_SPELLING = re.compile(r"[\s'・]|\[\[(?:[^\[\]|]*\|)?|\]\]")
_IS_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}ー]+").fullmatch


def outermost_spans(text: str, marks: re.Pattern[str], opener: str) -> list[tuple[int, int]]:
    """Where the outermost pairs of the marks start and end. A mark without a partner is text."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for mark in marks.finditer(text):
        if mark[0] == opener:
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, mark.end()))
    return spans


def expand_templates(text: str, glosses: Glosses, depth: int = 0) -> str:
    """The text with each template rendered, removed, or replaced by a hole."""
    if "{{" not in text:
        return text
    return "".join(_expanded_parts(text, glosses, depth)) if depth < _MAX_DEPTH else HOLE


def _expanded_parts(text: str, glosses: Glosses, depth: int) -> Iterator[str]:
    position = 0
    for start, end in outermost_spans(text, _BRACES, "{{"):
        yield text[position:start]
        position = end
        name = _NAME.match(text, start + 2)
        assert name
        patterns = _patterns(name[1])
        if patterns is None:
            is_box = text.find("\n", start, end) >= 0 and text[start - 1 : start] in "\n}"
            yield "\n" if is_box else HOLE
        elif patterns:
            arguments = _arguments(expand_templates(text[name.end() : end - 2], glosses, depth + 1))
            if name[1].lower().startswith(_RUBY_TEMPLATES):
                _add_gloss(arguments, glosses)
            yield _render(patterns, arguments)
    yield text[position:]


@cache
def _rules() -> list[tuple[re.Pattern[str], list[str]]]:
    lines = files(__package__).joinpath("templates.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
    return [
        (re.compile("|".join(map(fnmatch.translate, names.split("|")))), patterns)
        for names, *patterns in rows
    ]


@lru_cache(maxsize=1 << 14)
def _patterns(name: str) -> list[str] | None:
    folded = name.strip().lower().replace("_", " ")
    ruled = next((patterns for names, patterns in _rules() if names.match(folded)), None)
    return _country(name.strip()) if ruled is None else ruled


def _country(code: str) -> list[str] | None:
    """{{FRA}} shows a flag and the name of the country with that ISO code."""
    regions = get_global("territory_aliases").get(code, []) if _COUNTRY.fullmatch(code) else []
    name = Locale("ja").territories.get(regions[0], "") if len(regions) == 1 else ""
    # A name with a remark, such as ミャンマー (ビルマ), is cut before it.
    return [re.split(" ?[(（]", name)[0]] if name else None


def _arguments(text: str) -> dict[str, str]:
    """From what follows the name: a bar, or the colon of a parser function, comes first."""
    arguments = {}
    number = 0
    for argument in _ARGUMENT.findall(f"|{text[1:]}"):
        name, equals, value = argument.partition("=")
        if not equals or "[[" in name or "<" in name:
            number += 1
            name, value = str(number), argument
        if value := value.strip():
            arguments[name.strip() or "1"] = value
    return arguments


def _render(patterns: list[str], arguments: dict[str, str]) -> str:
    for pattern in patterns:
        wanted = _PLACEHOLDER.findall(pattern)
        if all(
            name in arguments and (not form or re.fullmatch(form, arguments[name]))
            for name, form in wanted
        ):
            return _PLACEHOLDER.sub(lambda placeholder: arguments[placeholder[1]], pattern)
    return HOLE


def _add_gloss(arguments: dict[str, str], glosses: Glosses) -> None:
    surface, reading = (normalize(_NOT_SPELLING.sub("", arguments.get(n, ""))) for n in "12")
    if surface.isalnum() and _IS_KANA(reading):
        glosses[surface, to_hiragana(reading)] += 1
