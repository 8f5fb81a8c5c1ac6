"""Hold a scan's events until all have come."""

import asyncio
from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from graphcore.events import DependencyDetected, ScanCompleted
from graphcore.facts import FileChange, FileFacts
from graphcore.snapshots import records
from graphcore.snapshots.records import Entries, Record
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


async def stage_files(pool: Pool, events: Sequence[DependencyDetected]) -> None:
    """Stage events of one scan. Repeats, and events of a scan that has ended, change nothing."""
    first = events[0]
    latest = {event.path: event for event in events}
    rows = map(_row, map(latest.__getitem__, sorted(latest)))
    columns = await asyncio.to_thread(lambda: list(zip(*rows, strict=True)))
    await pool.execute(_SQL["open"], first.scan_id, first.org_id, first.repo_id, None)
    await pool.execute(_SQL["stage"], first.scan_id, *columns)


def _row(event: DependencyDetected) -> tuple[object, ...]:
    """It is hashed now, since a long scan sends its files while it still runs."""
    facts = event.facts or FileFacts()
    stated = (facts.provides, facts.uses, facts.blind, event.value_hash, event.graph_hash)
    record = records.encode(Record(event.path, *stated, event.problem, event.stale, event.afresh))
    return event.path, event.facts is None, record, *records.entries_of(record)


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


async def staged_files(
    connection: Connection, scan_id: UUID
) -> tuple[list[FileChange], dict[str, Entries]]:
    """All of them, and the entries of those that bring their facts."""
    changes, entries = [], {}
    for keeps_facts, record, *own in await connection.fetch(_SQL["staged"], scan_id):
        file = records.decode(record)
        about = (file.value, file.graph, file.problem, file.stale, file.afresh)
        changes.append(FileChange(file.path, None if keeps_facts else file.facts, *about))
        if not keeps_facts:
            entries[file.path] = Entries(*own)
    return changes, entries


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
