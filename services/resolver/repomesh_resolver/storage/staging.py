"""Hold a scan's events until all have come."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple
from uuid import UUID

from graphcore.events import DependencyDetected, ScanCompleted
from graphcore.facts import FileChange, FileFacts
from graphcore.snapshots import records
from graphcore.snapshots.records import Entries, Record
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


class Staged(NamedTuple):
    change: FileChange
    # They lack the facts of a file that keeps its stored ones.
    entries: Entries


async def stage_files(pool: Pool, events: Sequence[DependencyDetected]) -> dict[str, Staged]:
    """Stage events of one scan. Repeats, and events of a scan that has ended, change nothing."""
    first = events[0]
    latest = {event.path: event for event in events}
    hashed = await asyncio.to_thread(lambda: [_hashed(latest[path]) for path in sorted(latest)])
    rows = ((c.path, c.facts is None, record, *entries) for (c, entries), record in hashed)
    await pool.execute(_SQL["open"], first.scan_id, first.org_id, first.repo_id, None)
    await pool.execute(_SQL["stage"], first.scan_id, *zip(*rows, strict=True))
    return {staged.change.path: staged for staged, _ in hashed}


def _hashed(event: DependencyDetected) -> tuple[Staged, bytes]:
    """With its record. It is hashed now, since a long scan sends its files while it still runs."""
    facts = event.facts or FileFacts()
    about = (event.value_hash, event.graph_hash, event.problem, event.stale, event.afresh)
    record = records.encode(Record(event.path, facts.provides, facts.uses, facts.blind, *about))
    return Staged(FileChange(event.path, event.facts, *about), records.entries_of(record)), record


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
    connection: Connection, scan_id: UUID, known: Mapping[str, Staged]
) -> list[Staged]:
    """`known` has those that need not be loaded, as the caller staged them itself."""
    found = list(known.values())
    for keeps_facts, record, *own in await connection.fetch(_SQL["staged"], scan_id, list(known)):
        file = records.decode(record)
        about = (file.value, file.graph, file.problem, file.stale, file.afresh)
        change = FileChange(file.path, None if keeps_facts else file.facts, *about)
        found.append(Staged(change, Entries(*own)))
    return found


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
