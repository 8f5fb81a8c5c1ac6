"""Edges as they are shown: with names, and with their evidence."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any
from uuid import UUID

import asyncpg
from pydantic import Field, TypeAdapter

from graphcore.model import Model
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Kind, Source, Status, Via
from repomesh_operations.core.memory import Memory

MAX_EVIDENCE = 20

_SQL = load_queries(__file__)
_VIAS = {via.value: via for via in Via}


# No model, since every edge has one or more and a model is five times slower.
@dataclass(slots=True)
class Evidence:
    """The place of a use."""

    via: Via
    key: str
    repo: str
    path: str
    line: int
    version: str | None
    component: str
    symbol: str | None
    scope: str
    environments: list[str]
    # What presumed the link from indirect evidence. None where a rule read both ends.
    resolver: str | None = None


class ShownEdge(Model):
    id: UUID
    from_: str = Field(serialization_alias="from", validation_alias="from")
    to: str
    kind: Kind
    source: Source
    status: Status
    confidence: float
    # The first places of each `via`, and how many there are in all.
    evidence: list[Evidence]
    evidence_count: int


async def all_edges(
    connection: Connection,
    org_id: UUID,
    *,
    status: Status | None = None,
    kind: Kind | None = None,
    environment: str | None = None,
    offset: int = 0,
    limit: int | None = None,
    memory: Memory | None = None,
) -> list[ShownEdge]:
    """By dependent and then by target. A page sorts only the edges of the dependents in it."""
    chosen = org_id, status, kind, environment

    async def count() -> list[asyncpg.Record]:
        return await connection.fetch(_SQL["matching"] + _SQL["counts"], *chosen)

    counts = await (memory.recall((ShownEdge, *chosen), count) if memory else count())
    starts = list(accumulate((row[1] for row in counts), initial=0))
    first = bisect_right(starts, offset) - 1
    end = None if limit is None else bisect_left(starts, offset + limit)
    window = [row[0] for row in counts[first:end]], offset - starts[first], limit
    rows = await connection.fetch(_SQL["matching"] + _SQL["page"], *chosen, *window)
    return await shown_edges(connection, rows, environment)


async def edges_of(connection: Connection, repo_id: UUID) -> list[ShownEdge]:
    """A repository's edges, in both directions."""
    return await shown_edges(connection, await connection.fetch(_SQL["of_repo"], repo_id))


async def shown_edges(
    connection: Connection, rows: Sequence[asyncpg.Record], environment: str | None = None
) -> list[ShownEdge]:
    """Give rows of `repo_dependencies`, with their ends' names in `from` and `to`, evidence."""
    edges: list[dict[str, Any]] = [dict(row.items(), evidence=[], evidenceCount=0) for row in rows]
    ids = [row["id"] for row in rows]
    for number, total, via, *place in await connection.fetch(
        _SQL["evidence"], ids, MAX_EVIDENCE, environment
    ):
        edge = edges[number - 1]
        edge["evidence"].append(Evidence(_VIAS[via], *place))
        edge["evidenceCount"] = total
    return _adapter().validate_python(edges)


@cache
def _adapter() -> TypeAdapter[list[ShownEdge]]:
    return TypeAdapter(list[ShownEdge])
