"""Register folders of this machine. It is no operation: no local path comes through the API."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from graphcore.identity.urls import LOCAL, local_url
from graphcore.model import RepoState
from graphcore.store import Connection, Pool, transaction
from graphcore.store.locks import lock_organisation
from graphcore.store.queries import load_queries
from graphcore.store.repos import organisation_id
from repomesh_operations.access.teams import DEFAULT_TEAM, ensure_team
from repomesh_operations.core.operation import Caller

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class Folder:
    path: Path
    # Names for it, best first.
    names: Sequence[str]
    origin: str | None


class Entry(NamedTuple):
    """As little of a repository as tells it from the others, since all of them are loaded."""

    id: UUID
    name: str
    url: str
    former_urls: list[str]
    local_path: bytes | None
    state: str


@dataclass
class Registered:
    repos: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


async def local_admin(pool: Pool, organisation: str) -> Caller:
    """Whoever can open the store is an ADMIN. The organisation is made on first use."""
    org_id = await organisation_id(pool, organisation)
    org_id = org_id or await pool.fetchval(_SQL["add_organisation"], organisation)
    return Caller(org_id, "local", is_admin=True, is_operator=True)


async def default_team(connection: Connection, org_id: UUID) -> UUID:
    """The team of the repositories that have no other. It is made on first use."""
    return await ensure_team(connection, org_id, DEFAULT_TEAM)


async def repo_in_folder(pool: Pool, org_id: UUID, folder: Path) -> str | None:
    """The name of the repository that is read from a folder."""
    name: str | None = await pool.fetchval(_SQL["in_folder"], org_id, os.fsencode(folder))
    return name


async def register(
    pool: Pool, org_id: UUID, roots: Sequence[Path], folders: Sequence[Folder]
) -> Registered:
    """Give each folder found under the roots its repository, never merging two in silence."""
    async with transaction(pool) as connection:
        await lock_organisation(connection, org_id)
        known = list(map(Entry._make, await connection.fetch(_SQL["repos"], org_id)))
        team_id = await default_team(connection, org_id)
        registrar = _Registrar(connection, org_id, team_id, known, folders)
        # Of two checkouts of one origin, the one already registered stays the repository's.
        for folder in sorted(folders, key=registrar.preference):
            await registrar.add(folder)
    result = registrar.result
    # Scanning a repository whose folder is gone marks its facts as stale.
    taken = {repo.id for repo in result.repos}
    below = tuple(os.fsencode(root).rstrip(b"/") + b"/" for root in roots)
    result.repos += [
        repo
        for repo in known
        if (path := repo.local_path) and (path + b"/").startswith(below)
        if repo.id not in taken and repo.state == RepoState.ACTIVE and not os.access(path, os.F_OK)
    ]
    return result


class _Registrar:
    def __init__(
        self,
        connection: Connection,
        org_id: UUID,
        team_id: UUID,
        known: list[Entry],
        folders: Sequence[Folder],
    ) -> None:
        self.result = Registered()
        self._connection = connection
        self._owner = (org_id, team_id)
        self._by_url = {repo.url: repo for repo in known}
        self._by_former_url = {url: repo for repo in known for url in repo.former_urls}
        self._by_path = {repo.local_path: repo for repo in known if repo.local_path}
        self._by_name = {r.name: r for r in known if r.state != RepoState.REMOVED}
        self._origins = {folder.origin for folder in folders}
        self._seen: dict[UUID, Path] = {}

    def preference(self, folder: Folder) -> tuple[bool, bool, Path]:
        is_named_alike = (folder.origin or "").endswith("/" + folder.names[0].lower())
        return os.fsencode(folder.path) not in self._by_path, not is_named_alike, folder.path

    async def add(self, folder: Folder) -> None:
        repo = self._existing(folder)
        if repo and repo.id in self._seen:
            if self._seen[repo.id] != folder.path:
                self._warn(
                    f"{folder.path} is skipped: it is a second checkout of {repo.url}, "
                    f"which is read from {self._seen[repo.id]}"
                )
            return
        name = repo.name if repo and repo.state != RepoState.REMOVED else self._name(folder)
        url = folder.origin or (repo.url if repo else self._local_url(name))
        if repo and self._by_former_url.get(url) is repo:
            url = repo.url
        path = os.fsencode(folder.path)
        if repo is None or (repo.url, repo.local_path, repo.state) != (url, path, RepoState.ACTIVE):
            if repo and repo.state != RepoState.REMOVED:
                self._warn_of_change(repo, folder, url)
            arguments = (*self._owner, repo and repo.id, name, url, path)
            repo = Entry._make((await self._connection.fetch(_SQL["save"], *arguments))[0])
        self._by_url[url] = self._by_name[name] = repo
        self._seen[repo.id] = folder.path
        if repo.state == RepoState.ACTIVE:
            self.result.repos.append(repo)

    def _existing(self, folder: Folder) -> Entry | None:
        here = self._by_path.get(os.fsencode(folder.path))
        if folder.origin:
            repo = self._by_url.get(folder.origin) or self._by_former_url.get(folder.origin)
            # A folder whose origin changed was renamed, unless the old one is still around.
            return repo or (here if here and here.url not in self._origins else None)
        if here and (here.url.startswith(LOCAL) or here.url not in self._origins):
            return here
        # With no origin, the same name is the same repository only if its old folder is gone.
        repo = self._by_url.get(local_url(folder.names[0]))
        old = repo and _path(repo)
        is_free = repo and (
            repo.state == RepoState.REMOVED or not old or not os.access(old, os.F_OK)
        )
        return repo if is_free and repo and repo.id not in self._seen else None

    def _name(self, folder: Folder) -> str:
        best = folder.names[0]
        numbered = (f"{best}-{number}" for number in range(2, len(self._by_name) + 3))
        name = next(
            n for names in (folder.names, numbered) for n in names if n not in self._by_name
        )
        if name != best:
            self._warn(f"{folder.path} is named {name}, since another repository is named {best}")
        return name

    def _local_url(self, name: str) -> str:
        urls = (local_url(name + "~" * count) for count in range(len(self._by_url) + 1))
        return next(url for url in urls if url not in self._by_url)

    def _warn_of_change(self, repo: Entry, folder: Folder, url: str) -> None:
        if repo.state == RepoState.INACTIVE:
            self._warn(f"{repo.name} is deactivated, so it is not scanned")
        elif repo.url != url:
            self._warn(f"{repo.name} now has the origin {url}; it had {repo.url}")
        elif (old := _path(repo)) and old != folder.path:
            self._warn(f"{repo.name} is now read from {folder.path}, no longer from {old}")

    def _warn(self, message: str) -> None:
        self.result.warnings.append(message)


def _path(repo: Entry) -> Path | None:
    return Path(os.fsdecode(repo.local_path)) if repo.local_path else None
