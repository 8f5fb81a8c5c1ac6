"""Which components depend on which, held in memory and refreshed by generation."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from graphcore.store.repos import organisation_generation
from repomesh_operations.core.operation import Runtime

_SQL = load_queries(__file__)
# Repositories to a query. A row takes several times the memory of its arc.
_BATCH = 500


class Arc(NamedTuple):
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


@dataclass
class ComponentGraph:
    generation: int = -1
    # Of active repositories.
    names: dict[UUID, str] = field(default_factory=dict)
    arcs_from: dict[UUID, list[Arc]] = field(default_factory=dict)
    # By the repository depended on, then by the dependent.
    arcs_to: dict[UUID, dict[UUID, list[Arc]]] = field(default_factory=dict)
    # The components of each repository that depend on anything.
    components: dict[UUID, set[str | None]] = field(default_factory=dict)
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
            await _reload(part, connection, repos)
        return part
    generation = await organisation_generation(runtime.pool, org_id)
    if graph.generation < generation:
        async with graph.lock:
            if graph.generation < generation:
                async with snapshot(runtime.pool) as connection:
                    generation = await organisation_generation(connection, org_id)
                    repos = await connection.fetch(_SQL["changed_repos"], org_id, graph.generation)
                    await _reload(graph, connection, repos)
                    graph.generation = generation
    return graph


async def _reload(graph: ComponentGraph, connection: Connection, repos: Sequence[Any]) -> None:
    arcs = await _arcs_from(connection, [repo["id"] for repo in repos if repo["active"]])
    for repo_id, name, active in repos:
        for arc in graph.arcs_from.pop(repo_id, ()):
            graph.arcs_to[arc.to_repo].pop(repo_id, None)
        graph.names.pop(repo_id, None)
        graph.components.pop(repo_id, None)
        if active:
            graph.names[repo_id] = name
    for arc in arcs:
        graph.arcs_from.setdefault(arc.from_repo, []).append(arc)
        graph.arcs_to.setdefault(arc.to_repo, {}).setdefault(arc.from_repo, []).append(arc)
        graph.components.setdefault(arc.from_repo, set()).add(arc.from_component)


async def _arcs_from(connection: Connection, repo_ids: list[UUID]) -> list[Arc]:
    arcs: list[Arc] = []
    for start in range(0, len(repo_ids), _BATCH):
        rows = await connection.fetch(_SQL["arcs"], repo_ids[start : start + _BATCH])
        columns = map(_shared, zip(*rows, strict=True))
        arcs += map(Arc._make, zip(*columns, strict=True))
    return arcs


def _shared(column: Sequence[Any]) -> list[Any]:
    """One object for each distinct value, and tuples for lists."""
    values = list(map(tuple, column)) if isinstance(column[0], list) else column
    first: dict[Any, Any] = {}
    return [first.setdefault(value, value) for value in values]
