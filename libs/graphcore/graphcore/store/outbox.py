"""The retained log of `edge.changed`, written in the transaction that changes the edge."""

from collections.abc import AsyncGenerator, Sequence
from uuid import UUID

from graphcore.events import EdgeChanged
from graphcore.model import Edge, Model
from graphcore.store import Connection, Pool, snapshot
from graphcore.store.queries import load_queries
from graphcore.store.wakeups import CHANNEL, wakeups

PAGE = 1000

_SQL = load_queries(__file__)


class CurrentEdges(Model):
    """All edges as of one number. It replaces whatever the reader knew."""

    number: int
    edges: list[Edge]
    # The name of each repository, by id.
    repos: dict[UUID, str]


async def append(
    connection: Connection,
    org_id: UUID,
    changes: Sequence[tuple[Edge | None, Edge | None]],
    correlation_id: str,
) -> None:
    """Record changes as (before, after). Needs the organisation's lock."""
    edges = [edge for before, after in changes if (edge := after or before)]
    names = await _names(connection, edges)
    first = await connection.fetchval(_SQL["reserve"], org_id, len(changes), CHANNEL)
    events = [
        EdgeChanged(
            org_id=org_id,
            repo_id=edge.from_repo_id,
            correlation_id=correlation_id,
            number=first + offset,
            from_repo=names[edge.from_repo_id],
            to_repo=names[edge.to_repo_id],
            before=before,
            after=after,
        )
        for offset, (edge, (before, after)) in enumerate(zip(edges, changes, strict=True))
    ]
    await connection.copy_records_to_table(
        "outbox",
        columns=["org_id", "number", "event"],
        records=[(org_id, event.number, event.model_dump_json()) for event in events],
    )


async def _names(connection: Connection, edges: Sequence[Edge]) -> dict[UUID, str]:
    ends = {end for edge in edges for end in (edge.from_repo_id, edge.to_repo_id)}
    return {row["id"]: row["name"] for row in await connection.fetch(_SQL["names"], list(ends))}


async def read(pool: Pool, org_id: UUID, cursor: int | None) -> list[EdgeChanged] | CurrentEdges:
    """The next page after a cursor. A new or expired cursor gets the current edges instead."""
    async with snapshot(pool) as connection:
        newest = await connection.fetchval(_SQL["newest"], org_id)
        if cursor == newest:
            return []
        if cursor is not None:
            rows = await connection.fetch(_SQL["page"], org_id, cursor, PAGE)
            if rows and rows[0]["number"] == cursor + 1:
                return [EdgeChanged.model_validate_json(row["event"]) for row in rows]
        edges = [Edge(**row) for row in await connection.fetch(_SQL["edges"], org_id)]
        return CurrentEdges(number=newest, edges=edges, repos=await _names(connection, edges))


async def follow(
    pool: Pool, org_id: UUID, cursor: int | None
) -> AsyncGenerator[EdgeChanged | CurrentEdges]:
    """Yield every change after a cursor, for ever, whichever process made it."""
    with wakeups(pool, org_id) as wakeup:
        while True:
            page = await read(pool, org_id, cursor)
            for item in [page] if isinstance(page, CurrentEdges) else page:
                cursor = item.number
                yield item
            if not page:
                await wakeup.wait()
