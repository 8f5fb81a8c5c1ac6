"""The models of a Prisma schema, and the database that holds them."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from graphcore.facts import FileFacts
from graphcore.facts.secrets import without_secrets
from graphcore.facts.service_facts import entity
from graphcore.facts.services import Entity
from graphcore.facts.text import Hole, HoleKind, Text, text
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.script import SLASH_COMMENTS, STRING, Token, parse_script, syntax
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.reader import Reader, decode_text

_PRISMA = syntax(SLASH_COMMENTS, words=r"@*+\w++")


class Model(Struct, frozen=True):
    name: str
    table: str
    line: int


class Schema(Struct, frozen=True):
    models: tuple[Model, ...]
    database: Text | None


def _read(content: bytes) -> Schema:
    tokens = parse_script(decode_text(content), _PRISMA)
    models, database = [], None
    for keyword, name, body in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if body.kind == "{" and keyword.text in ("model", "view"):
            table = next(_arguments(body, "@@map"), name.text)
            models.append(Model(name.text, table, name.line))
        elif body.kind == "{" and keyword.text == "datasource":
            database = _url(body.children)
    return Schema(tuple(models), database)


def _arguments(body: Token, function: str) -> Iterator[str]:
    for name, group in pairwise(body.children):
        if name.text == function:
            yield from (token.text for token in group.children if token.kind == STRING)


def _url(tokens: list[Token]) -> Text | None:
    for at, (key, value) in enumerate(zip(tokens, tokens[2:], strict=False)):
        if key.text == "url" and value.kind == STRING:
            return without_secrets(text(value.text))
        if key.text == "url":
            variable = next(_arguments(Token("", "", 0, tokens[at:]), "env"), None)
            return (Hole(HoleKind.ENV, variable),) if variable else None
    return None


@query
def stored_models(tree: Tree, component: str) -> dict[str, Entity]:
    """A component's models by name. A schema may be split over files, with one datasource."""
    schemas = [
        schema
        for path in tree.glob("*.prisma")
        if tree.component_of(path) == component and (schema := tree.read(path, _READER))
    ]
    database = next((schema.database for schema in schemas if schema.database), None)
    return {m.name: Entity(m.table, database) for schema in schemas for m in schema.models}


def _link(tree: Tree, path: str, schema: Schema) -> FileFacts:
    stored = stored_models(tree, tree.component_of(path))
    facts = [
        entity(Entity(model.table, schema.database or stored[model.name].database), model.line)
        for model in schema.models
    ]
    return FileFacts(tuple(provide for provide, _ in facts), tuple(use for _, use in facts))


_READER = Reader("prisma", ("*.prisma",), Schema, or_unreadable(_read), _link)
READERS = (_READER,)
