"""JSON Schema, in files of its own and inside OpenAPI and AsyncAPI documents."""

from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from graphcore.facts import FileFacts, service_facts
from graphcore.facts.shapes import (
    ANY,
    Field,
    Is,
    Presence,
    Shape,
    either,
    list_of,
    merged,
    object_of,
)
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.reader import Reader, Unreadable, decode_text
from repomesh_scanner.regexes import regex

_KINDS = {"string": Is.STRING, "boolean": Is.BOOLEAN, "integer": Is.INTEGER, "number": Is.NUMBER}
_SIGN = regex(r'json-schema\.org|"type"\s*:\s*"object"')
_MAX_DEPTH = 12
_MAX_STEPS = 2000
_MAX_HOPS = 10


class At(NamedTuple):
    """A node of a document, from which references can be followed."""

    tree: Tree
    path: str
    root: Node
    node: Node

    def to(self, *keys: str) -> "At":
        found = self.followed()
        for key in keys:
            found = found._replace(node=found.node[key]).followed()
        return found

    def each(self) -> list["At"]:
        """The items of a list, or the values of a mapping."""
        nodes = [*self.node, *(value for _, value in self.node.items())]
        return [self._replace(node=node).followed() for node in nodes]

    def followed(self, hops: int = _MAX_HOPS) -> "At":
        """What a `$ref` leads to. One that leaves the repository leads to nothing."""
        if (reference := self.node["$ref"].text) is None:
            return self
        file, _, pointer = reference.partition("#")
        path = join(folder_of(self.path), file) if file else self.path
        root = self.tree.parsed(path, _parse_or_nothing) if file else self.root
        node = root if root and hops else Node(None, self.node.line)
        for step in pointer.split("/")[1:]:
            node = node[unquote(step).replace("~1", "/").replace("~0", "~")]
        return At(self.tree, path, root or node, node).followed(hops - 1)


def shape_at(at: At, *, is_reader: bool) -> Shape:
    return _Shapes(is_reader).of(at)


class _Shapes:
    def __init__(self, is_reader: bool) -> None:
        self._is_reader, self._steps = is_reader, 0
        self._open: list[int] = []

    def of(self, at: At) -> Shape:
        at, self._steps = at.followed(), self._steps + 1
        if id(at.node) in self._open or len(self._open) > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return ANY
        self._open.append(id(at.node))
        stated = [each.text for each in at.node["type"].one_or_many()]
        shape = self._shape(at, [kind for kind in stated if kind and kind != "null"])
        self._open.pop()
        is_nullable = "null" in stated or at.node["nullable"].is_true or shape.nullable
        return replace(shape, nullable=is_nullable)

    def _shape(self, at: At, kinds: list[str]) -> Shape:
        node = at.node
        if options := at.to("oneOf").each() + at.to("anyOf").each():
            kept = [each for each in options if each.node["type"].text != "null"]
            shape = either(map(self.of, kept))
            if not node["properties"]:
                return replace(shape, nullable=len(kept) < len(options))
        parts = [*map(self.of, at.to("allOf").each())]
        if node["properties"]:
            parts.append(self._object(at))
        if parts:
            return parts[0] if len(parts) == 1 else merged(parts)
        if kinds == ["array"]:
            return list_of(self.of(at.to("items")))
        if kinds == ["object"]:
            return Shape(Is.MAP)
        return Shape(_KINDS.get(kinds[0], Is.ANY)) if len(kinds) == 1 else ANY

    def _object(self, at: At) -> Shape:
        required = {each.text for each in at.node["required"]}
        # Many documents list nothing as required, and their writers still send every field.
        usual = Presence.OPTIONAL if self._is_reader or required else Presence.EXPECTED
        fields = (
            Field(
                name,
                self.of(at._replace(node=node)),
                Presence.REQUIRED if name in required else usual,
                path=at.path,
                line=node.line,
            )
            for name, node in at.node["properties"].items()
            if not node["readOnly" if self._is_reader else "writeOnly"].is_true
        )
        is_closed = self._is_reader and at.node["additionalProperties"].text == "false"
        return replace(object_of(fields), closed=is_closed)


def _parse(content: bytes) -> Node:
    is_json = decode_text(content).lstrip().startswith(("{", "["))
    return parse_json(content) if is_json else parse_yaml_document(content)


def _parse_or_nothing(content: bytes) -> Node:
    with suppress(Malformed):
        return _parse(content)
    return Node(None, 1)


@or_unreadable
def _read(content: bytes) -> bool:
    document = _parse(content)
    is_schema = any(key in document for key in ("properties", "allOf", "$defs", "definitions"))
    return is_schema and not (document["swagger"] or document["openapi"])


def _read_if_signed(content: bytes) -> bool | Unreadable:
    """A folder of schemas may hold data too, which need not even be JSON."""
    return bool(_SIGN.search(decode_text(content))) and _read(content)


def _link(tree: Tree, path: str, is_schema: bool) -> FileFacts:
    root = tree.parsed(path, _parse_or_nothing) if is_schema else None
    if not root:
        return FileFacts()
    document = At(tree, path, root, root)
    stem = path.rpartition("/")[2].rpartition(".")[0].removesuffix(".schema")
    named = [(stem, document)]
    named += [
        (n, document.to(key, n)) for key in ("$defs", "definitions") for n, _ in root[key].items()
    ]
    provides = []
    for name, at in named:
        written, taken = (shape_at(at, is_reader=each) for each in (False, True))
        if written.is_structured:
            # Its last dotted part is what a type is named after, and a file's stem is all one name.
            full = f"{folder_of(path).strip('.')}.{name.replace('.', '-')}".lstrip(".")
            provides.append(service_facts.schema(full, written, taken, at.node.line))
    return FileFacts(tuple(provides))


_FOLDERS = ("schema", "schemas", "schemas/*", "schemas/*/*", "jsonschema", "contracts", "events")
_NAMED = tuple(f"*.schema.{extension}" for extension in ("json", "yaml", "yml"))
READERS = (
    Reader("schemas.json", _NAMED, bool, _read, _link),
    Reader("schemas.folder", tuple(f"{f}/*.json" for f in _FOLDERS), bool, _read_if_signed, _link),
)
