"""Reads a YAML file of settings. A key that is unknown or repeated is an error with its line.

It works on YAML's nodes, which know their lines and leave each value as text for the same
parsers that read the flags.
"""

from collections.abc import Callable

import yaml

from kanaforge.text.files import decode
from kanaforge_pipeline.configuring import options
from kanaforge_pipeline.storage import files
from kanaforge_schemas.errors import InputError

MAX_BYTES = 256 << 10
MAX_VALUES = 20_000
"""Counted with aliases expanded, as these can multiply a small file."""

_NULL = "tag:yaml.org,2002:null"


class YamlFile:
    def __init__(self, path: str, text: str | None = None) -> None:
        """Given the `text`, the path only names it in messages."""
        self._path = path
        self._values_read = 0
        if text is None:
            text = decode(files.read_users_file(path, MAX_BYTES), path)
        try:
            self.root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from error
        except yaml.YAMLError as error:
            raise InputError(f"{path} is not valid YAML: {error}") from error
        except RecursionError as error:
            raise InputError(f"{path} is nested too deeply") from error

    def mapping(
        self, node: yaml.Node | None, what: str, known: list[str] | None = None
    ) -> dict[str, yaml.Node]:
        """A key without a value counts as left out."""
        if node is None:
            return {}
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, f"{what} must hold `key: value` pairs")
        found: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            key = self.value(key_node, "a key", str)
            if known is not None and key not in known:
                hint = options.did_you_mean(key, known) or f"; {what} takes {', '.join(known)}"
                raise self.error(key_node, f"unknown key {key!r}{hint}")
            if key in found:
                raise self.error(key_node, f"{key} is given twice")
            found[key] = value
        return {key: value for key, value in found.items() if value.tag != _NULL}

    def value[T](self, node: yaml.Node, what: str, parse: Callable[[str], T]) -> T:
        self._values_read += 1
        if self._values_read > MAX_VALUES:
            raise self.error(node, f"over {MAX_VALUES:,} values; name a folder or a glob instead")
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, f"{what} must be a single value")
        try:
            return parse(node.value)
        except ValueError as error:
            raise self.error(node, f"{what} must be {error}, not {node.value!r}") from error

    def error(self, node: yaml.Node, cause: str) -> InputError:
        return InputError(f"{self._path}, line {node.start_mark.line + 1}: {cause}")


def items(node: yaml.Node | None) -> list[yaml.Node]:
    """A single value stands for a list of one."""
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    return [] if node is None else [node]
