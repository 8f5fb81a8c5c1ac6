"""Bearer tokens. Only their hashes are stored."""

import secrets
from datetime import UTC, datetime, timedelta
from uuid import UUID

from pydantic import AwareDatetime

from graphcore.identity.hashes import token_hash
from graphcore.model import Model
from graphcore.store.queries import load_queries
from repomesh_operations.access.names import find_member
from repomesh_operations.core.changes import Change, changing
from repomesh_operations.core.errors import RefusalError, forbidden, invalid
from repomesh_operations.core.fields import Name, Nothing, PageRequest
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation

# It lets secret scanners tell a leaked token.
PREFIX = "rmsh_"
MAX_LIFETIME = timedelta(days=36500)

_SQL = load_queries(__file__)


class Token(Model):
    id: UUID
    name: str
    # Null for a service token.
    member: str | None
    admin: bool
    operator: bool
    read_only: bool
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class NewToken(Token):
    # Shown this once.
    token: str


class TokenRequest(Model):
    name: Name | None = None
    # Whose roles it has. With none, it is a service token.
    member: Name | None = None
    admin: bool = False
    # May also create and list organisations.
    operator: bool = False
    read_only: bool = False
    expires_at: AwareDatetime | None = None


@operation("POST", "/tokens", Permission.ADMIN, status=201)
async def create_token(caller: Caller, request: TokenRequest, runtime: Runtime) -> NewToken:
    """Create a token for a member or a service. The reply is the only copy of its secret."""
    if request.operator and not caller.is_operator:
        raise forbidden("Only an operator may create an operator's token.")
    if request.member and (request.admin or request.operator):
        raise invalid("A member's token has the member's roles. Make the member an ADMIN instead.")
    now = datetime.now(UTC)
    if request.expires_at and not now < request.expires_at < now + MAX_LIFETIME:
        raise invalid("expiresAt: must be in the future, by at most 100 years")
    async with changing(runtime, caller) as change:
        return await issue_token(change, request)


async def issue_token(change: Change, request: TokenRequest) -> NewToken:
    connection, org_id = change.connection, change.caller.org_id
    member = await find_member(connection, org_id, request.member) if request.member else None
    secret = PREFIX + secrets.token_urlsafe(32)
    # The audit log knows a service token by its name, so unnamed ones must differ.
    name = request.name or f"{'admin' if request.admin else 'token'}-{secrets.token_hex(3)}"
    (row,) = await connection.fetch(
        _SQL["add"],
        *(org_id, member and member.id, name, token_hash(secret)),
        *(request.admin or request.operator, request.operator, request.read_only),
        request.expires_at,
    )
    token = NewToken(**row, member=member.name if member else None, token=secret)
    await change.record("token.created", name, holder_of(token))
    return token


def holder_of(token: Token) -> str:
    role = "operator" if token.operator else "ADMIN" if token.admin else "service"
    return (token.member or role) + (", read-only" if token.read_only else "")


class Tokens(Model):
    data: list[Token]
    next: int | None


@operation("GET", "/tokens")
async def list_tokens(caller: Caller, request: PageRequest, runtime: Runtime) -> Tokens:
    """The caller's own tokens; for an ADMIN, all of the organisation's."""
    arguments = (caller.org_id, caller.is_admin, caller.member_id, *request.window)
    rows, following = request.cut(await runtime.pool.fetch(_SQL["list"], *arguments))
    return Tokens(data=[Token(**row) for row in rows], next=following)


class RevokeRequest(Model):
    token_id: UUID


@operation("DELETE", "/tokens/{tokenId}", Permission.DECIDE, status=204)
async def revoke_token(caller: Caller, request: RevokeRequest, runtime: Runtime) -> Nothing:
    """Revoke one of the caller's own tokens; an ADMIN may revoke any."""
    async with changing(runtime, caller) as change:
        arguments = (caller.org_id, caller.is_admin, caller.member_id, request.token_id)
        name = await change.connection.fetchval(_SQL["revoke"], *arguments)
        if name is None:
            raise RefusalError(404, "TOKEN_NOT_FOUND", "You have no token with this id.")
        await change.record("token.revoked", name)
    return Nothing()
