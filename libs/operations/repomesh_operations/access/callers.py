"""Tell who holds a token."""

from uuid import UUID

from graphcore.identity.hashes import token_hash
from graphcore.model import Model
from graphcore.store import Pool
from graphcore.store.queries import load_queries
from graphcore.store.repos import organisation_name
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.operation import Caller, Runtime, operation

_SQL = load_queries(__file__)


async def authenticate(pool: Pool, authorization: str | None) -> Caller:
    """The caller behind an `Authorization` header. Nothing is cached: revoking acts at once."""
    scheme, _, token = (authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer":
        raise _unauthorised(
            "Send `Authorization: Bearer TOKEN`; `repomesh token create` makes one."
        )
    return await holder_of_token(pool, token_hash(token.strip()))


async def holder_of_token(pool: Pool, digest: bytes) -> Caller:
    row = await pool.fetchrow(_SQL["holder"], digest)
    if row is None:
        raise _unauthorised("The token is unknown, expired or revoked.")
    teams = {name: frozenset(row[name]) for name in ("teams", "led_teams")}
    return Caller(**{**row, **teams})


def _unauthorised(message: str) -> RefusalError:
    return RefusalError(401, "UNAUTHORIZED", message)


class Identity(Model):
    name: str
    organisation: str
    # As events on the bus carry it.
    org_id: UUID
    admin: bool
    operator: bool
    read_only: bool
    team_ids: list[UUID]
    led_team_ids: list[UUID]


@operation("GET", "/me")
async def whoami(caller: Caller, request: Nothing, runtime: Runtime) -> Identity:
    """Who the caller is, and with which roles."""
    return Identity(
        name=caller.name,
        organisation=await organisation_name(runtime.pool, caller.org_id),
        org_id=caller.org_id,
        admin=caller.is_admin,
        operator=caller.is_operator,
        read_only=caller.read_only,
        team_ids=sorted(caller.teams),
        led_team_ids=sorted(caller.led_teams),
    )
