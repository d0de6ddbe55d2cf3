"""The build's options, declared once for the command line and for `build.yml`."""

import codecs
import difflib
import glob
import math
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, get_args

from kanaforge_pipeline.settings import (
    BuildSettings,
    FieldMarkup,
    GateSettings,
    TextFormat,
    TokenizerName,
)

SOURCE_KINDS = {
    "wikipedia": "a dump in XML or CirrusSearch form, wikiextractor's output, or JSON Lines",
    "aozora": "Aozora Bunko texts, loose or zipped",
    "text": "plain text, CSV, TSV, Parquet, JSON, JSON Lines, HTML or Markdown",
    "annotated": "corrections: one sentence a line, as surface/reading tokens",
}
SOURCE_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class Option:
    key: str
    """The field of the settings, and the key in `build.yml`."""
    parse: Callable[[str], Any]
    """Raises `ValueError` with what it expects."""
    metavar: str
    help: str
    repeated: bool = False
    renamed_flag: str = ""

    @property
    def flag(self) -> str:
        return self.renamed_flag or "--" + self.key.replace("_", "-")


def path(text: str) -> str:
    if not text or "\0" in text:
        raise ValueError("a path")
    return text


def absolute(text: str, folder: str, pattern: bool = False) -> str:
    """A path that means the same to a worker with another working directory."""
    if "://" in text:
        return text
    if "://" in folder:
        return text if os.path.isabs(text) else f"{folder}/{text.removeprefix('./')}"
    text = os.path.expanduser(text)
    if pattern and glob.has_magic(text) and not os.path.exists(os.path.join(folder, text)):
        folder = glob.escape(folder)
    joined = os.path.join(folder, text)
    # Shortening `link/..` would change its meaning: it is the parent of the target.
    return joined if ".." in text.split("/") else os.path.normpath(joined)


def source_name(text: str) -> str:
    if not SOURCE_NAME.fullmatch(text):
        raise ValueError("a name of up to 64 letters, digits, _ . and -")
    return text


def encoding(text: str) -> str:
    try:
        "a".encode(codecs.lookup(text).name)  # refuses the codecs that are not for text
    except LookupError, ValueError:
        raise ValueError("an encoding such as utf-8, cp932 or euc-jp") from None
    return text


def switch(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError("true or false")
    return text.lower() in ("true", "yes", "on")


def weight(text: str) -> float:
    if not 0 < (value := _number(text)) < math.inf:
        raise ValueError("a number above 0")
    return value


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word, or nothing when no known one is near."""
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _share(text: str) -> float:
    if not 0 <= (value := _number(text)) <= 1:
        raise ValueError("a share from 0 to 1, such as 0.05")
    return value


def _holdout(text: str) -> float:
    if not 0 <= (value := _number(text)) < 1:
        raise ValueError("a share from 0 to below 1, such as 0.01")
    return value


def positive(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text) or int(text) == 0:
        raise ValueError("a whole number above 0")
    return int(text)


def _order(text: str) -> int:
    if text not in ("1", "2", "3", "4"):
        raise ValueError("1, 2, 3 or 4")
    return int(text)


def one_of(choices: Any) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in get_args(choices):
            raise ValueError(" or ".join(get_args(choices)))
        return text.lower()

    return parse


def _text_field(text: str) -> str:
    if not text.strip():
        raise ValueError("a column's name or number, or a key")
    return text


def min_counts(text: str) -> tuple[int, ...]:
    """For orders 2, 3 and 4. The last number given serves for the higher orders too."""
    if not re.fullmatch(r"[1-9]\d{0,8}(\s*,\s*[1-9]\d{0,8}){0,2}", text):
        raise ValueError("one to three counts for orders 2, 3 and 4, such as 1,2,2")
    counts = [int(count) for count in text.split(",")]
    if counts != sorted(counts):
        raise ValueError("counts that do not fall from one order to the next, such as 1,2,2")
    return (*counts, *counts[-1:] * (3 - len(counts)))


SOURCE_OPTIONS: dict[str, Callable[[str], Any]] = {
    "name": source_name,
    "encoding": encoding,
    "text_field": _text_field,
    "format": one_of(TextFormat),
    "markup": one_of(FieldMarkup),
    "keep_old_orthography": switch,
    "weight": weight,
    "credit": str,
}
TOKENIZER = Option(
    "tokenizer",
    one_of(TokenizerName),
    "sudachi|whitespace",
    "whitespace takes each line as a sentence, as it is, in any language (default sudachi)",
)
BUILD_OPTIONS = (
    Option("output", path, "DIR", "where the model is published"),
    Option("base", path, "MODEL", "a model to add the sources to, in place of its own corpus"),
    Option("cache", path, "DIR", "keep cleaned and tokenized text here for the next build"),
    Option("dev", path, "FILE", "a test set to fit weights on and to gate by", repeated=True),
    Option("must", path, "FILE", "cases that a new model may not get wrong anew", repeated=True),
    Option("dictionaries", path, "FILE", "an extra SKK dictionary", True, "--dictionary"),
    Option("order", _order, "N", f"the longest n-gram (default {BuildSettings.order})"),
    TOKENIZER,
    Option(
        "holdout",
        _holdout,
        "FRACTION",
        "documents kept out of the counts for the reports (default 0.01; none of a tiny corpus)",
    ),
    Option(
        "min_count",
        min_counts,
        "N[,N[,N]]",
        "for orders 2, 3 and 4: a rarer n-gram is counted, but gets no cost of its own",
    ),
    Option(
        "max_index_mb",
        positive,
        "MB",
        f"prune the index to this size (default {BuildSettings.max_index_mb})",
    ),
    Option(
        "keep_versions",
        positive,
        "N",
        f"versions kept for rollback, with the current one (default {BuildSettings.keep_versions})",
    ),
)
GATE_OPTIONS = (
    Option(
        "max_accuracy_drop",
        _share,
        "SHARE",
        f"fall in exact match on a --dev file (default {GateSettings.max_accuracy_drop})",
    ),
    Option(
        "max_error_rise",
        _share,
        "SHARE",
        f"rise in word errors on held-out text (default {GateSettings.max_error_rise})",
    ),
    Option(
        "max_unknown_bigram_rise",
        _share,
        "SHARE",
        f"rise in the unknown-bigram rate (default {GateSettings.max_unknown_bigram_rise})",
    ),
    Option(
        "max_source_shrink",
        _share,
        "SHARE",
        f"part of its text that a source may lose (default {GateSettings.max_source_shrink})",
    ),
)
