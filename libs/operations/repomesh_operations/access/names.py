"""Find a team or a member by name or id."""

from typing import NamedTuple
from uuid import UUID

from graphcore.store import Connection
from graphcore.store.queries import load_queries
from repomesh_operations.core.changes import Change
from repomesh_operations.core.errors import RefusalError, forbidden

_SQL = load_queries(__file__)


class Named(NamedTuple):
    id: UUID
    name: str


async def find_team(connection: Connection, org_id: UUID, reference: str) -> Named:
    return await _find(connection, "team", org_id, reference)


async def find_led_team(change: Change, reference: str, in_order_to: str) -> Named:
    """Refuses a caller who does not lead it."""
    team = await find_team(change.connection, change.caller.org_id, reference)
    if not change.caller.leads(team.id):
        raise forbidden(f"Only a LEAD of {team.name}, or an ADMIN, may {in_order_to}.")
    return team


async def find_member(connection: Connection, org_id: UUID, reference: str) -> Named:
    return await _find(connection, "member", org_id, reference)


async def _find(connection: Connection, what: str, org_id: UUID, reference: str) -> Named:
    if row := await connection.fetchrow(_SQL[what], org_id, reference):
        return Named._make(row)
    message = f"There is no {what} {reference[:200]!r}. `repomesh {what} list` shows them."
    raise RefusalError(404, f"{what.upper()}_NOT_FOUND", message)
