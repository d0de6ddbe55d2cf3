"""Reaches Sudachi where it is installed. The runtime never imports it or the pipeline by name."""

from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def sudachi_function(name: str) -> Callable[[str], Any] | None:
    """One of the `kanaforge.japanese` entry points, or None without Sudachi."""
    from importlib.metadata import entry_points

    try:
        function: Callable[[str], Any] = entry_points(group="kanaforge.japanese")[name].load()
    except KeyError, ImportError:
        return None
    return function
