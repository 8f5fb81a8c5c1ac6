"""Who depends on a symbol, in its own repository and through links, and what a file depends on."""

from collections.abc import Collection, Iterator
from typing import NamedTuple
from uuid import UUID

import asyncpg

from graphcore.code.model import Edge, EdgeKind, SymbolKind
from graphcore.facts.codec import provide_traits
from graphcore.facts.symbols import Exported
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role, Via
from repomesh_operations.code.loading import CodeStore, Place, RepoCode
from repomesh_operations.services.ends import End, ServiceLink, ServiceStore

_SQL = load_queries(__file__)


class Dependent(NamedTuple):
    """One line at which a symbol, or a file's top level, depends on a target."""

    place: Place
    line: int
    target: Place
    # An `EdgeKind`, or for a link between running services its `Via`.
    relation: str
    role: str
    via: str = Via.SYMBOL
    confidence: float = 1.0
    # For a link: the provider's key, and the key of the package that ships it.
    key: str | None = None
    package: str | None = None
    possible: bool = False
    dismissed: bool = False
    environments: tuple[str, ...] = ()


class Definition(NamedTuple):
    place: Place
    key: str
    possible: bool


async def dependents_of(store: CodeStore, targets: Collection[Place]) -> list[Dependent]:
    """The direct dependents of some places, in an order that never varies."""
    found: list[Dependent] = []
    services = ServiceStore(store)
    for repo_id in sorted({target.repo for target in targets}):
        code = await store.repo(repo_id)
        own = sorted(target for target in targets if target.repo == repo_id)
        ways_in = {target: _ways_in(code, target) for target in own}
        for target, places in ways_in.items():
            found += _inside(code, target, places)
        seen, wanted = set(), set(own)
        entries = sorted({place for places in ways_in.values() for place in places})
        for row in await _consumers(store, repo_id, entries):
            for dependent in await _across(store, repo_id, row):
                if dependent.target in wanted and dependent not in seen:
                    seen.add(dependent)
                    found.append(dependent)
        for end in (await services.ends(repo_id)).provided:
            if end.place in wanted:
                found += (service_dependent(end, *user) for user in await services.users_of(end))
    return found


async def _consumers(store: CodeStore, repo_id: UUID, targets: list[Place]) -> list[asyncpg.Record]:
    """Most symbols have none, and a query at each hop would be most of an answer's time."""

    async def load() -> set[Place]:
        return set(map(Place._make, await store.connection.fetch(_SQL["linked"], repo_id)))

    linked = await store.remembered((_consumers, repo_id), load)
    wanted = [target for target in targets if target in linked]
    paths, names = [target.path for target in wanted], [target.name for target in wanted]
    return await store.connection.fetch(_SQL["consumers"], repo_id, paths, names) if wanted else []


def service_dependent(end: End, user: End, link: ServiceLink | None) -> Dependent:
    """The caller of a route or the consumer of a topic."""
    found = Dependent(
        user.place, user.line, end.place, user.via, Role.PRODUCTION, user.via, key=end.key
    )
    return (
        found._replace(
            possible=link.possible, dismissed=link.dismissed, environments=tuple(link.environments)
        )
        if link
        else found
    )


def _ways_in(code: RepoCode, target: Place) -> list[Place]:
    """A place, and the overloads of subtypes that stand before it."""
    is_method = target.name.endswith(")")
    fronts = code.overloads.fronts(target.path, target.name) if is_method else ()
    return [target, *(Place(code.id, *each) for each in fronts)]


def _inside(code: RepoCode, target: Place, ways_in: list[Place]) -> Iterator[Dependent]:
    edges = {id(e): (path, e) for way in ways_in for path, e in code.edges_to(way.path, way.name)}
    for path, edge in edges.values():
        is_one_of_several = False
        if (edge.path, edge.name) != target[1:] or edge.arguments is not None:
            if target not in (meant := code.meant_by(edge)):
                continue
            is_one_of_several = len(meant) > 1
        role, confidence = code.files[path].role, edge.resolver.confidence
        for owner, line in edge.sites():
            place = Place(code.id, path, code.name_of(path, owner))
            yield Dependent(
                place,
                line,
                target,
                edge.kind,
                role,
                confidence=confidence,
                possible=is_one_of_several,
            )


