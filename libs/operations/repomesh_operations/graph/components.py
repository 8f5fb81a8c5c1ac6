"""Which components depend on which, held in memory and refreshed by generation."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from msgspec import Struct

from graphcore.facts import ROOT
from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from graphcore.store.repos import organisation_generation
from graphcore.vocabulary import Scope
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.owners import Ownership, ownership

SHIPPING = {scope.value for scope in Scope if scope.ships}

_SQL = load_queries(__file__)
# Repositories to a query. A row takes several times the memory of its arc.
_BATCH = 500


class Arc(Struct, frozen=True, gc=False):
    """The links of one component to another through one mechanism, with the first of their places.

    An edge that a person declared or a model inferred has no components and no place.
    """

    from_repo: UUID
    from_component: str | None
    to_repo: UUID
    to_component: str | None
    via: str
    key: str | None
    scope: str
    # Not certain: one of several candidates, or an edge that waits for confirmation.
    possible: bool
    dismissed: bool
    environments: tuple[str, ...]
    path: str | None
    line: int | None
    symbol: str | None
    version: str | None


@dataclass(slots=True, eq=False)
class Dependent:
    """A component that depends on something. There is one object for each, so it hashes quickly."""

    repo: UUID
    repo_name: str
    # None for the repository as a whole.
    component: str | None
    label: str
    ownership: Ownership


def label(repo: str, component: str | None) -> str:
    return repo if component in (None, ROOT) else f"{repo}:{component}"


@dataclass
class ComponentGraph:
    generation: int = -1
    # Of active repositories.
    names: dict[UUID, str] = field(default_factory=dict)
    arcs_from: dict[UUID, list[Arc]] = field(default_factory=dict)
    # By the repository depended on, then by the dependent.
    arcs_to: dict[UUID, dict[Dependent, tuple[Arc, ...]]] = field(default_factory=dict)
    # By repository, then by component.
    dependents: dict[UUID, dict[str | None, Dependent]] = field(default_factory=dict)
    # One object for each id, which saves memory and makes comparing two instant.
    ids: dict[UUID, UUID] = field(default_factory=dict)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


async def component_graph(
    runtime: Runtime,
    org_id: UUID,
    *,
    dependents_of: UUID | None = None,
    upstream_of: UUID | None = None,
) -> ComponentGraph:
    """The current graph. It is shared and changes in place, so read it without awaiting.

    A command asks only once, so a first caller that names the part it needs gets just that.
    """
    is_first = (ComponentGraph, org_id) not in runtime.caches
    graph: ComponentGraph = runtime.caches.setdefault((ComponentGraph, org_id), ComponentGraph())
    if is_first and (dependents_of or upstream_of):
        part = ComponentGraph()
        async with snapshot(runtime.pool) as connection:
            query = _SQL["dependents" if dependents_of else "upstream"]
            repos = await connection.fetch(query, dependents_of or upstream_of)
            await _reload(part, connection, org_id, repos)
        return part
    generation = await organisation_generation(runtime.pool, org_id)
    if graph.generation < generation:
        async with graph.lock:
            if graph.generation < generation:
                async with snapshot(runtime.pool) as connection:
                    generation = await organisation_generation(connection, org_id)
                    repos = await connection.fetch(_SQL["changed_repos"], org_id, graph.generation)
                    await _reload(graph, connection, org_id, repos)
                    graph.generation = generation
    return graph


async def load_graphs(runtime: Runtime) -> None:
    """For a server that is starting, so that no caller waits for a whole graph to load."""
    for (org_id,) in await runtime.pool.fetch(_SQL["organisations"]):
        await component_graph(runtime, org_id)


async def _reload(
    graph: ComponentGraph, connection: Connection, org_id: UUID, repos: Sequence[Any]
) -> None:
    names = {graph.ids.setdefault(key, key): name for key, name, active in repos if active}
    owners = await ownership(connection, org_id, names.values()) if names else {}
    arcs = await _arcs_from(connection, list(names), graph.ids)
    by_repo: dict[UUID, list[Arc]] = {}
    for repo_id, group in groupby(arcs, attrgetter("from_repo")):
        by_repo.setdefault(repo_id, []).extend(group)
    for repo_id, _, active in repos:
        if not active:
            graph.names.pop(repo_id, None)
            _replace_arcs(graph, repo_id, [], Ownership())
    graph.names |= names
    for repo_id, name in names.items():
        _replace_arcs(graph, repo_id, by_repo.get(repo_id, []), owners[name])


def _replace_arcs(graph: ComponentGraph, repo_id: UUID, arcs: list[Arc], owned: Ownership) -> None:
    """What stays keeps its object and its slot, since a dictionary grows with each removal."""
    earlier, before = graph.arcs_from.get(repo_id, []), graph.dependents.get(repo_id, {})
    name, now = graph.names.get(repo_id, ""), dict[str | None, Dependent]()
    for component in dict.fromkeys(map(attrgetter("from_component"), arcs)):
        new = Dependent(repo_id, name, component, label(name, component), owned)
        kept = now[component] = before.get(component, new)
        kept.repo_name, kept.label = new.repo_name, new.label
        if kept.ownership != owned:
            kept.ownership = owned
    if arcs == earlier:
        return
    known = dict(zip(earlier, earlier, strict=True))
    arcs = [known.get(arc, arc) for arc in arcs] if known else arcs
    inward: dict[tuple[UUID, str | None], tuple[Arc, ...]] = {}
    for arc in arcs:
        pair = arc.to_repo, arc.from_component
        inward[pair] = (*inward.get(pair, ()), arc)
    for target, component in {(arc.to_repo, arc.from_component) for arc in earlier} - inward.keys():
        del graph.arcs_to[target][before[component]]
    for (target, component), own in inward.items():
        graph.arcs_to.setdefault(target, {})[now[component]] = own
    graph.arcs_from[repo_id], graph.dependents[repo_id] = arcs, now


async def _arcs_from(
    connection: Connection, repo_ids: list[UUID], ids: dict[UUID, UUID]
) -> list[Arc]:
    arcs: list[Arc] = []
    rows: list[Any] = []

    async def take(rows: list[Any]) -> None:
        if rows:
            arcs.extend(map(Arc, *(_shared(column, ids) for column in zip(*rows, strict=True))))

    for start in range(0, len(repo_ids), _BATCH):
        # PostgreSQL works on one batch while the one before it is taken.
        fetching = connection.fetch(_SQL["arcs"], repo_ids[start : start + _BATCH])
        rows, _ = await asyncio.gather(fetching, take(rows))
    await take(rows)
    return arcs


def _shared(column: Sequence[Any], ids: dict[UUID, UUID]) -> Iterator[Any]:
    """One object for each distinct value, and tuples for lists."""
    if isinstance(column[0], UUID):
        return map(ids.setdefault, column, column)
    values = list(map(tuple, column)) if isinstance(column[0], list) else column
    shared = {value: sys.intern(value) if type(value) is str else value for value in set(values)}
    return map(shared.__getitem__, values)
