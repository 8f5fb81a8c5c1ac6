"""Link one file, and hold what its readers say to the rules that all facts follow."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec.json import encode
from msgspec.structs import replace

from graphcore.facts import Blind, Provide, Use
from graphcore.facts.codec import holds_nul
from graphcore.facts.service_facts import calling
from graphcore.identity.urls import without_credentials
from graphcore.vocabulary import Role, Scope, Via
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.programs.owners import OF_PROGRAMS, service_of
from repomesh_scanner.reader import Linked, Reader
from repomesh_scanner.roles import role_of

MAX_KEY_LENGTH = 600

Fact = TypeVar("Fact", Provide, Use)


def link_file(tree: Tree, path: str, readers: Iterable[Reader[Any]]) -> Linked:
    provides: list[Provide] = []
    uses: list[Use] = []
    blind: list[Blind] = []
    code = None
    for reader in readers:
        if (reading := tree.read(path, reader)) is not None:
            facts = reader.link(tree, path, reading)
            provides += facts.provides
            uses += facts.uses
            blind += facts.blind
            if isinstance(facts, Linked):
                code = facts.code or code

    role = role_of(path)
    if role is not Role.PRODUCTION:
        # Fixtures, examples and copies provide nothing. A deployment's `test` overlay or a
        # stack kept under `examples` may still say where the real services are.
        declares = role in (Role.TEST, Role.EXAMPLE)
        provides = [fact for fact in provides if declares and fact.via is Via.DECLARATION]
        uses = [_in_role(use, role) for use in uses]
    else:
        provides += filter(None, map(calling, uses))
    # To git, and so to a link into a host, a file whose lines end in CR alone has one line.
    if tree.is_one_line(path):
        provides = [replace(fact, line=1) for fact in provides]
        uses = [replace(use, line=1) for use in uses]
        blind = [replace(spot, line=1) if spot.line else spot for spot in blind]
    provided, used = _storable(tree, path, provides, blind), _storable(tree, path, uses, blind)
    return Linked(provided, used, tuple(dict.fromkeys(blind)), code)


def _in_role(use: Use, role: Role) -> Use:
    if use.role is not Role.PRODUCTION:
        return use
    scope = Scope.TEST if role is Role.TEST and use.scope.ships else use.scope
    return replace(use, role=role, scope=scope)


def _storable(tree: Tree, path: str, facts: list[Fact], blind: list[Blind]) -> tuple[Fact, ...]:
    if not facts:
        return ()
    package = tree.component_of(path)
    kept: dict[Fact, None] = {}
    any_nul = holds_nul(encode(facts))
    for fact in facts:
        text = f"{fact.key}{fact.symbol}{fact.version}{fact.component}"
        has_control = not text.isprintable() or (any_nul and holds_nul(encode(fact)))
        if len(fact.key) > MAX_KEY_LENGTH or has_control:
            reason = f"a name is over {MAX_KEY_LENGTH} characters or holds a control character"
            blind.append(Blind(reason, fact.line))
            continue
        if "://" in text:
            version = fact.version and without_credentials(fact.version)
            fact = replace(fact, key=without_credentials(fact.key), version=version)
        component = service_of(tree, path) if fact.via in OF_PROGRAMS else package
        kept[fact if fact.component else replace(fact, component=component)] = None
    return tuple(kept)
