"""Each repository's history, as one value behind its cursor."""

from dataclasses import dataclass
from uuid import UUID

import msgspec

from graphcore.history.model import History
from graphcore.history.timeline import Timeline
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class StoredHistory:
    commit: str | None
    history: History
    failure: str | None = None


def decode(value: bytes) -> History:
    return msgspec.msgpack.decode(value, type=History)


async def load(store: Pool | Connection, repo_id: UUID) -> StoredHistory:
    row = await store.fetchrow(_SQL["load"], repo_id)
    if row is None:
        return StoredHistory(None, History())
    return StoredHistory(row["commit"], decode(row["value"]), row["failure"])


async def save(
    pool: Pool, repo_id: UUID, base: str | None, commit: str, timeline: Timeline
) -> None:
    """Only while the cursor is still at `base`."""
    tickets = sorted({key for step in timeline.steps for key in step.references})
    value, is_partial = msgspec.msgpack.encode(timeline.history), bool(timeline.history.caveats)
    await pool.execute(_SQL["save"], repo_id, base, commit, value, tickets, is_partial)


async def record_failure(pool: Pool, repo_id: UUID, base: str | None, reason: str) -> None:
    await pool.execute(_SQL["fail"], repo_id, base, msgspec.msgpack.encode(History()), reason)
