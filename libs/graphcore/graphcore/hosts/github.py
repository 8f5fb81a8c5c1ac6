"""GitHub and GitHub Enterprise, with a token or as an App."""

import asyncio
import time
from collections.abc import Collection
from datetime import datetime
from itertools import count
from typing import IO
from urllib.parse import quote, urlsplit

from msgspec import Struct

from graphcore.hosts.client import (
    MAX_ARCHIVE_BYTES,
    HostClient,
    Login,
    RepoReply,
    Sha,
    TreeReply,
    all_of,
    repo_route,
)
from graphcore.hosts.model import HostedRepo, HostedTeam, HostError, Tree, unless
from graphcore.hosts.settings import HostConfig
from graphcore.serving.shared import SharedState

_PAGE: dict[str, str | int] = {"per_page": 100}
_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_OWNING_PERMISSIONS = ("push", "maintain", "admin")


class _InstallationToken(Struct):
    token: str
    expires_at: datetime


class _Installed(Struct):
    total_count: int
    repositories: list[RepoReply]


class _Commit(Struct):
    tree: Sha


class _Team(Struct):
    slug: str


class _TeamRepo(Struct):
    id: int
    permissions: dict[str, bool] = {}


class GitHub(HostClient):
    api_path = "/api/v3"

    def __init__(self, name: str, config: HostConfig, shared: SharedState) -> None:
        super().__init__(name, config, shared)
        self._installation: _InstallationToken | None = None
        self._renewing = asyncio.Lock()

    def _api_url(self) -> str:
        host = urlsplit(self.config.url).hostname or ""
        if not self.config.api_url and (host == "github.com" or host.endswith(".ghe.com")):
            return f"https://api.{host}"
        return super()._api_url()

    def _download_host(self) -> str:
        return f"codeload.{urlsplit(self.config.url).hostname}"

    async def _credentials(self) -> dict[str, str]:
        if not self.config.private_key:
            return await super()._credentials()
        async with self._renewing:
            known = self._installation
            if known is None or known.expires_at.timestamp() < time.time() + 300:
                route = f"app/installations/{self.config.installation_id}/access_tokens"
                signed = self._signed_as_app(self.config.private_key.get_secret_value())
                headers = {"Authorization": f"Bearer {signed}"}
                known = self._installation = await self.api.post(route, _InstallationToken, headers)
        return {"Authorization": f"Bearer {known.token}"}

    def _signed_as_app(self, key: str) -> str:
        import jwt

        # Dated a minute back against clock drift. GitHub allows ten minutes at most.
        now = int(time.time())
        claims = {"iat": now - 60, "exp": now + 480, "iss": self.config.app_id}
        try:
            # An env file holds a key on one line.
            return jwt.encode(claims, key.replace("\\n", "\n"), "RS256")
        except (jwt.PyJWTError, ValueError):
            raise HostError("the App's PRIVATE_KEY is not an RSA key in PEM form") from None

    async def repo(self, path_or_id: str | int) -> HostedRepo:
        return (await self.api.get(repo_route(path_or_id), RepoReply, cached=True)).as_repo()

    async def repos_of(self, owner: str) -> list[HostedRepo]:
        found = await unless(404, self._listed(f"orgs/{quote(owner, '')}/repos"))
        if found is not None:
            return found
        # A user's own list has the public repositories alone, whoever asks.
        public = await self._listed(f"users/{quote(owner, '')}/repos")
        prefix = f"{owner.lower()}/"
        granted = [repo for repo in await self._granted() if repo.path.lower().startswith(prefix)]
        return list({repo.id: repo for repo in (*public, *granted)}.values())

    async def _listed(self, route: str, **params: str) -> list[HostedRepo]:
        # Oldest first, so that a repository made meanwhile moves no other to another page.
        order = {**_PAGE, "sort": "created", "direction": "asc", **params}
        return [repo.as_repo() async for repo in self.api.pages(route, RepoReply, order)]

    async def _granted(self) -> list[HostedRepo]:
        """What the token or the App has been given, private repositories included."""
        if not self.config.private_key and not self.config.token:
            return []
        if not self.config.private_key:
            return await self._listed("user/repos", affiliation="owner,collaborator")
        found: list[HostedRepo] = []
        for page in count(1):
            reply = await self.api.get(
                "installation/repositories", _Installed, {**_PAGE, "page": page}
            )
            found += (repo.as_repo() for repo in reply.repositories)
            if not reply.repositories or len(found) >= reply.total_count:
                break
        return found

    async def teams_of(self, owner: str, repos: Collection[HostedRepo]) -> list[HostedTeam]:
        async def listed() -> list[_Team]:
            route = f"orgs/{quote(owner, '')}/teams"
            return [team async for team in self.api.pages(route, _Team, _PAGE)]

        # A user has no teams.
        return await all_of(self._team(owner, t.slug) for t in await unless(404, listed()) or ())

    async def _team(self, owner: str, slug: str) -> HostedTeam:
        route = f"orgs/{quote(owner, '')}/teams/{quote(slug, '')}"
        members = {}
        for role in ("all", "maintainer"):
            params = {**_PAGE, "role": role}
            async for user in self.api.pages(f"{route}/members", Login, params):
                members[user.login] = role == "maintainer"
        claims = {
            repo.id: sum(repo.permissions.get(name, False) for name in _OWNING_PERMISSIONS)
            async for repo in self.api.pages(f"{route}/repos", _TeamRepo, _PAGE)
        }
        return HostedTeam(slug, f"@{owner}/{slug}", members, claims)

    async def head(self, path: str, rev: str | None) -> str | None:
        route = f"{repo_route(path)}/commits/{quote(rev or 'HEAD', '')}"
        request = self.api.fetch(route, accept="application/vnd.github.sha", cached=True)
        reply = await unless(409, request)
        commit = reply.body.decode(errors="replace").strip() if reply else None
        if commit is not None and not commit.isalnum():
            raise HostError("the host named no commit; its URL may not be GitHub's")
        return commit

    async def tree(self, path: str, commit: str, earlier: Tree) -> Tree:
        tree = Tree(commit)
        try:
            await self._list(path, commit, "", tree)
        except HostError as error:
            # A commit with no files has no tree to serve.
            if error.status != 404 or not await self._is_bare_commit(path, commit):
                raise
        return tree

    async def _is_bare_commit(self, path: str, commit: str) -> bool:
        reply = await self.api.get(f"{repo_route(path)}/git/commits/{commit}", _Commit)
        return reply.tree.sha == _EMPTY_TREE

    async def _list(self, path: str, sha: str, folder: str, tree: Tree) -> None:
        """A recursive listing stops at 100,000 entries. Then each subfolder is asked for alone."""
        route = f"{repo_route(path)}/git/trees/{sha}"
        reply = await self.api.get(route, TreeReply, {"recursive": 1})
        if reply.truncated:
            reply = await self.api.get(route, TreeReply)
            if reply.truncated:
                tree.unlisted[folder] = "GitHub cuts its listing short"
            for item in reply.tree or ():
                if item.mode == "040000":
                    await self._list(path, item.sha, f"{folder}{item.path}/", tree)
        tree.add(reply.entries(folder))

    async def blob(self, path: str, blob_id: str) -> bytes:
        route = f"{repo_route(path)}/git/blobs/{blob_id}"
        return (await self.api.fetch(route, accept="application/vnd.github.raw+json")).body

    async def archive(self, path: str, commit: str, into: IO[bytes]) -> None:
        route = f"{repo_route(path)}/tarball/{commit}"
        await self.api.download(route, None, into, MAX_ARCHIVE_BYTES)
