"""Sets values in a YAML document by the parser's marks, so that all other text stays as it is."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

_ALIAS = "alias"
_INDENT = 2


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str


class _AliasKeepingLoader(yaml.SafeLoader):
    """Gives an alias a node of its own. Otherwise its marks would be those of the anchor."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        alias = self.get_event()  # type: ignore[no-untyped-call]
        return yaml.ScalarNode(_ALIAS, alias.anchor, alias.start_mark, alias.end_mark)


def with_values(text: str, values: Mapping[str, Any]) -> str:
    """The document with these keys set. A nested mapping is merged into the one that is there."""
    root = yaml.compose(text, _AliasKeepingLoader)
    if isinstance(root, yaml.MappingNode):
        replacements = list(_merge(text, root, values))
    else:
        replacements = [_add_lines(text, len(text), values, 0)]
    line_end = "\r\n" if "\r\n" in text else "\n"
    for start, end, new in sorted(replacements, key=lambda each: each.start)[::-1]:
        text = text[:start] + new.replace("\n", line_end) + text[end:]
    return text


def _merge(
    text: str, mapping: yaml.MappingNode, values: Mapping[str, Any]
) -> Iterator[_Replacement]:
    pairs = {key.value: (key, node) for key, node in mapping.value if isinstance(key.value, str)}
    for name in filter(pairs.__contains__, values):
        (key, node), value = pairs[name], values[name]
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(value, Mapping) and isinstance(node, yaml.MappingNode):
            yield from _merge(text, node, value)
        elif isinstance(value, Mapping) and node.tag == _ALIAS:
            yield _Replacement(start, end, f"{{<<: *{node.value}, {_flow(value)[1:]}")
        elif isinstance(value, Mapping) and start == end and not mapping.flow_style:
            yield _add_lines(text, end, value, key.start_mark.column + _INDENT)
        else:
            yield _Replacement(start, end, " " * (start == end) + _flow([value])[1:-1])
    if not (added := {name: value for name, value in values.items() if name not in pairs}):
        return
    if not mapping.flow_style:
        yield _add_lines(text, _end(mapping), added, mapping.value[0][0].start_mark.column)
    else:
        end = mapping.value[-1][1].end_mark.index if pairs else mapping.end_mark.index - 1
        yield _Replacement(end, end, ", " * bool(pairs) + _flow(added)[1:-1])


def _add_lines(text: str, after: int, values: Mapping[str, Any], column: int) -> _Replacement:
    """Below the line in which the text before `after` ends."""
    lines = textwrap.indent(yaml.safe_dump(values, sort_keys=False), " " * column)
    if (line_end := text.find("\n", max(after - 1, 0))) >= 0:
        return _Replacement(line_end + 1, line_end + 1, lines)
    return _Replacement(len(text), len(text), "\n" * bool(text.strip("\ufeff")) + lines)


def _end(node: yaml.Node) -> int:
    """Where a node's last value ends. A block's own mark lies past the comments that follow."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.index)


def _flow(collection: object) -> str:
    one_line = yaml.safe_dump(collection, default_flow_style=True, sort_keys=False, width=1 << 20)
    return one_line.strip()
