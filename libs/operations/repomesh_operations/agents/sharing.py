"""Whose source text a caller may see."""

from collections.abc import Collection
from uuid import UUID

from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller

_SQL = load_queries(__file__)


async def readable(
    store: Pool | Connection, caller: Caller, home: UUID | None, repos: Collection[UUID]
) -> set[UUID]:
    """Those that share a team or an agreed edge with the caller, and with `home` if it is given.

    An ADMIN is of every team, but the agent that works for one in `home` is not.
    """
    teams = None if caller.is_admin else list(caller.teams)
    return {row[0] for row in await store.fetch(_SQL["readable"], home, list(repos), teams)}
