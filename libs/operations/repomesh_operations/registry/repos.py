"""Change a repository's registration."""

import re
from typing import Annotated
from uuid import UUID

from pydantic import Field

from graphcore.events import RepoChanged
from graphcore.identity.urls import canonical_url
from graphcore.model import Model, Repo, RepoState
from graphcore.store.edges import pairs_of, refresh_edges
from graphcore.store.owed import owe_scans
from graphcore.store.queries import load_queries
from repomesh_operations.access.names import Named, find_led_team
from repomesh_operations.access.teams import DEFAULT_TEAM, ensure_team
from repomesh_operations.core.changes import Change, changing
from repomesh_operations.core.errors import RefusalError, forbidden, invalid
from repomesh_operations.core.fields import Name, Text
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.shown import RepoRequest, Repository, show_repo

PackageNames = Annotated[list[Name], Field(max_length=500)]

_SQL = load_queries(__file__)
# What can hold a secret: a password, the user of an HTTP URL, a query. SSH needs its user.
_SECRET_PARTS = re.compile(r"(?<=http://)[^/]*@|(?<=https://)[^/]*@|:(?!//)[^/]*(?=@)|[?#].*", re.I)


class OnboardRequest(Model):
    # A git URL in any spelling.
    url: str = Field(max_length=500)
    # The last part of the URL if unset.
    name: Name | None = None
    # A LEAD of one team may leave it out.
    team: str | None = None
    description: Text | None = None
    package_names: PackageNames | None = None


@operation("POST", "/repositories", Permission.DECIDE, status=201)
async def onboard_repo(caller: Caller, request: OnboardRequest, runtime: Runtime) -> Repository:
    """Register a repository for a team that the caller leads, and scan it."""
    async with changing(runtime, caller) as change:
        return await show_repo(change.connection, caller.org_id, await onboard(change, request))


async def onboard(change: Change, request: OnboardRequest) -> UUID:
    """A repository that was removed comes back as itself, with the decisions about it."""
    connection, org_id = change.connection, change.caller.org_id
    url = canonical_url(request.url)
    if url is None:
        raise invalid("url: not the URL of a git repository. Folders go through `repomesh scan`.")
    row = await connection.fetchrow(_SQL["by_url"], org_id, url)
    known = Repo.model_validate(dict(row)) if row else None
    team = await _team_for(change, request.team, known)
    if known and known.state is not RepoState.REMOVED:
        raise RefusalError(409, "REPO_EXISTS", f"{url} is onboarded already, as {known.name}.")
    name = request.name or url.rpartition("/")[2]
    await _require_free(change, name)
    if known:
        # Or a dependent could take over its veto by onboarding it for their own team.
        require_lead(change.caller, known)
        await move(change, known, team)
    repo_id: UUID = await connection.fetchval(
        _SQL["onboard"],
        *(org_id, team.id, known.url if known else url, name),
        *(_SECRET_PARTS.sub("", request.url.strip()), request.description, request.package_names),
    )
    await change.record("repo.onboarded", name, f"{url}, for {team.name}", repos=[repo_id])
    await _announce(change, repo_id, scan=True)
    return repo_id


async def _team_for(change: Change, reference: str | None, known: Repo | None) -> Named:
    caller, connection = change.caller, change.connection
    if not (caller.is_admin or caller.led_teams):
        raise forbidden("Only a LEAD or an ADMIN may onboard a repository.")
    if reference is None:
        if known:
            reference = str(known.team_id)
        elif caller.is_admin:
            reference = str(await ensure_team(connection, caller.org_id, DEFAULT_TEAM))
        elif len(caller.led_teams) == 1:
            reference = str(*caller.led_teams)
        else:
            raise invalid("team: say which of your teams it is for")
    return await find_led_team(change, reference, "give it a repository")


class RepoEdit(RepoRequest):
    """Fields that are left out stay as they are."""

    name: Name | None = None
    description: Text | None = None
    package_names: PackageNames | None = None
    team: str | None = None
    # An inactive repository is not scanned, and edges to it turn into suggestions.
    active: bool | None = None


