"""The records of an Avro schema."""

from msgspec.structs import replace

from graphcore.facts import FileFacts, Provide, service_facts
from graphcore.facts.shapes import Field, Is, Outside, Presence, Shape, either, list_of
from graphcore.identity.symbols import dotted
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import Reader

_KINDS = {"boolean": Is.BOOLEAN, "map": Is.MAP, "null": Is.ANY}
_KINDS |= dict.fromkeys(("string", "bytes", "enum", "fixed"), Is.STRING)
_KINDS |= dict.fromkeys(("int", "long"), Is.INTEGER)
_KINDS |= dict.fromkeys(("float", "double"), Is.FLOAT)


@or_unreadable
def read(content: bytes) -> list[Provide]:
    document = parse_json(content)
    provides = []
    for node in document.walk():
        if node["type"].text == "record" and (name := node["name"].text):
            namespace = "" if "." in name else (node["namespace"] or document["namespace"]).text
            written, taken = (_record(node, is_reader=each) for each in (False, True))
            full = dotted(namespace or "", name)
            provides.append(service_facts.schema(full, written, taken, node["name"].line))
    return provides


def _record(record: Node, *, is_reader: bool) -> Shape:
    """A writer sends every field. A reader can do without those that have a default."""
    fields = (
        Field(
            field["name"].text or "",
            _type(field["type"]),
            Presence.OPTIONAL if is_reader and "default" in field else Presence.REQUIRED,
            tuple(alias.text or "" for alias in field["aliases"]) if is_reader else (),
            line=field["name"].line,
        )
        for field in record["fields"]
    )
    return Shape(Is.OBJECT, (record["name"].text or "").rpartition(".")[2], tuple(fields))


def _type(node: Node) -> Shape:
    if isinstance(node.value, list):
        options = [option for option in node if option.text != "null"]
        return replace(either(map(_type, options)), nullable=len(options) < len(node.value))
    name = node.text or node["type"].text or ""
    if name == "array":
        return list_of(_type(node["items"]))
    if name in _KINDS:
        return Shape(_KINDS[name], name)
    short = ((node["name"].text or "") if name == "record" else name).rpartition(".")[2]
    return Shape(name=short, outside=(Outside(short),) if short else ())


READER = Reader(
    "schemas.avro",
    ("*.avsc",),
    list[Provide],
    read,
    lambda _tree, _path, provides: FileFacts(tuple(provides)),
)
