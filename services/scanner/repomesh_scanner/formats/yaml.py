"""YAML, built from libyaml's events: no tag is ever constructed and no alias is ever copied."""

import yaml

from repomesh_scanner.formats import MAX_DEPTH, Malformed, too_deep
from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import decode_text

# How many values a file's aliases may stand for, which bounds any walk over the result.
MAX_ALIASED_VALUES = 500_000

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


def parse_yaml(content: bytes | str) -> list[Node]:
    """Every document that is not empty, with merge keys applied."""
    loader = yaml.CSafeLoader(decode_text(content) if isinstance(content, bytes) else content)
    try:
        return _Builder(loader).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise Malformed(f"invalid YAML: {error.problem}", line) from None
    except (yaml.YAMLError, UnicodeError):
        raise Malformed("invalid YAML: it holds a control character") from None


def parse_yaml_document(content: bytes) -> Node:
    """The last document, which is the only one in most kinds of file."""
    return (parse_yaml(content) or [Node(None, 1)])[-1]


class _Builder:
    def __init__(self, loader: yaml.CSafeLoader) -> None:
        self._next_event = loader.get_event
        # Each anchor's node, with the count of values and the levels that it stands for.
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._values = self._aliased = self._deepest = 0

    def documents(self) -> list[Node]:
        documents = []
        while (event := self._next_event()) is not None:
            if isinstance(event, yaml.NodeEvent):
                documents.append(self._node(event, 0))
        return [document for document in documents if document]

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if depth > MAX_DEPTH:
            raise too_deep(line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor, line, depth)
        values_before, deepest_before = self._values, self._deepest
        self._values += 1
        self._deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            is_null = event.implicit[0] and event.value in _NULLS
            node = Node(None if is_null else event.value, line, event.tag)
        else:
            assert isinstance(event, yaml.CollectionStartEvent)
            children = []
            while isinstance(child := self._next_event(), yaml.NodeEvent):
                children.append(self._node(child, depth + 1))
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            node = Node(_entries(children) if is_mapping else children, line, event.tag)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, anchor: str | None, line: int, depth: int) -> Node:
        if anchor not in self._anchors:
            raise Malformed("invalid YAML: an alias has no finished anchor before it", line)
        node, values, levels = self._anchors[anchor]
        self._values += values
        self._aliased += values
        self._deepest = max(self._deepest, depth + levels)
        if self._aliased > MAX_ALIASED_VALUES:
            raise Malformed(f"aliases expand to more than {MAX_ALIASED_VALUES} values", line)
        if self._deepest > MAX_DEPTH:
            raise too_deep(line)
        return Node(node.value, line, node.tag)


def _entries(children: list[Node]) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if key.value == "<<":
            for source in value.one_or_many():
                for name, merged in source.items():
                    entries.setdefault(name, merged)
        elif isinstance(key.value, str):
            value.line = key.line
            entries[key.value] = value
    return entries
