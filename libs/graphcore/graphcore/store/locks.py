"""The locks under which the graph changes. Take a repository's before its organisation's."""

from collections.abc import Collection
from uuid import UUID

from graphcore.store import Connection
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


async def lock_repo(connection: Connection, repo_id: UUID) -> None:
    """Until the transaction ends, nobody else changes this repository's facts."""
    await connection.execute(_SQL["lock"], repo_id)


async def lock_organisation(connection: Connection, org_id: UUID) -> None:
    """Until the transaction ends, nobody else changes links, decisions, edges or the registry."""
    await connection.execute(_SQL["lock"], org_id)


async def mark_changed(connection: Connection, org_id: UUID, repo_ids: Collection[UUID]) -> None:
    """Tell caches that answers about these repositories changed. Needs the organisation's lock."""
    await connection.execute(_SQL["mark_changed"], org_id, list(repo_ids))
