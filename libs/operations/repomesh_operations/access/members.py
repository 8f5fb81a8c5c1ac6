"""The people of an organisation, and their roles in teams."""

from enum import StrEnum
from uuid import UUID

from graphcore.model import Model
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from repomesh_operations.access.names import find_led_team, find_member
from repomesh_operations.access.teams import Team, show_team
from repomesh_operations.core.changes import changing
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Name, Nothing, PageRequest
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation

_SQL = load_queries(__file__)


class TeamRole(StrEnum):
    ENGINEER = "ENGINEER"
    LEAD = "LEAD"


class Member(Model):
    id: UUID
    name: str
    admin: bool
    # By the team's name.
    roles: dict[str, TeamRole]


class Members(Model):
    data: list[Member]
    next: int | None


@operation("GET", "/members")
async def list_members(caller: Caller, request: PageRequest, runtime: Runtime) -> Members:
    """The organisation's people."""
    rows = await runtime.pool.fetch(_SQL["list"], caller.org_id, None, *request.window)
    page, following = request.cut(rows)
    return Members(data=[Member.model_validate_json(row[0]) for row in page], next=following)


class MemberRequest(Model):
    member: Name


class MemberEdit(MemberRequest):
    # Left as it is if unset.
    admin: bool | None = None


@operation("PUT", "/members/{member}", Permission.ADMIN)
async def set_member(caller: Caller, request: MemberEdit, runtime: Runtime) -> Member:
    """Add a person, or make or unmake an ADMIN."""
    async with changing(runtime, caller) as change:
        member_id = await _save(change.connection, caller.org_id, request.member, request.admin)
        edits = request.model_dump_json(exclude_none=True, exclude={"member"})
        await change.record("member.set", request.member, edits)
        shown = await change.connection.fetchval(_SQL["list"], caller.org_id, member_id, 0, 1)
        return Member.model_validate_json(shown)


@operation("DELETE", "/members/{member}", Permission.ADMIN, status=204)
async def remove_member(caller: Caller, request: MemberRequest, runtime: Runtime) -> Nothing:
    """Remove a person, with their roles and tokens. Their decisions stand."""
    async with changing(runtime, caller) as change:
        member = await find_member(change.connection, caller.org_id, request.member)
        await change.connection.execute(_SQL["remove"], member.id)
        await change.record("member.removed", member.name)
    return Nothing()


class Membership(MemberRequest):
    team: str


class RoleRequest(Membership):
    role: TeamRole = TeamRole.ENGINEER


@operation("PUT", "/teams/{team}/members/{member}", Permission.DECIDE)
async def join_team(caller: Caller, request: RoleRequest, runtime: Runtime) -> Team:
    """Give a person a role in a team, as its LEAD. A new name joins the organisation."""
    async with changing(runtime, caller) as change:
        team = await find_led_team(change, request.team, "change its members")
        await set_role(change.connection, caller.org_id, team.id, request.member, request.role)
        await change.record("role.set", request.member, f"{request.role} of {team.name}")
        return await show_team(change.connection, caller.org_id, team.id)


@operation("DELETE", "/teams/{team}/members/{member}", Permission.DECIDE, status=204)
async def leave_team(caller: Caller, request: Membership, runtime: Runtime) -> Nothing:
    """Take a person out of a team, as its LEAD."""
    async with changing(runtime, caller) as change:
        team = await find_led_team(change, request.team, "change its members")
        member = await find_member(change.connection, caller.org_id, request.member)
        if not await change.connection.fetchval(_SQL["leave"], team.id, member.id):
            raise RefusalError(404, "MEMBER_NOT_FOUND", f"{member.name} is not in {team.name}.")
        await change.record("role.removed", member.name, team.name)
    return Nothing()


async def set_role(
    connection: Connection, org_id: UUID, team_id: UUID, member: str, role: TeamRole
) -> None:
    member_id = await _save(connection, org_id, member, None)
    await connection.execute(_SQL["set_role"], org_id, team_id, member_id, role)


async def _save(connection: Connection, org_id: UUID, member: str, admin: bool | None) -> UUID:
    member_id: UUID = await connection.fetchval(_SQL["save"], org_id, member, admin)
    return member_id
