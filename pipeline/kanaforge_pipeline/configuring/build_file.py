"""Reads `build.yml`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, cast

import yaml

from kanaforge_pipeline.configuring import options
from kanaforge_pipeline.configuring.options import BUILD_OPTIONS, GATE_OPTIONS, SOURCE_KINDS, Option
from kanaforge_pipeline.configuring.yaml_file import YamlFile, items
from kanaforge_pipeline.settings import Source, SourceKind

# Beam keeps the first credentials that it makes, which are those that read this file.
_IDENTITY_OPTIONS = ("impersonate_service_account", "gcp_oauth_scope", "gcp_oauth_scopes")


@dataclass
class BuildFile:
    sources: list[Source] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    """Other fields of `BuildSettings`."""
    gate: dict[str, Any] = field(default_factory=dict)
    beam: dict[str, list[str]] = field(default_factory=dict)
    """The values of Beam's options, by name."""


def read_build_file(path: str) -> BuildFile:
    """Relative paths in the file start from its folder: a scheduler's own folder is anywhere."""
    return _Reader(path).build_file()


def parse_build_file(text: str, name: str) -> BuildFile:
    """Relative paths start from the working directory."""
    return _Reader(name, text).build_file()


class _Reader(YamlFile):
    def __init__(self, path: str, text: str | None = None) -> None:
        super().__init__(path, text)
        self._folder = os.path.dirname(options.absolute(path, os.getcwd()))

    def build_file(self) -> BuildFile:
        sections = ["sources", "source_weights", "gate", "beam", "prune_cache"]
        top = self.mapping(
            self.root, "the file", [*sections, *(each.key for each in BUILD_OPTIONS)]
        )
        settings = self._options(top, BUILD_OPTIONS)
        if "prune_cache" in top:
            settings["prune_cache"] = self.value(top["prune_cache"], "prune_cache", options.switch)
        settings["source_weights"] = {
            name: self.value(node, f"the weight of {name}", options.weight)
            for name, node in self.mapping(top.get("source_weights"), "source_weights").items()
        }
        gate_keys = ["enabled", *(each.key for each in GATE_OPTIONS)]
        gate_nodes = self.mapping(top.get("gate"), "gate", gate_keys)
        gate = self._options(gate_nodes, GATE_OPTIONS)
        if "enabled" in gate_nodes:
            gate["enabled"] = self.value(gate_nodes["enabled"], "enabled", options.switch)
        beam = {}
        for name, node in self.mapping(top.get("beam"), "beam").items():
            if name in _IDENTITY_OPTIONS and self._folder.startswith("gs://"):
                cause = f"{name} cannot take effect in a file that is itself read from a bucket"
                raise self.error(node, f"{cause}: give it as the flag --{name}")
            beam[name] = [self.value(item, name, str) for item in items(node)]
        sources = [each for entry in items(top.get("sources")) for each in self._sources(entry)]
        return BuildFile(sources, settings, gate, beam)

    def _sources(self, entry: yaml.Node) -> list[Source]:
        nodes = self.mapping(entry, "a source", [*SOURCE_KINDS, *options.SOURCE_OPTIONS])
        kinds = [kind for kind in SOURCE_KINDS if kind in nodes]
        if len(kinds) != 1 or not items(nodes[kinds[0]]):
            raise self.error(entry, f"a source needs a path under one of {', '.join(SOURCE_KINDS)}")
        kind = cast(SourceKind, kinds[0])
        values: dict[str, Any] = {"name": kind, "kind": kind}
        for key, parse in options.SOURCE_OPTIONS.items():
            if key in nodes:
                values[key] = self.value(nodes[key], key, parse)
        paths = [self.value(node, kind, options.path) for node in items(nodes[kind])]
        return [
            Source(path=options.absolute(path, self._folder, pattern=True), **values)
            for path in paths
        ]

    def _options(self, nodes: dict[str, yaml.Node], known: Iterable[Option]) -> dict[str, Any]:
        return {
            each.key: self._option(nodes[each.key], each) for each in known if each.key in nodes
        }

    def _option(self, node: yaml.Node, option: Option) -> Any:
        if option.parse is options.min_counts and isinstance(node, yaml.SequenceNode):
            counts = ",".join(self.value(item, option.key, str) for item in node.value)
            node = yaml.ScalarNode("", counts, node.start_mark)
        nodes = items(node) if option.repeated else [node]
        values = [self.value(item, option.key, option.parse) for item in nodes]
        if option.parse is options.path:
            values = [options.absolute(value, self._folder) for value in values]
        return tuple(values) if option.repeated else values[0]
