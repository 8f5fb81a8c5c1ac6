"""Delete old snapshots, and values that no file refers to."""

from datetime import timedelta
from uuid import UUID

from graphcore.store import Pool, transaction
from graphcore.store.locks import lock_repo
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


async def drop_old(pool: Pool, org_id: UUID, keep: timedelta) -> tuple[int, int]:
    """Keep the snapshots of that period and the one that held at its start. Returns the counts."""
    snapshots = values = 0
    for (repo_id,) in await pool.fetch(_SQL["repos"], org_id):
        async with transaction(pool) as connection:
            await lock_repo(connection, repo_id)
            snapshots += await connection.fetchval(_SQL["drop_snapshots"], repo_id, keep)
            values += await connection.fetchval(_SQL["drop_values"], repo_id)
    return snapshots, values
