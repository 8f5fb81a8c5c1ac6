"""Teams, which hold repositories and members."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from uuid import UUID

import asyncpg
from pydantic import AfterValidator, StringConstraints

from graphcore.events import RepoChanged
from graphcore.model import Model
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from repomesh_operations.access.names import find_team
from repomesh_operations.core.changes import changing
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Name, Nothing, PageRequest, pattern_means
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation

# It holds the repositories that no team was named for.
DEFAULT_TEAM = "default"

Handle = Annotated[
    str,
    StringConstraints(max_length=200, pattern=r"^@{0,2}[A-Za-z0-9_][A-Za-z0-9_./-]*$"),
    pattern_means("a handle, such as @acme/payments"),
    AfterValidator(lambda handle: handle if handle.startswith("@") else f"@{handle}"),
]

_SQL = load_queries(__file__)


async def ensure_team(connection: Connection, org_id: UUID, name: str) -> UUID:
    """The id of a team, which is made if it is missing. Needs the organisation's lock."""
    team_id: UUID = await connection.fetchval(_SQL["ensure"], org_id, name)
    return team_id


class Team(Model):
    id: UUID
    name: str
    # How CODEOWNERS files name it, such as `@acme/payments`.
    codeowners_handle: str | None
    leads: list[str]
    engineers: list[str]
    repo_count: int


async def show_team(connection: Connection, org_id: UUID, team_id: UUID) -> Team:
    (row,) = await connection.fetch(_SQL["list"], org_id, team_id, 0, 1)
    return Team(**row)


class Teams(Model):
    data: list[Team]
    next: int | None


@operation("GET", "/teams")
async def list_teams(caller: Caller, request: PageRequest, runtime: Runtime) -> Teams:
    """The organisation's teams, with their members."""
    rows = await runtime.pool.fetch(_SQL["list"], caller.org_id, None, *request.window)
    page, following = request.cut(rows)
    return Teams(data=[Team(**row) for row in page], next=following)


class NewTeam(Model):
    name: Name
    codeowners_handle: Handle | None = None


@operation("POST", "/teams", Permission.ADMIN, status=201)
async def create_team(caller: Caller, request: NewTeam, runtime: Runtime) -> Team:
    """Create a team."""
    fields = request.name, request.codeowners_handle
    async with changing(runtime, caller) as change:
        with _refusing_twins():
            team_id = await change.connection.fetchval(_SQL["add"], caller.org_id, *fields)
        await change.record("team.created", request.name, request.codeowners_handle or "")
        return await show_team(change.connection, caller.org_id, team_id)


class TeamRequest(Model):
    team: str


class TeamEdit(TeamRequest):
    name: Name | None = None
    # Null removes the handle.
    codeowners_handle: Handle | None = None


@operation("PATCH", "/teams/{team}", Permission.ADMIN)
async def edit_team(caller: Caller, request: TeamEdit, runtime: Runtime) -> Team:
    """Rename a team, or change its CODEOWNERS handle."""
    async with changing(runtime, caller) as change:
        connection = change.connection
        team = await find_team(connection, caller.org_id, request.team)
        sets_handle = "codeowners_handle" in request.model_fields_set
        with _refusing_twins():
            await connection.execute(
                _SQL["edit"], team.id, request.name, sets_handle, request.codeowners_handle
            )
        repo_ids = [row[0] for row in await connection.fetch(_SQL["announce_repos"], team.id)]
        change.events += [RepoChanged(org_id=caller.org_id, repo_id=each) for each in repo_ids]
        await change.touch(*repo_ids)
        edits = request.model_dump_json(exclude_unset=True, exclude={"team"})
        await change.record("team.edited", team.name, edits)
        return await show_team(connection, caller.org_id, team.id)


@operation("DELETE", "/teams/{team}", Permission.ADMIN, status=204)
async def delete_team(caller: Caller, request: TeamRequest, runtime: Runtime) -> Nothing:
    """Delete a team that holds no repository. Its members stay in the organisation."""
    async with changing(runtime, caller) as change:
        connection = change.connection
        team = await find_team(connection, caller.org_id, request.team)
        if team.name == DEFAULT_TEAM:
            raise RefusalError(409, "TEAM_IN_USE", "The default team takes unowned repositories.")
        if (await show_team(connection, caller.org_id, team.id)).repo_count:
            raise RefusalError(409, "TEAM_IN_USE", f"Move {team.name}'s repositories first.")
        heir = await ensure_team(connection, caller.org_id, DEFAULT_TEAM)
        await connection.execute(_SQL["hand_over"], team.id, heir)
        await connection.execute(_SQL["delete"], team.id)
        await change.record("team.deleted", team.name)
    return Nothing()


@contextmanager
def _refusing_twins() -> Iterator[None]:
    try:
        yield
    except asyncpg.UniqueViolationError:
        raise RefusalError(409, "TEAM_EXISTS", "Another team has this name or handle.") from None
