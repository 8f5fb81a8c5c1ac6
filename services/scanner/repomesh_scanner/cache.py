"""What the scanner keeps in the store."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

import msgspec

from graphcore.model import Repo
from graphcore.store import Pool, file_values, snapshot
from graphcore.store.queries import load_queries
from graphcore.store.repos import get_repo
from repomesh_scanner.linking.memo import Packed
from repomesh_scanner.scan.cached import CacheKey
from repomesh_scanner.scan.state import ScanState, decode_state, encode_state, reader_version
from repomesh_scanner.sources.folder import StatCache

T = TypeVar("T", bound=tuple[Any, bytes])

_SQL = load_queries(__file__)
# Both ends hold several copies of a batch.
_BATCH = 250


@dataclass(frozen=True)
class Base:
    """A repository and the state of its generation."""

    repo: Repo
    state: ScanState
    stat_cache: StatCache
    # The scan that stored the state whole.
    scan_id: UUID | None


async def load_base(pool: Pool, org_id: UUID, repo_id: UUID) -> Base | None:
    """Its state is of use to linking only after `load_memo`."""
    async with snapshot(pool) as connection:
        repo = await get_repo(connection, org_id, repo_id)
        rows = await connection.fetch(_SQL["base"], repo_id)
    if repo is None:
        return None
    values = {row["depth"]: row["value"] for row in rows}
    stats = values.pop(-1, None)
    stat_cache = msgspec.msgpack.decode(stats, type=StatCache) if stats else {}
    # Patches are of no use once a state before them is lost.
    is_whole = values.keys() == set(range(len(values)))
    state = decode_state([values[depth] for depth in sorted(values)] if is_whole else [])
    scan_id = next((row["scan_id"] for row in rows if row["depth"] == 0), None)
    return Base(repo, state, stat_cache, scan_id)


async def load_memo(pool: Pool, base: Base) -> None:
    """Without one, the state is as if other rules had left it, and every file is linked again."""
    state = base.state
    if state.version != reader_version():
        return
    if packed := await pool.fetchval(_SQL["memo"], base.scan_id):
        state.memo.packed = msgspec.msgpack.decode(packed, type=Packed)
    else:
        state.version = "no memo"


async def load_readings(pool: Pool, org_id: UUID, blobs: Collection[str]) -> dict[CacheKey, bytes]:
    rows = await pool.fetch(_SQL["readings"], org_id, reader_version(), list(blobs))
    return {(blob, reader): value for blob, reader, value in rows}


async def save_readings(
    pool: Pool, org_id: UUID, new: deque[tuple[CacheKey, bytes]], held: int = 0
) -> None:
    for batch in _batches(new, held):
        columns = zip(*((*key, reading) for key, reading in batch), strict=True)
        await pool.execute(_SQL["save_readings"], org_id, reader_version(), *columns)


async def save_values(pool: Pool, repo_id: UUID, new: deque[tuple[bytes, bytes]]) -> None:
    for batch in _batches(new):
        await file_values.save(pool, repo_id, *zip(*batch, strict=True))


def _batches(rows: deque[T], held: int = 0) -> Iterator[list[T]]:
    """Empty a queue but for its newest `held`.

    Each batch is sorted, so that two scans that share rows cannot deadlock.
    """
    while len(rows) > held:
        yield sorted(rows.popleft() for _ in range(min(len(rows) - held, _BATCH)))


async def save_state(
    pool: Pool, repo_id: UUID, scan_id: UUID, state: ScanState, before: ScanState
) -> None:
    await pool.execute(_SQL["save_state"], scan_id, repo_id, *encode_state(state, before))


async def save_memo(pool: Pool, scan_id: UUID, packed: Packed) -> None:
    await pool.execute(_SQL["save_memo"], scan_id, msgspec.msgpack.encode(packed))


async def save_stat_cache(pool: Pool, repo_id: UUID, stat_cache: StatCache) -> None:
    await pool.execute(_SQL["save_stat_cache"], repo_id, msgspec.msgpack.encode(stat_cache))


async def drop_unused_readings(pool: Pool, org_id: UUID) -> int:
    """Delete the readings that no repository's last scan rests on. Returns how many."""
    blobs: set[str] = set()
    async with snapshot(pool) as connection:
        async for row in connection.cursor(_SQL["states"], org_id):
            state = decode_state(row[0])
            blobs.update(state.blobs.values(), state.last_good.values())
    dropped: int = await pool.fetchval(_SQL["drop_readings"], org_id, reader_version(), list(blobs))
    return dropped
