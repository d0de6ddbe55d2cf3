"""Builds a model from text. `build.py` is the whole graph; see docs/beam.md for the transforms."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kanaforge_pipeline.texts import BuildModel, CountNgrams

__all__ = ["BuildModel", "CountNgrams"]


def __getattr__(name: str) -> Any:
    """Beam takes seconds to import, and most commands do without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("kanaforge_pipeline.texts"), name)
