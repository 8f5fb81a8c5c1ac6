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
from graphcore.snapshots.proofs import Header
from graphcore.snapshots.records import Entries, Record
from graphcore.store import Connection, copy_rows, snapshots
from graphcore.store.queries import load_queries
from graphcore.store.snapshots import Snapshot
from repomesh_resolver.storage import trees
from repomesh_resolver.storage.trees import Trees

_SQL = load_queries(__file__)


class Hashed(NamedTuple):
    last: tuple[Snapshot, Header] | None
    # None where the last snapshot's can be amended.
    trees: Trees | None
    # Of each changed file.
    entries: dict[str, Entries]
    # Of those that keep their facts. The others' are staged.
    records: dict[str, bytes]


async def is_at(connection: Connection, repo: Repo, event: ScanCompleted) -> bool:
    """Whether the newest snapshot is of this scan's address and commit."""
    found = await snapshots.latest(connection, repo.id)
    state = (repo.url, event.commit, event.dirty)
    return found is not None and (found[1].url, found[0].commit, found[0].dirty) == state


async def start_hashing(
    connection: Connection,
    repo: Repo,
    changes: Sequence[FileChange],
    staged: dict[str, Entries],
    removed: Sequence[str],
) -> Awaitable[Hashed]:
    """Hash in a thread, while the caller waits for the database to load the facts."""
    paths = [*(change.path for change in changes), *removed]
    last = await snapshots.latest(connection, repo.id)
    can_amend = last and last[1].url == repo.url and trees.are_kept(last[1])
    unchanged = [] if can_amend else await _entries(connection, "others", repo.id, paths)
    kept = {change.path: change for change in changes if change.facts is None}
    rows = await connection.fetch(_SQL["records"], repo.id, list(kept)) if kept else []
    earlier = {row[0]: row[1] for row in rows}

    def hashed() -> Hashed:
        encoded = {path: records.encode(_kept(change, earlier)) for path, change in kept.items()}
        entries = staged | {path: records.entries_of(record) for path, record in encoded.items()}
        whole = None if can_amend else trees.whole(repo.url, [*unchanged, *entries.values()])
        return Hashed(last, whole, entries, encoded)

    return asyncio.get_running_loop().run_in_executor(None, hashed)


async def append(
    connection: Connection, event: ScanCompleted, hashed: Hashed, removed: Sequence[str]
) -> None:
    repo_id = event.repo_id
    last, last_header = hashed.last or (None, None)
    number = last.number + 1 if last else 1
    paths = [*hashed.entries, *removed]
    old = await _entries(connection, "retire", repo_id, paths, number)
    new = list(hashed.entries.values())
    now = hashed.trees
    if now is None:
        assert last_header
        now = await trees.amended(connection, repo_id, last_header, old, new)
        if now is None:
            unchanged = await _entries(connection, "others", repo_id, paths)
            now = await asyncio.to_thread(trees.whole, last_header.url, unchanged + new)
    await trees.save(connection, repo_id, now, last_header)
    await connection.execute(_SQL["add_staged"], repo_id, number, event.scan_id)
    rows = [
        (repo_id, path, number, None, record, *hashed.entries[path])
        for path, record in hashed.records.items()
    ]
    await copy_rows(connection, "file_versions", rows)
    state = (now.header.root, event.commit, event.dirty)
    if not last or (last.root, last.commit, last.dirty) != state:
        parent = last.id if last else None
        chained = (chain_id(parent, *state), parent, now.header.model_dump_json())
        await connection.execute(_SQL["add"], repo_id, number, *chained, *state)


async def forget(connection: Connection, repo_id: UUID) -> None:
    await connection.execute(_SQL["forget"], repo_id)
    await trees.forget(connection, repo_id)


async def _entries(connection: Connection, query: str, *arguments: object) -> list[Entries]:
    return [Entries(*row) for row in await connection.fetch(_SQL[query], *arguments)]


def _kept(change: FileChange, earlier: Mapping[str, bytes]) -> Record:
    before = earlier.get(change.path)
    kept = records.decode(before) if before else Record(change.path)
    return replace(kept, problem=change.problem, stale=change.stale, afresh=change.afresh)