async def _across(store: CodeStore, provider: UUID, row: asyncpg.Record) -> list[Dependent]:
    place = Place(row["repo_id"], row["path"], row["name"])
    traits = provide_traits(row["traits"])
    use = Dependent(
        place,
        row["line"],
        Place(provider, row["to_path"], row["to_name"]),
        relation=row["via"],
        role=Role(row["role"]),
        via=row["via"],
        key=row["key"],
        package=traits.package if isinstance(traits, Exported) else None,
        possible=row["possible"],
        dismissed=row["dismissed"],
    )
    if use.via != Via.SYMBOL:
        return [use]
    # A stored use holds only the first line in its symbol. The edges hold all.
    code = await store.repo(place.repo)
    found: list[Dependent] = []
    rivals = [Definition(Place(provider, *each), row["key"], False) for each in row["rivals"]]
    for edge in code.edges_outside(place.path, row["asked_key"]):
        meant = [each.place for each in await fitting(store, rivals, edge)]
        possible = use.possible or (edge.kind is EdgeKind.CALLS and len(meant) > 1)
        how = use._replace(
            relation=edge.kind, confidence=edge.resolver.confidence, possible=possible
        )
        for owner, line in edge.sites():
            if code.name_of(place.path, owner) == place.name:
                found += (how._replace(target=target, line=line) for target in meant)
    return found


async def fitting(store: CodeStore, definitions: list[Definition], edge: Edge) -> list[Definition]:
    """Of a key's definitions and the overloads beside them, those that an edge can mean."""
    offered = dict.fromkeys(definitions)
    for each in definitions if edge.arguments is not None else ():
        repo, path, name = each.place
        for at, symbol in (await store.repo(repo)).overloads.inherited(path, name):
            if symbol.exported:
                offered[each._replace(place=Place(repo, at, symbol.unique_name))] = None
    if len(offered) < 2:
        return definitions
    found = []
    for each in offered:
        symbols = (await store.repo(each.place.repo)).symbols_at(each.place.path, each.place.name)
        if any(
            (symbol.kind is SymbolKind.FUNCTION) == (edge.kind is EdgeKind.CALLS)
            and symbol.takes(edge.arguments)
            for symbol in symbols
        ):
            found.append(each)
    return found or definitions


async def definitions_behind(
    store: CodeStore, repo_id: UUID, paths: Collection[str]
) -> dict[tuple[str, str], list[Definition]]:
    """By path and key, the definitions in other repositories that some files' edges reach."""
    found: dict[tuple[str, str], list[Definition]] = {}
    for row in await store.connection.fetch(_SQL["definitions"], repo_id, list(paths)):
        path, asked_key, provider, to_path, to_name, key, possible = row
        definitions = found.setdefault((path, asked_key), [])
        if to_name or not definitions:
            definitions.append(Definition(Place(provider, to_path, to_name), key, possible))
    return found


class Versions:
    """The version of a provider's package that each consumer asks for."""

    def __init__(self, store: CodeStore) -> None:
        self._store = store
        self._rows: dict[tuple[UUID, UUID], list[asyncpg.Record]] = {}

    async def of(self, dependent: Dependent) -> str | None:
        if dependent.package is None:
            return None
        pair = (dependent.place.repo, dependent.target.repo)
        if pair not in self._rows:
            self._rows[pair] = await self._store.connection.fetch(_SQL["versions"], *pair)
        component = (await self._store.repo(pair[0])).component_of(dependent.place.path)
        rows = [row for row in self._rows[pair] if row["key"] == dependent.package]
        own = [row for row in rows if row["component"] == component] or rows
        return own[0]["version"] if own else None
