"""Register all that an owner has on a host, or one repository of it."""

from uuid import UUID

from pydantic import Field

from graphcore.hosts import Place, not_configured
from graphcore.hosts.model import HostedRepo, HostedTeam, HostError, unless
from graphcore.identity.urls import canonical_url
from graphcore.model import Model, RepoState
from graphcore.store.queries import load_queries
from graphcore.store.repos import repo_at_url
from repomesh_operations.core.changes import changing
from repomesh_operations.core.errors import RefusalError, invalid
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation
from repomesh_operations.hosting.registry import HostedRegistry
from repomesh_operations.hosting.teams import take_teams
from repomesh_operations.registry import repos

_SQL = load_queries(__file__)


class HostRequest(Model):
    # HOST/OWNER, HOST/GROUP/SUBGROUP, or a repository's URL.
    url: str = Field(max_length=490)

    def spellings(self) -> tuple[str, str]:
        """As a whole URL, and as a canonical one."""
        given = self.url if canonical_url(self.url) else f"https://{self.url.strip()}"
        if url := canonical_url(given):
            return given, url
        raise invalid("url: give HOST/OWNER, or the URL of a repository.")


class Onboarded(Model):
    url: str
    # How many repositories the host lists there, archived ones aside.
    repos: int = 1
    teams: int = 0
    members: int = 0
    # How many repositories were added, renamed, archived, restored and moved.
    changes: dict[str, int]
    warnings: list[str] = []


@operation("POST", "/onboard", Permission.ADMIN)
async def onboard_from_host(caller: Caller, request: HostRequest, runtime: Runtime) -> Onboarded:
    """Register an owner's repositories, teams and members. Later sweeps pick up what is new."""
    given, url = request.spellings()
    place = await runtime.hosts.locate(runtime.pool, caller.org_id, url)
    if place is None:
        raise RefusalError(400, "HOST_NOT_CONFIGURED", f"Cannot onboard: {not_configured(url)}.")
    if place.config.kind == "git":
        async with changing(runtime, caller) as change:
            await repos.onboard(change, repos.OnboardRequest(url=given))
        return Onboarded(url=url, changes={"added": 1})
    try:
        client = runtime.hosts.client(place.host)
        if "/" in place.path and (hosted := await unless(404, client.repo(place.path))):
            return await _take_repo(caller, runtime, place, hosted)
        return await take_owner(caller, runtime, place)
    except HostError as error:
        status = 404 if error.status == 404 else 502
        raise RefusalError(status, "HOST_FAILED", f"Cannot onboard {url}: {error}.") from error


@operation("POST", "/onboard/stop", Permission.ADMIN, status=204)
async def stop_onboarding(caller: Caller, request: HostRequest, runtime: Runtime) -> Nothing:
    """Take no more repositories, teams or members from an owner. Those that are here stay."""
    _, url = request.spellings()
    async with changing(runtime, caller) as change:
        if await change.connection.fetchval(_SQL["drop_owner"], caller.org_id, url) is None:
            raise RefusalError(404, "OWNER_NOT_FOUND", f"{url} was not onboarded as an owner.")
        await change.record("owner.dropped", url)
    return Nothing()


async def take_owner(caller: Caller, runtime: Runtime, place: Place) -> Onboarded:
    """A repository that is not listed stays: a token that lost access lists just the same."""
    client, url = runtime.hosts.client(place.host), place.config.url_of(place.path)
    listed = await client.repos_of(place.path)
    teams: list[HostedTeam] | None = None
    warnings = []
    try:
        teams = await client.teams_of(place.path, listed)
    except HostError as error:
        warnings.append(f"teams and members were not read: {error}")
    async with changing(runtime, caller) as change:
        if await change.connection.fetchval(_SQL["add_owner"], caller.org_id, url):
            await change.record("owner.onboarded", url)
        owners: dict[int, UUID] = {} if teams is None else await take_teams(change, url, teams)
        registry = HostedRegistry(change, place.config)
        await registry.update(listed, owners, may_add=True)
    return Onboarded(
        url=url,
        repos=sum(not repo.archived for repo in listed),
        teams=len(teams or ()),
        members=len({login for team in teams or () for login in team.members}),
        changes=registry.counts,
        warnings=warnings,
    )


async def _take_repo(
    caller: Caller, runtime: Runtime, place: Place, hosted: HostedRepo
) -> Onboarded:
    url = place.config.url_of(hosted.path)
    if hosted.archived:
        raise invalid(f"{url} is archived on its host.")
    if not place.config.path_of(url):
        raise RefusalError(400, "HOST_NOT_CONFIGURED", f"It has moved, and {not_configured(url)}.")
    async with changing(runtime, caller) as change:
        registry = HostedRegistry(change, place.config)
        await registry.update([hosted], {}, may_add=True)
        repo = await repo_at_url(change.connection, caller.org_id, url)
        assert repo, "the update has registered it"
        if repo.state is not RepoState.ACTIVE:
            await registry.activate(repo, hosted.path)
    return Onboarded(url=url, changes=registry.counts)
