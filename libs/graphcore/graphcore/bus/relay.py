"""Carry the outbox to the bus, as `edge.changed`. Replicas take turns through a cursor's lock."""

from uuid import UUID

from graphcore.bus import Bus
from graphcore.events import EdgeChanged
from graphcore.logs import get_logger
from graphcore.store import Pool, outbox, transaction
from graphcore.store.queries import load_queries
from graphcore.store.wakeups import wakeups

_SQL = load_queries(__file__)


async def relay(pool: Pool, bus: Bus) -> None:
    """Run until something fails."""
    with wakeups(pool) as wakeup:
        while True:
            if not await relay_once(pool, bus):
                await wakeup.wait()


async def relay_once(pool: Pool, bus: Bus) -> int:
    """Publish a page of each organisation that is behind. Returns how many events that was."""
    behind = await pool.fetch(_SQL["behind"])
    return sum([await _relay_page(pool, bus, row["id"]) for row in behind])


async def _relay_page(pool: Pool, bus: Bus, org_id: UUID) -> int:
    async with transaction(pool) as connection:
        cursor = await connection.fetchval(_SQL["take"], org_id)
        page = [] if cursor is None else await outbox.read(pool, org_id, cursor)
        if isinstance(page, outbox.CurrentEdges):
            events, number = _as_changes(org_id, page), page.number
        elif page:
            events, number = page, page[-1].number
        else:
            return 0
        # Published first: a crash before the commit repeats the page, and cannot skip it.
        await bus.publish(events)
        await connection.execute(_SQL["advance"], org_id, number)
    for correlation_id in {event.correlation_id for event in events}:
        get_logger().info("published", topic=EdgeChanged.topic, correlation_id=correlation_id)
    return len(events)


def _as_changes(org_id: UUID, current: outbox.CurrentEdges) -> list[EdgeChanged]:
    """A store whose first changes expired before any relay ran starts with the edges it has."""
    return [
        EdgeChanged(
            org_id=org_id,
            repo_id=edge.from_repo_id,
            correlation_id=f"current-edges-{current.number}",
            number=current.number,
            from_repo=current.repos[edge.from_repo_id],
            to_repo=current.repos[edge.to_repo_id],
            before=None,
            after=edge,
        )
        for edge in current.edges
    ]
