"""What repomesh asks of a host that has an API. A `path` is `owner/repo`."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Collection, Iterable
from typing import IO, TypeVar
from urllib.parse import quote

from msgspec import Struct

from graphcore.hosts.api import Api
from graphcore.hosts.model import Entry, HostedRepo, HostedTeam, HostError, Tree
from graphcore.hosts.settings import HostConfig
from graphcore.serving.shared import SharedState

MAX_ARCHIVE_BYTES = 2**30
# How git's modes for a regular file begin, unlike a symlink's or a submodule's.
REGULAR_FILE = "100"

T = TypeVar("T")


class HostClient(ABC):
    # Appended to the host's URL.
    api_path: str

    def __init__(self, name: str, config: HostConfig, shared: SharedState) -> None:
        self.config = config
        self.api = Api(name, self._api_url(), shared, self._credentials, self._download_host())

    def _api_url(self) -> str:
        return self.config.api_url or self.config.url.rstrip("/") + self.api_path

    def _download_host(self) -> str | None:
        return None

    async def _credentials(self) -> dict[str, str]:
        token = self.config.token
        return {"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}

    @abstractmethod
    async def repo(self, path_or_id: str | int) -> HostedRepo: ...

    @abstractmethod
    async def repos_of(self, owner: str) -> list[HostedRepo]: ...

    @abstractmethod
    async def teams_of(self, owner: str, repos: Collection[HostedRepo]) -> list[HostedTeam]: ...

    @abstractmethod
    async def head(self, path: str, rev: str | None) -> str | None:
        """The commit of a revision or of the default branch, in one request. None if empty."""

    @abstractmethod
    async def tree(self, path: str, commit: str, earlier: Tree) -> Tree:
        """A commit's files. An earlier tree may save requests."""

    @abstractmethod
    async def blob(self, path: str, blob_id: str) -> bytes: ...

    @abstractmethod
    async def archive(self, path: str, commit: str, into: IO[bytes]) -> None:
        """Write a tar.gz. Attributes and LFS can leave files out of it, or change them."""


class RepoReply(Struct):
    """A repository, as GitHub and Gitea both write it."""

    id: int
    full_name: str
    description: str | None = None
    archived: bool = False

    def as_repo(self) -> HostedRepo:
        return HostedRepo(self.id, self.full_name, self.description or "", self.archived)


class TreeItem(Struct):
    path: str
    mode: str
    sha: str
    size: int = 0


class TreeReply(Struct):
    tree: list[TreeItem] | None = None
    truncated: bool = False
    total_count: int = 0

    def entries(self, folder: str = "") -> dict[str, Entry]:
        files = (item for item in self.tree or () if item.mode.startswith(REGULAR_FILE))
        return {folder + file.path: Entry(file.sha, file.size) for file in files}


class Sha(Struct):
    sha: str


class Login(Struct):
    login: str


def repo_route(path_or_id: str | int) -> str:
    """Where GitHub and Gitea serve a repository."""
    if isinstance(path_or_id, int):
        return f"repositories/{path_or_id}"
    if path_or_id.count("/") != 1:
        raise HostError(f"{path_or_id} is not of the form OWNER/REPOSITORY", 404)
    return f"repos/{quote(path_or_id)}"


async def all_of(requests: Iterable[Awaitable[T]]) -> list[T]:
    """Run requests side by side. The first failure ends the others."""
    tasks = [asyncio.ensure_future(request) for request in requests]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def patched(earlier: Tree, commit: str, files: dict[str, tuple[Entry, bytes] | None]) -> Tree:
    """An earlier tree with some files replaced, and those that are None removed."""
    tree = Tree(commit, {path: e for path, e in earlier.entries.items() if path not in files})
    for path, file in files.items():
        if file:
            tree.entries[path], tree.contents[file[0].blob_id] = file
    return tree
