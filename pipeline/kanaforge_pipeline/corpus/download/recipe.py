"""A recipe: for each source its address, its format and field, its weight and its licence."""

import os
import re
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from importlib.resources import files as package_files
from typing import Any, Literal, get_args

import yaml

from kanaforge_pipeline.configuring import options
from kanaforge_pipeline.configuring.yaml_file import YamlFile, items
from kanaforge_pipeline.corpus.download.sites import address
from kanaforge_pipeline.settings import SourceKind
from kanaforge_schemas.errors import InputError

BuiltIn = Literal["everyday", "full"]
Fetcher = Literal["file", "wikimedia", "aozora"]

SOURCE_KEYS = ("format", "text_field", "markup", "encoding", "weight")
"""The keys that go into `build.yml` as they are."""


@dataclass(frozen=True)
class RecipeSource:
    name: str
    """Of its folder, and of the source in the model unless `counted_as` gives another."""
    url: str
    licence: str
    credit: str = ""
    fetch: Fetcher = "file"
    files: tuple[str, ...] = ()
    """Globs for the members to keep of a zip archive."""
    sha256: str | None = None
    first_mb: int | None = None
    """How much to take of a Wikimedia dump."""
    works: int | None = None
    """How many works in modern spelling to take of Aozora Bunko."""
    kind: SourceKind = "text"
    counted_as: str | None = None
    weight: float | None = None
    format: str | None = None
    text_field: str | None = None
    markup: str | None = None
    encoding: str | None = None

    @property
    def source_name(self) -> str:
        return self.counted_as or self.name


def _sha256(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", text.lower()):
        raise ValueError("64 hexadecimal digits")
    return text.lower()


_PARSERS: dict[str, Callable[[str], Any]] = {
    **{key: options.SOURCE_OPTIONS[key] for key in SOURCE_KEYS},
    "name": options.source_name,
    "url": address,
    "licence": str,
    "credit": str,
    "fetch": options.one_of(Fetcher),
    "sha256": _sha256,
    "first_mb": options.positive,
    "works": options.positive,
    "kind": options.one_of(SourceKind),
    "counted_as": options.source_name,
}
_FETCHER_OF_KEY = {"files": "file", "sha256": "file", "first_mb": "wikimedia", "works": "aozora"}


def read_recipe(name_or_path: str) -> list[RecipeSource]:
    """A recipe may `include` a built-in one, and replace its sources by name."""
    if name_or_path in get_args(BuiltIn):
        name_or_path = str(package_files(__package__) / "recipes" / f"{name_or_path}.yml")
    elif not os.path.exists(name_or_path):
        raise InputError(f"{name_or_path}: a recipe is {', '.join(get_args(BuiltIn))} or a file")
    file = YamlFile(name_or_path)
    top = file.mapping(file.root, "a recipe", ["include", "sources"])
    sources: dict[str, RecipeSource] = {}
    if "include" in top:
        included = file.value(top["include"], "include", options.one_of(BuiltIn))
        sources = {source.name: source for source in read_recipe(included)}
    own: set[str] = set()
    for node in items(top.get("sources")):
        source = _read_source(file, node)
        if source.name.lower() in own:
            raise file.error(node, f"two sources are named {source.name}; see counted_as")
        own.add(source.name.lower())
        sources[source.name] = source
    if not sources:
        raise InputError(f"{name_or_path}: the recipe has no sources")
    _check_weights(list(sources.values()), name_or_path)
    return list(sources.values())


def _read_source(file: YamlFile, node: yaml.Node) -> RecipeSource:
    nodes = file.mapping(node, "a source", [*_PARSERS, "files"])
    values = {key: file.value(nodes[key], key, _PARSERS[key]) for key in nodes if key != "files"}
    if "files" in nodes:
        values["files"] = tuple(file.value(each, "files", str) for each in items(nodes["files"]))
    for field in fields(RecipeSource):
        if field.default is MISSING and field.name not in values:
            raise file.error(node, f"a source needs `{field.name}`")
    source = RecipeSource(**values)
    for key, fetcher in _FETCHER_OF_KEY.items():
        if key in values and source.fetch != fetcher:
            raise file.error(nodes[key], f"{key} goes with `fetch: {fetcher}`")
    return source


def _check_weights(sources: list[RecipeSource], path: str) -> None:
    weights: dict[str, float] = {}
    for source in sources:
        if source.weight and weights.setdefault(source.source_name, source.weight) != source.weight:
            raise InputError(f"{path}: the source {source.source_name} has two weights")
