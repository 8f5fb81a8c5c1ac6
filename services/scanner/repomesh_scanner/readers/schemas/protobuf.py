"""The messages, enums and methods of a `.proto` file."""

from collections.abc import Iterator
from itertools import pairwise

from graphcore.facts import FileFacts, Provide, service_facts
from graphcore.facts.shapes import Field, Is, Outside, Presence, Shape, list_of
from graphcore.identity.symbols import dotted
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.script import (
    NEWLINE,
    SLASH_COMMENTS,
    STRING,
    WORD,
    Token,
    parse_script,
    syntax,
)
from repomesh_scanner.reader import Reader, decode_text

_SYNTAX = syntax(SLASH_COMMENTS, words=r"[\w.]++")
_KINDS = {"string": Is.STRING, "bytes": Is.STRING, "bool": Is.BOOLEAN}
_KINDS |= dict.fromkeys(("float", "double"), Is.FLOAT)
_KINDS |= {
    f"{family}{bits}": Is.INTEGER
    for family in ("int", "uint", "sint", "fixed", "sfixed")
    for bits in (32, 64)
}
_LABELS = {"required": Presence.REQUIRED, "optional": Presence.OPTIONAL}


@or_unreadable
def read(content: bytes) -> list[Provide]:
    statements = list(_statements(parse_script(decode_text(content), _SYNTAX)))
    package = next((s[1].text for s in statements if s[0].text == "package" and s[1:]), "")
    return list(_definitions(statements, package))


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    current: list[Token] = []
    for token in tokens:
        if token.kind != NEWLINE and not token.is_symbol(";"):
            current.append(token)
        if current and (token.is_symbol(";") or token.kind == "{"):
            yield current
            current = []
    if current:
        raise Malformed("a statement has no end", current[0].line)


def _definitions(statements: list[list[Token]], within: str) -> Iterator[Provide]:
    for keyword, label, body in (each for each in statements if len(each) == 3):
        if keyword.text not in ("message", "enum", "service") or body.kind != "{":
            continue
        inner, name = list(_statements(body.children)), dotted(within, label.text)
        if keyword.text == "service":
            yield from _methods(inner, label.text)
            continue
        # An enum may be sent as a number or as a name.
        kind = Is.OBJECT if keyword.text == "message" else Is.ANY
        shape = Shape(kind, label.text, tuple(_fields(inner, Presence.EXPECTED)))
        yield service_facts.schema(name, shape, shape, label.line)
        yield from _definitions(inner, name)


def _methods(statements: list[list[Token]], service: str) -> Iterator[Provide]:
    for keyword, *rest in statements:
        types = [group.children[-1].text for group in rest if group.kind == "(" and group.children]
        if keyword.text == "rpc" and len(types) == 2:
            request, reply = map(_type, types)
            yield from service_facts.rpc_schema(service, rest[0].text, request, reply, keyword.line)


def _fields(statements: list[list[Token]], usual: Presence) -> Iterator[Field]:
    for statement in statements:
        first, last = statement[0], statement[-1]
        if first.text == "oneof" and last.kind == "{":
            yield from _fields(list(_statements(last.children)), Presence.OPTIONAL)
        at = next((at for at, token in enumerate(statement) if token.is_symbol("=")), 0)
        number = statement[at + 1].text if 0 < at < len(statement) - 1 else ""
        if first.text == "option" or not (
            number.isascii() and number.isdigit() and len(number) < 10
        ):
            continue
        shape = _type(statement[at - 2].text) if at > 1 else Shape()
        if first.text == "map" and statement[1].is_symbol("<"):
            shape = Shape(Is.MAP, "".join(token.text for token in statement[: at - 1]))
        elif first.text == "repeated":
            shape = list_of(shape)
        options = (token for token in last.children if token.kind in (WORD, STRING))
        aliases = tuple(value.text for key, value in pairwise(options) if key.text == "json_name")
        name, presence = statement[at - 1], _LABELS.get(first.text, usual)
        yield Field(
            name.text, shape, presence, aliases, loose=True, number=int(number), line=name.line
        )


def _type(name: str) -> Shape:
    if name in _KINDS:
        return Shape(_KINDS[name], name)
    short = name.rpartition(".")[2]
    return Shape(name=short, outside=() if "google.protobuf." in name else (Outside(short),))


READER = Reader(
    "schemas.protobuf",
    ("*.proto",),
    list[Provide],
    read,
    lambda _tree, _path, provides: FileFacts(tuple(provides)),
)
