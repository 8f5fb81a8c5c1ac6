"""Gitea and Forgejo."""

from collections.abc import Collection
from itertools import count
from typing import IO, TypeVar
from urllib.parse import quote

from msgspec import Struct

from graphcore.hosts.client import (
    MAX_ARCHIVE_BYTES,
    HostClient,
    Login,
    RepoReply,
    Sha,
    TreeReply,
    all_of,
    patched,
    repo_route,
)
from graphcore.hosts.model import (
    Entry,
    HostedRepo,
    HostedTeam,
    HostError,
    TooLargeError,
    Tree,
    unless,
)

TREE_PAGE = 1000

T = TypeVar("T")

_STRENGTH = {"write": 2, "admin": 3, "owner": 1}
_BRIEF = {"stat": "false", "verification": "false"}


class _Team(Struct):
    id: int
    name: str
    permission: str
    includes_all_repositories: bool = False
    units_map: dict[str, str] | None = None


class _Blob(Struct):
    size: int
    # Null past the size that the host serves.
    content: bytes | None = None


class _File(Struct):
    type: str
    sha: str
    size: int
    content: bytes | None = None


class _Touched(Struct):
    filename: str


class _Commit(Struct):
    sha: str
    parents: list[Sha] | None = None
    files: list[_Touched] | None = None


class _Comparison(Struct):
    commits: list[_Commit] | None = None


class Gitea(HostClient):
    api_path = "/api/v1"

    async def _all(self, route: str, shape: type[T]) -> list[T]:
        """Some lists have no `Link` header, and the operator sets the size of a page."""
        found: list[T] = []
        for page in count(1):
            params = {"page": page, "limit": 50}
            items: list[T] = await self.api.get(route, list[shape], params)  # type: ignore[valid-type]
            if not items or items[-1] in found:
                break
            found += items
        return found

    async def repo(self, path_or_id: str | int) -> HostedRepo:
        return (await self.api.get(repo_route(path_or_id), RepoReply)).as_repo()

    async def repos_of(self, owner: str) -> list[HostedRepo]:
        found = await unless(404, self._all(f"orgs/{quote(owner, '')}/repos", RepoReply))
        if found is None:
            found = await self._all(f"users/{quote(owner, '')}/repos", RepoReply)
        return [repo.as_repo() for repo in found]

    async def teams_of(self, owner: str, repos: Collection[HostedRepo]) -> list[HostedTeam]:
        teams = await unless(404, self._all(f"orgs/{quote(owner, '')}/teams", _Team)) or []
        people = await all_of(self._all(f"teams/{team.id}/members", Login) for team in teams)
        held = await all_of(self._all(f"teams/{team.id}/repos", RepoReply) for team in teams)
        # A team has no roles of its own, so all of one that administers its repositories lead it.
        return [
            HostedTeam(
                team.name,
                f"@{owner}/{team.name}",
                {member.login: team.permission in ("admin", "owner") for member in members},
                dict.fromkeys((repo.id for repo in repos), _strength(team)),
            )
            for team, members, repos in zip(teams, people, held, strict=True)
        ]

    async def head(self, path: str, rev: str | None) -> str | None:
        params: dict[str, str | int] = {**_BRIEF, "limit": 1, "files": "false"}
        params |= {"sha": rev} if rev else {}
        request = self.api.get(f"{repo_route(path)}/commits", list[Sha], params)
        commits = await unless(409, request)
        return commits[0].sha if commits else None

    async def tree(self, path: str, commit: str, earlier: Tree) -> Tree:
        is_large = len(earlier.entries) > TREE_PAGE // 2
        if is_large and (known := await self._patched(path, commit, earlier)):
            return known
        tree, seen = Tree(commit), 0
        for page in count(1):
            params: dict[str, str | int] = {
                "recursive": "true",
                "per_page": TREE_PAGE,
                "page": page,
            }
            reply = await self.api.get(f"{repo_route(path)}/git/trees/{commit}", TreeReply, params)
            tree.add(reply.entries())
            seen += len(reply.tree or ())
            # `truncated` stays true on the last of several pages.
            if not reply.tree or not reply.truncated or 0 < reply.total_count <= seen:
                break
        if seen < reply.total_count:
            raise HostError("the host cut the listing of its files short")
        return tree

    async def _patched(self, path: str, commit: str, earlier: Tree) -> Tree | None:
        """A commit's files are those that differ from its first parent's, so follow those."""
        route = f"{repo_route(path)}/compare/{earlier.commit}...{commit}"
        try:
            found = await self.api.get(route, _Comparison, _BRIEF)
        except HostError:
            # A commit that is gone is a 404 or a 500, and old versions cannot compare at all.
            return None
        commits = {each.sha: each for each in found.commits or ()}
        names: set[str] = set()
        at = commit
        while at != earlier.commit:
            step = commits.pop(at, None)
            if step is None or not step.parents or step.files is None:
                return None
            names |= {file.filename for file in step.files}
            at = step.parents[0].sha
        if len(names) > 100:
            return None
        files = await all_of(self._file(path, commit, name) for name in names)
        return patched(earlier, commit, dict(zip(names, files, strict=True)))

    async def _file(self, path: str, commit: str, name: str) -> tuple[Entry, bytes] | None:
        route = f"{repo_route(path)}/contents/{quote(name)}"
        reply = await unless(404, self.api.fetch(route, {"ref": commit}))
        # A list is a folder that took the file's place.
        if reply is None or reply.body.startswith(b"["):
            return None
        file = self.api.decode(reply.body, _File)
        return (Entry(file.sha, file.size), file.content or b"") if file.type == "file" else None

    async def blob(self, path: str, blob_id: str) -> bytes:
        reply = await self.api.fetch(f"{repo_route(path)}/git/blobs/{blob_id}")
        blob = self.api.decode(reply.body, _Blob)
        if not blob.content and blob.size:
            raise TooLargeError("it is larger than the host's API serves")
        return blob.content or b""

    async def archive(self, path: str, commit: str, into: IO[bytes]) -> None:
        route = f"{repo_route(path)}/archive/{commit}.tar.gz"
        await self.api.download(route, None, into, MAX_ARCHIVE_BYTES)


def _strength(team: _Team) -> int:
    """A team that has every repository owns only those that no other team may write to."""
    access = team.permission
    if access not in ("admin", "owner"):
        access = (team.units_map or {}).get("repo.code", access)
    strength = _STRENGTH.get(access, 0)
    return min(strength, 1) if team.includes_all_repositories else strength
