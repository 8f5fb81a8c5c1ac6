"""Scans that are owed. A note outlasts a lost event, and many triggers leave one note."""

from collections.abc import Collection
from uuid import UUID

from graphcore.bus import Bus
from graphcore.events import ScanRequested
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

# The first wait before a scan is asked for again. It doubles each time, up to the second.
FIRST_WAIT_SECONDS = 15
LONGEST_WAIT_SECONDS = 3600

_SQL = load_queries(__file__)


async def owe_scans(
    store: Pool | Connection, org_id: UUID, repo_ids: Collection[UUID], correlation_id: str
) -> list[ScanRequested]:
    """Note that these repositories need a scan. Publish the result once that has committed."""
    await store.execute(_SQL["owe"], sorted(set(repo_ids)), correlation_id, FIRST_WAIT_SECONDS)
    return [
        ScanRequested(org_id=org_id, repo_id=repo_id, correlation_id=correlation_id, if_owed=True)
        for repo_id in repo_ids
    ]


async def ticket_of(pool: Pool, repo_id: UUID) -> UUID | None:
    ticket: UUID | None = await pool.fetchval(_SQL["ticket"], repo_id)
    return ticket


async def settle(pool: Pool, repo_id: UUID, ticket: UUID) -> None:
    """Drop the note, unless a trigger has come since the ticket was read."""
    await pool.execute(_SQL["settle"], repo_id, ticket)


async def try_again(pool: Pool, repo_id: UUID, correlation_id: str, wait: float | None) -> None:
    """Keep owing a scan that failed. `wait` is the host's own word on when to come back."""
    await pool.execute(_SQL["try_again"], repo_id, correlation_id, wait, FIRST_WAIT_SECONDS)


async def request_overdue(pool: Pool, bus: Bus) -> None:
    rows = await pool.fetch(_SQL["overdue"], FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS)
    await bus.publish([ScanRequested(**row, if_owed=True) for row in rows])
