"""Hold a scan's events until all have come."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

import msgspec

from graphcore.events import DependencyDetected, ScanCompleted
from graphcore.facts import FileChange
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)
_decode = msgspec.msgpack.Decoder(FileChange).decode


async def stage_files(pool: Pool, events: Sequence[DependencyDetected]) -> None:
    """Stage events of one scan. Repeats, and events of a scan that has ended, change nothing."""
    first = events[0]
    values = {
        e.path: msgspec.msgpack.encode(
            FileChange(e.path, e.facts, e.value_hash, e.graph_hash, e.problem, e.stale, e.afresh)
        )
        for e in sorted(events, key=lambda event: event.path)
    }
    await pool.execute(_SQL["open"], first.scan_id, first.org_id, first.repo_id, None)
    await pool.execute(_SQL["stage"], first.scan_id, list(values), list(values.values()))


async def stage_completion(pool: Pool, event: ScanCompleted) -> None:
    completion = event.model_dump_json()
    await pool.execute(_SQL["open"], event.scan_id, event.org_id, event.repo_id, completion)


async def completion_if_whole(store: Pool | Connection, scan_id: UUID) -> ScanCompleted | None:
    """The scan's closing event, if the scan is waiting and nothing of it is missing."""
    row = await store.fetchrow(_SQL["progress"], scan_id)
    if row is None:
        return None
    event = ScanCompleted.model_validate_json(row["completion"])
    return event if row["staged"] >= event.file_count else None


async def take_files(connection: Connection, scan_id: UUID) -> list[FileChange]:
    return [_decode(row["value"]) for row in await connection.fetch(_SQL["take"], scan_id)]


async def close(
    connection: Connection,
    scan_id: UUID,
    repo_id: UUID,
    status: Literal["applied", "dropped", "failed"],
    uses_resolved: int | None = None,
) -> None:
    await connection.execute(_SQL["close"], scan_id, repo_id, status, uses_resolved)
    if status == "applied":
        await connection.execute(_SQL["adopt_state"], scan_id, repo_id)
    else:
        await connection.execute(_SQL["discard"], scan_id)
