"""GitLab. A path may have any number of groups, and each group is a team."""

from collections.abc import Collection
from typing import IO
from urllib.parse import quote

from msgspec import Struct

from graphcore.hosts.client import (
    MAX_ARCHIVE_BYTES,
    REGULAR_FILE,
    HostClient,
    all_of,
    patched,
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
from graphcore.identity.hashes import blob_id

_PAGE: dict[str, str | int] = {"per_page": 100}
# A comparison with this many files may have been cut, at the lowest limit that can be set.
_MAX_DIFFS = 100
_REPORTER, _MAINTAINER = 20, 40


class _Project(Struct):
    id: int
    path_with_namespace: str
    description: str | None = None
    archived: bool = False
    marked_for_deletion_on: str | None = None

    def as_repo(self) -> HostedRepo:
        is_retired = self.archived or bool(self.marked_for_deletion_on)
        return HostedRepo(self.id, self.path_with_namespace, self.description or "", is_retired)


class _Group(Struct):
    id: int
    full_path: str


class _Member(Struct):
    username: str
    access_level: int
    state: str = "active"


class _Commit(Struct):
    id: str


class _Item(Struct):
    id: str
    path: str
    mode: str


class _Diff(Struct):
    old_path: str
    new_path: str
    b_mode: str | None
    deleted_file: bool


class _Comparison(Struct):
    diffs: list[_Diff]
    compare_timeout: bool = False


def _route(path_or_id: str | int) -> str:
    return f"projects/{quote(str(path_or_id), '')}"


class GitLab(HostClient):
    api_path = "/api/v4"

    async def repo(self, path_or_id: str | int) -> HostedRepo:
        return (await self.api.get(_route(path_or_id), _Project, cached=True)).as_repo()

    async def repos_of(self, owner: str) -> list[HostedRepo]:
        async def listed(kind: str, **params: str) -> list[HostedRepo]:
            order = {**_PAGE, "order_by": "id", "sort": "asc", **params}
            pages = self.api.pages(f"{kind}/{quote(owner, '')}/projects", _Project, order)
            return [project.as_repo() async for project in pages]

        found = await unless(404, listed("groups", include_subgroups="true", with_shared="false"))
        return await listed("users") if found is None else found

    async def teams_of(self, owner: str, repos: Collection[HostedRepo]) -> list[HostedTeam]:
        route = f"groups/{quote(owner, '')}"
        top = await unless(404, self.api.get(route, _Group, {"with_projects": "false"}))
        if top is None:
            return []
        below = [g async for g in self.api.pages(f"{route}/descendant_groups", _Group, _PAGE)]
        return await all_of(self._team(group, repos) for group in (top, *below))

    async def _team(self, group: _Group, repos: Collection[HostedRepo]) -> HostedTeam:
        # `all` includes those who are members through a group above. Guests cannot read code.
        members = {
            member.username: member.access_level >= _MAINTAINER
            async for member in self.api.pages(f"groups/{group.id}/members/all", _Member, _PAGE)
            if member.state == "active" and member.access_level >= _REPORTER
        }
        own = {repo.id: 1 for repo in repos if repo.path.rpartition("/")[0] == group.full_path}
        return HostedTeam(group.full_path, f"@{group.full_path}", members, own)

    async def head(self, path: str, rev: str | None) -> str | None:
        params: dict[str, str | int] = {"per_page": 1, **({"ref_name": rev} if rev else {})}
        route = f"{_route(path)}/repository/commits"
        commits = await self.api.get(route, list[_Commit], params, cached=True)
        if rev and not commits:
            raise HostError(f"it has no revision {rev!r}", 404)
        return commits[0].id if commits else None

    async def tree(self, path: str, commit: str, earlier: Tree) -> Tree:
        """A tree comes 100 entries a request, so an earlier one is patched where that can be."""
        if earlier.commit and (tree := await self._patched(path, commit, earlier)):
            return tree
        params = {**_PAGE, "ref": commit, "recursive": "true", "pagination": "keyset"}
        tree = Tree(commit)
        async for item in self.api.pages(f"{_route(path)}/repository/tree", _Item, params):
            if item.mode.startswith(REGULAR_FILE):
                tree.add({item.path: Entry(item.id, 0)})
        return tree

    async def _patched(self, path: str, commit: str, earlier: Tree) -> Tree | None:
        params = {"from": earlier.commit or "", "to": commit, "straight": "true"}
        route = f"{_route(path)}/repository"

        async def file(name: str) -> tuple[Entry, bytes]:
            reply = await self.api.fetch(f"{route}/files/{quote(name, '')}/raw", {"ref": commit})
            return Entry(blob_id(reply.body), len(reply.body)), reply.body

        try:
            # After a forced push, the earlier commit may be gone.
            found = await unless(404, self.api.get(f"{route}/compare", _Comparison, params))
            if found is None or found.compare_timeout or len(found.diffs) >= _MAX_DIFFS:
                return None
            present = [
                diff.new_path
                for diff in found.diffs
                if not diff.deleted_file and (diff.b_mode or "").startswith(REGULAR_FILE)
            ]
            files = dict(zip(present, await all_of(map(file, present)), strict=True))
        except TooLargeError:
            return None
        return patched(earlier, commit, {**{diff.old_path: None for diff in found.diffs}, **files})

    async def blob(self, path: str, blob_id: str) -> bytes:
        return (await self.api.fetch(f"{_route(path)}/repository/blobs/{blob_id}/raw")).body

    async def archive(self, path: str, commit: str, into: IO[bytes]) -> None:
        params = {"sha": commit, "include_lfs_blobs": "false"}
        route = f"{_route(path)}/repository/archive.tar.gz"
        await self.api.download(route, params, into, MAX_ARCHIVE_BYTES)
