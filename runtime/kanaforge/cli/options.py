"""The options that several commands share, and what they load."""

import argparse
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kanaforge.converter import Converter
    from kanaforge.weights import RerankingWeights

_WEIGHT_FLAGS = {
    "bigram_weight": "weight of the known bigrams' cost",
    "unknown_bigram_weight": "weight of the fallbacks' cost",
    "length_weight": "cost of each word; above 0 favours fewer",
    "ngram_weight": "weight of the cost from orders 3 and 4",
    "unknown_bigram_clip": "the most that one fallback can cost",
}


def positive_integer(text: str) -> int:
    """An argument type."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def text(argument: str) -> str:
    """An argument type: the argument's bytes as UTF-8, whatever the locale."""
    try:
        return os.fsencode(argument).decode()
    except UnicodeError as error:
        raise argparse.ArgumentTypeError("not UTF-8") from error


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", required=True, metavar="DIR", help="a build's output, or one version in it"
    )


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_limit_options(parser: argparse.ArgumentParser, what: str) -> None:
    """`limit` is None after `--all`."""
    parser.add_argument(
        "--limit",
        type=positive_integer,
        default=20,
        metavar="N",
        help=f"how many {what} to show (default: %(default)s)",
    )
    parser.add_argument("--all", action="store_const", const=None, dest="limit", help="no limit")


def add_converter_options(parser: argparse.ArgumentParser, offer_fast: bool = True) -> None:
    """`--model` and all else that `load_converter` and `chosen_weights` read."""
    add_model_option(parser)
    parser.add_argument(
        "--user-dict",
        action="append",
        default=[],
        metavar="FILE",
        help="an SKK dictionary, or an export of Mozc, Google Japanese Input or MS-IME; repeatable",
    )
    parser.set_defaults(fast=False)
    if offer_fast:
        parser.add_argument("--fast", action="store_true", help="trade some accuracy for speed")
    weights = parser.add_argument_group(
        "reranking weights", "Flags beat --config, which beats the weights fitted into the model."
    )
    weights.add_argument("--config", metavar="FILE", help="YAML with engine.reranking_weights")
    for key, meaning in _WEIGHT_FLAGS.items():
        weights.add_argument(f"--{key.replace('_', '-')}", type=float, metavar="X", help=meaning)


def load_converter(arguments: argparse.Namespace, model: str | None = None) -> Converter:
    """The converter of `--model`, or of another model with the same options."""
    from kanaforge.converter import Converter

    return Converter.load(
        model or arguments.model, user_dictionaries=arguments.user_dict, fast=arguments.fast
    )


def chosen_weights(arguments: argparse.Namespace, converter: Converter) -> RerankingWeights:
    """The model's weights, overridden by `--config`, overridden by the flags."""
    flags = {key: value for key in _WEIGHT_FLAGS if (value := getattr(arguments, key)) is not None}
    return configured_weights(arguments.config, converter).updated(flags)


def configured_weights(config: str | None, converter: Converter) -> RerankingWeights:
    """The model's weights, overridden by a config file if there is one."""
    if config is None:
        return converter.weights
    from kanaforge.config import load_weights

    return load_weights(config, converter.weights)
