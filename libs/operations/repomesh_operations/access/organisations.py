"""Organisations. Only an operator sees more than one."""

from dataclasses import replace
from uuid import UUID, uuid4

from graphcore.model import Model
from graphcore.store import transaction
from graphcore.store.queries import load_queries
from repomesh_operations.access.tokens import TokenRequest, issue_token
from repomesh_operations.core.changes import Change
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Name, PageRequest
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation

_SQL = load_queries(__file__)


class Organisation(Model):
    id: UUID
    name: str


class Organisations(Model):
    data: list[Organisation]
    next: int | None


@operation("GET", "/organisations", Permission.OPERATOR)
async def list_organisations(
    caller: Caller, request: PageRequest, runtime: Runtime
) -> Organisations:
    """The organisations of this installation."""
    rows, following = request.cut(await runtime.pool.fetch(_SQL["list"], *request.window))
    return Organisations(data=[Organisation(**row) for row in rows], next=following)


class OrganisationRequest(Model):
    name: Name


class NewOrganisation(Organisation):
    # Its first ADMIN token, shown this once.
    token: str


@operation("POST", "/organisations", Permission.OPERATOR, status=201)
async def create_organisation(
    caller: Caller, request: OrganisationRequest, runtime: Runtime
) -> NewOrganisation:
    """Create an organisation, and its first ADMIN token."""
    async with transaction(runtime.pool) as connection:
        org_id = await connection.fetchval(_SQL["add"], request.name)
        if org_id is None:
            raise RefusalError(409, "ORGANISATION_EXISTS", f"{request.name!r} exists already.")
        change = Change(connection, replace(caller, org_id=org_id, name="operator"), uuid4().hex)
        await change.record("organisation.created", request.name)
        token = await issue_token(change, TokenRequest(admin=True))
    return NewOrganisation(id=org_id, name=request.name, token=token.token)
