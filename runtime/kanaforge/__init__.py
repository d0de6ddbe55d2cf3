"""Kana-to-kanji conversion with a model that `kanaforge-pipeline` has built."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kanaforge.converter import Converter
    from kanaforge.paths import Candidate, KBestPath, Segment, Token
    from kanaforge.session.romaji import ROMAJI, read_romaji
    from kanaforge.session.session import Session
    from kanaforge.tables.counts import NgramCounts, UnseenHistoryError
    from kanaforge.weights import RerankingWeights
    from kanaforge_schemas.errors import InputError, KanaforgeError, ModelError

# Each is imported on first use, so that a command does not pay for what it does not run.
_MODULES = {
    "Candidate": "kanaforge.paths",
    "Converter": "kanaforge.converter",
    "InputError": "kanaforge_schemas.errors",
    "KBestPath": "kanaforge.paths",
    "KanaforgeError": "kanaforge_schemas.errors",
    "ModelError": "kanaforge_schemas.errors",
    "NgramCounts": "kanaforge.tables.counts",
    "ROMAJI": "kanaforge.session.romaji",
    "RerankingWeights": "kanaforge.weights",
    "Segment": "kanaforge.paths",
    "Session": "kanaforge.session.session",
    "Token": "kanaforge.paths",
    "UnseenHistoryError": "kanaforge.tables.counts",
    "read_romaji": "kanaforge.session.romaji",
}

__all__ = [
    "ROMAJI",
    "Candidate",
    "Converter",
    "InputError",
    "KBestPath",
    "KanaforgeError",
    "ModelError",
    "NgramCounts",
    "RerankingWeights",
    "Segment",
    "Session",
    "Token",
    "UnseenHistoryError",
    "read_romaji",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_MODULES[name]), name)
    return value
