"""Read stored snapshots."""

from datetime import datetime
from uuid import UUID

import asyncpg

from graphcore.model import Model
from graphcore.snapshots.proofs import Header, Root
from graphcore.snapshots.prover import Prover
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


class Snapshot(Model):
    number: int
    id: str
    parent: str | None
    root: str
    commit: str | None
    # The files differed from the commit's, or there is no commit.
    dirty: bool
    created_at: datetime


async def latest(connection: Connection, repo_id: UUID) -> tuple[Snapshot, Header] | None:
    row = await connection.fetchrow(_SQL["latest"], repo_id)
    return (Snapshot(**row), Header.model_validate_json(row["header"])) if row else None


async def chain_of(connection: Connection, repo_id: UUID) -> list[asyncpg.Record]:
    """Oldest first. They are rows, so that a check can look at a damaged one."""
    return await connection.fetch(_SQL["chain"], repo_id)


async def current_records(connection: Connection, repo_id: UUID) -> list[bytes]:
    return [row[0] for row in await connection.fetch(_SQL["records"], repo_id)]


async def prover_of(connection: Connection, repo_id: UUID) -> Prover | None:
    found = await latest(connection, repo_id)
    return found and Prover(found[1], await current_records(connection, repo_id))


async def roots_of(store: Pool | Connection, org_id: UUID) -> list[Root]:
    """The newest root of each active repository."""
    return [Root(**row) for row in await store.fetch(_SQL["roots"], org_id)]
