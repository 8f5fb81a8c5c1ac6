"""Find a team or a member by name or id."""

from typing import NamedTuple
from uuid import UUID

from graphcore.store import Connection
from graphcore.store.queries import load_queries
from repomesh_operations.core.errors import RefusalError

_SQL = load_queries(__file__)


class Named(NamedTuple):
    id: UUID
    name: str


async def find_team(connection: Connection, org_id: UUID, reference: str) -> Named:
    return await _find(connection, "team", org_id, reference)


async def find_member(connection: Connection, org_id: UUID, reference: str) -> Named:
    return await _find(connection, "member", org_id, reference)


async def _find(connection: Connection, what: str, org_id: UUID, reference: str) -> Named:
    if row := await connection.fetchrow(_SQL[what], org_id, reference):
        return Named._make(row)
    message = f"There is no {what} {reference[:200]!r}. `repomesh {what} list` shows them."
    raise RefusalError(404, f"{what.upper()}_NOT_FOUND", message)
