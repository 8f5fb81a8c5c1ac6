"""Add a scan to its repository's chain of snapshots. Needs the repository's lock."""

import asyncio
from collections.abc import Awaitable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace

from graphcore.events import ScanCompleted
from graphcore.facts import FileChange
from graphcore.identity.merkle import chain_id
from graphcore.model import Repo
from graphcore.snapshots import records
from graphcore.snapshots.proofs import Header, header_of
from graphcore.snapshots.records import Entries, Record
from graphcore.store import Connection, copy_rows, snapshots
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


class Hashed(NamedTuple):
    header: Header
    # Of each changed file.
    versions: dict[str, tuple[bytes, Entries]]


async def is_at(connection: Connection, repo: Repo, event: ScanCompleted) -> bool:
    """Whether the newest snapshot is of this scan's address and commit."""
    found = await snapshots.latest(connection, repo.id)
    state = (repo.url, event.commit, event.dirty)
    return found is not None and (found[1].url, found[0].commit, found[0].dirty) == state


async def start_hashing(
    connection: Connection, repo: Repo, changes: Sequence[FileChange], removed: Sequence[str]
) -> Awaitable[Hashed]:
    """Hash in a thread, while the caller waits for the database to load the facts."""
    paths = [*(change.path for change in changes), *removed]
    unchanged = [Entries(*row) for row in await connection.fetch(_SQL["others"], repo.id, paths)]
    kept = [change.path for change in changes if change.facts is None]
    earlier = {row[0]: row[1] for row in await connection.fetch(_SQL["records"], repo.id, kept)}

    def hashed() -> Hashed:
        encoded = (records.encode(_record(change, earlier)) for change in changes)
        versions = {
            change.path: (record, records.entries_of(record))
            for change, record in zip(changes, encoded, strict=True)
        }
        entries = [*unchanged, *(entries for _, entries in versions.values())]
        return Hashed(header_of(repo.url, entries), versions)

    return asyncio.get_running_loop().run_in_executor(None, hashed)


async def append(
    connection: Connection, event: ScanCompleted, hashed: Hashed, removed: Sequence[str]
) -> None:
    repo_id = event.repo_id
    found = await snapshots.latest(connection, repo_id)
    last = found and found[0]
    number = last.number + 1 if last else 1
    await connection.execute(_SQL["retire"], repo_id, [*hashed.versions, *removed], number)
    rows = [
        (repo_id, path, number, None, record, *entries)
        for path, (record, entries) in hashed.versions.items()
    ]
    await copy_rows(connection, "file_versions", rows)
    state = (hashed.header.root, event.commit, event.dirty)
    if not last or (last.root, last.commit, last.dirty) != state:
        parent = last.id if last else None
        chained = (chain_id(parent, *state), parent, hashed.header.model_dump_json())
        await connection.execute(_SQL["add"], repo_id, number, *chained, *state)


async def forget(connection: Connection, repo_id: UUID) -> None:
    await connection.execute(_SQL["forget"], repo_id)


def _record(change: FileChange, earlier: Mapping[str, bytes]) -> Record:
    if change.facts is None:
        before = earlier.get(change.path)
        kept = records.decode(before) if before else Record(change.path)
        return replace(kept, problem=change.problem, stale=change.stale, afresh=change.afresh)
    facts = (change.facts.provides, change.facts.uses, change.facts.blind)
    hashes = (change.value_hash, change.graph_hash)
    return Record(change.path, *facts, *hashes, change.problem, change.stale, change.afresh)
