"""The weights that turn a path's cost breakdown into its `rerank_cost`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, cast

from kanaforge.decoder.features import FEATURE_NAMES
from kanaforge_schemas.errors import InputError

MAIN_KEYS = ("bigram_weight", "unknown_bigram_weight", "length_weight", "ngram_weight")
CLIP_KEY = "unknown_bigram_clip"
FEATURE_KEYS = tuple(f"{name}_weight" for name in FEATURE_NAMES)

MAX_WEIGHT = 1e6
"""Far above any useful weight, and low enough that no cost overflows."""


@dataclass(frozen=True)
class RerankingWeights:
    """The defaults leave Viterbi's costs and order as they are.

    rerank_cost = unigram_cost
                + bigram_weight × bigram_cost
                + unknown_bigram_weight × unknown_bigram_cost
                + length_weight × token_count
                + ngram_weight × ngram_cost
                + Σ features[name] × the path's value of that feature
    """

    bigram_weight: float = 1.0
    unknown_bigram_weight: float = 1.0
    length_weight: float = 0.0
    """Above 0 favours paths of fewer words."""
    ngram_weight: float = 1.0
    unknown_bigram_clip: float | None = None
    """Caps each single fallback's term in `rerank_cost`; `unknown_bigram_cost` stays whole."""
    features: Mapping[str, float] = field(default_factory=dict, hash=False)
    """By feature name. A feature left out has weight 0."""

    def __post_init__(self) -> None:
        for key in MAIN_KEYS if self.unknown_bigram_clip is None else (*MAIN_KEYS, CLIP_KEY):
            object.__setattr__(self, key, _number(key, getattr(self, key)))
        features = {}
        for name, value in self.features.items():
            if name not in FEATURE_NAMES:
                raise InputError(f"unknown feature {name!r}: use {', '.join(FEATURE_NAMES)}")
            if weight := _number(f"{name}_weight", value):
                features[name] = weight
        object.__setattr__(self, "features", features)

    @cached_property
    def vector(self) -> tuple[float, ...]:
        """Bigram, unknown bigram, length, n-gram, the clip or infinity, then `FEATURE_NAMES`."""
        return (
            *(getattr(self, key) for key in MAIN_KEYS),
            math.inf if self.unknown_bigram_clip is None else self.unknown_bigram_clip,
            *(self.features.get(name, 0.0) for name in FEATURE_NAMES),
        )

    def to_dict(self) -> dict[str, float]:
        """Every weight under its key in `config.yml`, and the clip if there is one."""
        values = dict(zip((*MAIN_KEYS, CLIP_KEY, *FEATURE_KEYS), self.vector, strict=True))
        if self.unknown_bigram_clip is None:
            del values[CLIP_KEY]
        return values

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> RerankingWeights:
        """The inverse of `to_dict`. A key left out takes its default."""
        keys = (*MAIN_KEYS, CLIP_KEY, *FEATURE_KEYS)
        for key in values:
            if key not in keys:
                raise InputError(f"unknown weight {key!r}: delete it, or use {', '.join(keys)}")
        return cls(
            **{key: values[key] for key in (*MAIN_KEYS, CLIP_KEY) if key in values},
            features={
                name: values[key]
                for name, key in zip(FEATURE_NAMES, FEATURE_KEYS, strict=True)
                if key in values
            },
        )

    def updated(self, values: Mapping[str, Any]) -> RerankingWeights:
        """A copy in which `values`, keyed as in `to_dict`, replace their weights."""
        return self.from_dict({**self.to_dict(), **values})


def _number(key: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        shown = repr(value) if isinstance(value, str | None) else f"a {type(value).__name__}"
        raise InputError(f"{key} must be a number, not {shown}")
    if not abs(cast(float, value)) <= MAX_WEIGHT:  # Written so that NaN fails too.
        raise InputError(f"{key} must be a finite number within ±{MAX_WEIGHT:,.0f}, not {value}")
    return float(value)
