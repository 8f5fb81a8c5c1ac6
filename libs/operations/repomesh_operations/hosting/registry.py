"""Bring registered repositories in line with what their host says of them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count
from typing import TYPE_CHECKING, Literal
from uuid import UUID

from graphcore.events import RepoChanged
from graphcore.hosts.model import HostedRepo
from graphcore.model import Repo, RepoState
from graphcore.store.owed import owe_scans
from graphcore.store.queries import load_queries
from repomesh_operations.access.names import find_team
from repomesh_operations.core.changes import Change
from repomesh_operations.registry.local import default_team
from repomesh_operations.registry.repos import move

if TYPE_CHECKING:
    from graphcore.hosts.settings import HostConfig

HostState = Literal["present", "archived", "deleted"]

_SQL = load_queries(__file__)
_STATES = {
    "present": RepoState.ACTIVE,
    "archived": RepoState.INACTIVE,
    "deleted": RepoState.REMOVED,
}


class Known(Repo):
    # What its host last said of it, if anything.
    host_state: HostState | None = None


class HostedRegistry:
    """Only a change on the host is acted on, so what people did here in between stands."""

    def __init__(self, change: Change, config: "HostConfig") -> None:
        # How many repositories were added, renamed, archived, restored, deleted and moved.
        self.counts = Counter[str]()
        self._change = change
        self._config = config
        self._connection = change.connection
        self._org_id = change.caller.org_id

    async def update(
        self, repos: Iterable[HostedRepo], teams: Mapping[int, UUID], *, may_add: bool
    ) -> None:
        """`teams` gives the team of those that are new or still in the default team."""
        repos = [repo for repo in repos if self._config.path_of(self._config.url_of(repo.path))]
        ids = [repo.id for repo in repos]
        rows = await self._connection.fetch(_SQL["known_ids"], *self._host(), ids)
        known = {row["host_id"] for row in rows}
        unowned = await default_team(self._connection, self._org_id)
        # Known ones first: a new repository may have the name that one of them gave up.
        for hosted in sorted(repos, key=lambda repo: repo.id not in known):
            team_id = teams.get(hosted.id, unowned)
            url = self._config.url_of(hosted.path)
            repo = await self._find("by_id", *self._host(), hosted.id)
            repo = repo or await self._find("by_url", self._org_id, url)
            if repo is None:
                if not may_add or hosted.archived:
                    continue
                repo = await self._add(hosted.path, team_id, hosted.description)
            if repo.url != url:
                await self._rename(repo, hosted.path, url)
            if repo.team_id == unowned != team_id:
                team = await find_team(self._connection, self._org_id, str(team_id))
                await move(self._change, repo, team)
                self._change.events.append(self._changed(repo.id))
                self.counts["moved"] += 1
            await self._settle(repo, hosted.id, "archived" if hosted.archived else "present")

    async def delete(self, host_id: int) -> None:
        if repo := await self._find("by_id", *self._host(), host_id):
            await self._settle(repo, host_id, "deleted")

    async def _add(self, path: str, team_id: UUID, description: str) -> Known:
        url = self._config.url_of(path)
        await self._release_former(url)
        name = await self._free_name(path, None)
        text = description.replace("\0", "")[:2000]
        repo = await self._find("add", self._org_id, team_id, name, url, text)
        assert repo
        await self._note("added", repo, url)
        return repo

    async def activate(self, repo: Repo, path: str) -> None:
        name = await self._free_name(path, repo.id) if repo.state is RepoState.REMOVED else None
        await self._connection.execute(_SQL["set_state"], repo.id, RepoState.ACTIVE, name)
        await self._note("restored", repo)

    async def _settle(self, repo: Known, host_id: int, state: HostState) -> None:
        await self._connection.execute(_SQL["remember"], *self._host(), host_id, repo.id, state)
        was = repo.host_state
        if state == was or repo.state is _STATES[state]:
            return
        # It comes back only from where the host itself put it.
        if state == "present" and was and repo.state is _STATES[was]:
            await self.activate(repo, repo.name)
        elif state == "deleted" or (state == "archived" and repo.state is RepoState.ACTIVE):
            await self._connection.execute(_SQL["set_state"], repo.id, _STATES[state], None)
            await self._note(state, repo)

    async def _rename(self, repo: Repo, path: str, url: str) -> None:
        if holder := await self._find("by_url", self._org_id, url):
            await self._connection.execute(_SQL["vacate"], holder.id)
            self._change.events.append(self._changed(holder.id))
        await self._release_former(url)
        was_named_by_host = repo.url.endswith(f"/{repo.name.lower()}")
        name = await self._free_name(path, repo.id) if was_named_by_host else repo.name
        await self._connection.execute(_SQL["rename"], repo.id, url, name)
        await self._note("renamed", repo, f"from {repo.url} to {url}")

    async def _release_former(self, url: str) -> None:
        """A host stops redirecting a name once another repository has it."""
        rows = await self._connection.fetch(_SQL["release_former"], self._org_id, url)
        self._change.events.extend(self._changed(row["id"]) for row in rows)

    async def _free_name(self, path: str, repo_id: UUID | None) -> str:
        preferred = (path.rpartition("/")[2], path)
        for attempt in count():
            name = preferred[attempt] if attempt < 2 else f"{path}-{attempt}"
            if not await self._connection.fetchval(_SQL["taken"], self._org_id, name, repo_id):
                break
        return name

    async def _note(self, what: str, repo: Repo, detail: str = "") -> None:
        change = self._change
        self.counts[what] += 1
        await change.record(f"repo.{what}", repo.name, detail, repos=[repo.id])
        await change.touch(repo.id)
        change.events.append(self._changed(repo.id))
        if what in ("added", "renamed", "restored"):
            change.events.extend(
                await owe_scans(self._connection, self._org_id, [repo.id], change.correlation_id)
            )

    def _changed(self, repo_id: UUID) -> RepoChanged:
        correlation_id = self._change.correlation_id
        return RepoChanged(org_id=self._org_id, repo_id=repo_id, correlation_id=correlation_id)

    async def _find(self, query: str, *arguments: object) -> Known | None:
        row = await self._connection.fetchrow(_SQL[query], *arguments)
        return Known.model_validate(dict(row)) if row else None

    def _host(self) -> tuple[UUID, str]:
        return self._org_id, self._config.address
