"""Which components depend on which, held in memory and refreshed by generation."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Runtime

_SQL = load_queries(__file__)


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
    environments: list[str]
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
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


async def component_graph(runtime: Runtime, org_id: UUID) -> ComponentGraph:
    """The current graph. It is shared and changes in place, so read it without awaiting."""
    graph: ComponentGraph = runtime.caches.setdefault((ComponentGraph, org_id), ComponentGraph())
    generation = await runtime.pool.fetchval(_SQL["generation"], org_id)
    if graph.generation < generation:
        async with graph.lock:
            if graph.generation < generation:
                async with snapshot(runtime.pool) as connection:
                    await _refresh(graph, connection, org_id)
    return graph


async def _refresh(graph: ComponentGraph, connection: Connection, org_id: UUID) -> None:
    """Reload only the repositories that changed."""
    generation = await connection.fetchval(_SQL["generation"], org_id)
    repos = await connection.fetch(_SQL["changed_repos"], org_id, graph.generation)
    rows = await connection.fetch(_SQL["arcs"], [repo["id"] for repo in repos if repo["active"]])
    for repo_id, name, active in repos:
        for arc in graph.arcs_from.pop(repo_id, ()):
            graph.arcs_to[arc.to_repo].pop(repo_id, None)
        graph.names.pop(repo_id, None)
        if active:
            graph.names[repo_id] = name
    for arc in map(Arc._make, rows):
        graph.arcs_from.setdefault(arc.from_repo, []).append(arc)
        graph.arcs_to.setdefault(arc.to_repo, {}).setdefault(arc.from_repo, []).append(arc)
    graph.generation = generation