@operation("PATCH", "/repositories/{id}", Permission.DECIDE)
async def edit_repo(caller: Caller, request: RepoEdit, runtime: Runtime) -> Repository:
    """Edit, move, deactivate or reactivate a repository, as a LEAD of its team.

    A move needs a LEAD of both teams. It voids the consent to the repository's edges.
    """
    async with changing(runtime, caller) as change:
        repo = await find_repo(change.connection, caller.org_id, request.id)
        require_lead(caller, repo)
        require_own(repo.synced_from, repo.name)
        if request.team is not None:
            await move(
                change, repo, await find_led_team(change, request.team, "give it a repository")
            )
        if request.name and request.name != repo.name:
            await _require_free(change, request.name)
        state = {None: repo.state, True: RepoState.ACTIVE, False: RepoState.INACTIVE}[
            request.active
        ]
        fields = request.name, request.description, request.package_names
        await change.connection.execute(_SQL["edit"], repo.id, state, *fields)
        edits = request.model_dump_json(exclude_none=True, exclude={"id", "team"})
        if edits != "{}":
            await change.record("repo.edited", repo.name, edits, repos=[repo.id])
        await _announce(change, repo.id, scan=state is RepoState.ACTIVE and repo.state is not state)
        return await show_repo(change.connection, caller.org_id, repo.id)


async def move(change: Change, repo: Repo, team: Named) -> None:
    """Each half of a consent was given to the teams of the time, so both go. Vetoes stay."""
    if team.id != repo.team_id:
        await change.connection.execute(_SQL["move"], repo.id, team.id)
        await change.record("repo.moved", repo.name, f"to {team.name}", repos=[repo.id])
        pairs = await pairs_of(change.connection, repo.id)
        await refresh_edges(change.connection, repo.org_id, pairs, change.correlation_id)


class Removed(Model):
    name: str


@operation("DELETE", "/repositories/{id}", Permission.DECIDE)
async def remove_repo(caller: Caller, request: RepoRequest, runtime: Runtime) -> Removed:
    """Forget a repository's facts. Edges to it become suggestions; decisions about it stay."""
    async with changing(runtime, caller) as change:
        repo = await find_repo(change.connection, caller.org_id, request.id)
        require_lead(caller, repo)
        await change.connection.execute(_SQL["edit"], repo.id, RepoState.REMOVED, None, None, None)
        await change.record("repo.removed", repo.name, repos=[repo.id])
        await _announce(change, repo.id, scan=False)
    return Removed(name=repo.name)


def require_lead(caller: Caller, repo: Repo) -> None:
    if not caller.leads(repo.team_id):
        raise forbidden(f"Only a LEAD of {repo.name}'s team, or an ADMIN, may do this.")


def require_own(server: str | None, what: str) -> None:
    """What came with a sync is read-only."""
    if server:
        raise RefusalError(
            409, "READ_ONLY", f"{what} is kept in step with {server}. Change it there."
        )


def require_active(repo: Repo) -> None:
    if repo.state is not RepoState.ACTIVE:
        raise RefusalError(409, "REPO_INACTIVE", f"{repo.name} is deactivated.")


async def _require_free(change: Change, name: str) -> None:
    if await change.connection.fetchval(_SQL["is_taken"], change.caller.org_id, name):
        raise RefusalError(409, "NAME_TAKEN", f"Another repository is named {name}. Give a name.")


async def _announce(change: Change, repo_id: UUID, *, scan: bool) -> None:
    connection, org_id = change.connection, change.caller.org_id
    # Its edges go with it at once. The resolver then finds other providers and suggestions.
    await refresh_edges(
        connection, org_id, await pairs_of(connection, repo_id), change.correlation_id
    )
    await change.touch(repo_id)
    change.events.append(
        RepoChanged(org_id=org_id, repo_id=repo_id, correlation_id=change.correlation_id)
    )
    if scan:
        change.events += await owe_scans(connection, org_id, [repo_id], change.correlation_id)
