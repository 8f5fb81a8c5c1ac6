"""Give up scans whose events never all came, and delete what has had its time."""

from contextlib import AbstractAsyncContextManager
from datetime import timedelta

from pydantic import Field

from graphcore.environment import FromEnvironment
from graphcore.serving.background import repeating
from graphcore.store import Pool, transaction
from graphcore.store.locks import lock_organisation, lock_repo, mark_changed
from graphcore.store.owed import owe_scans
from graphcore.store.queries import load_queries
from repomesh_resolver.storage import staging

_SQL = load_queries(__file__)


class Retention(FromEnvironment):
    # From one of a scan's events to the next.
    scan_timeout_seconds: float = Field(default=900, gt=0, le=10**8)
    # For the outbox and the record of scans.
    retention_days: float = Field(default=14, gt=0, le=36500)


def keeping_house(pool: Pool) -> AbstractAsyncContextManager[None]:
    retention = Retention()
    pause = min(60, retention.scan_timeout_seconds / 2)
    return repeating(pause, housekeeping=lambda: keep_house(pool, retention))


async def keep_house(pool: Pool, retention: Retention) -> None:
    for scan in await pool.fetch(
        _SQL["overdue"], timedelta(seconds=retention.scan_timeout_seconds)
    ):
        org_id, repo_id = scan["org_id"], scan["repo_id"]
        async with transaction(pool) as connection:
            await lock_repo(connection, repo_id)
            if not await connection.fetchval(_SQL["is_staging"], scan["id"]):
                continue
            await staging.close(connection, scan["id"], repo_id, "dropped")
            # A folder may be on another machine, and is scanned again from there.
            if scan["is_hosted"]:
                await lock_organisation(connection, org_id)
                await connection.execute(_SQL["mark_stale"], repo_id, scan["created_at"])
                await mark_changed(connection, org_id, [repo_id])
                await owe_scans(connection, org_id, [repo_id], scan["id"].hex)
    await pool.execute(_SQL["expire"], timedelta(days=retention.retention_days))
    await pool.execute(_SQL["drop_leftovers"])
