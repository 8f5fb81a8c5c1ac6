"""What history asks of a host."""

from abc import ABC, abstractmethod
from typing import TypeVar

from graphcore.history.messages import Touched, subject_of, tickets_in
from graphcore.history.model import Commit, Person, Pull
from graphcore.hosts.api import Api

# Each commit costs a request, and each pull request up to three.
MAX_COMMITS = 100
MAX_PULLS = 30
PAGE = 100

T = TypeVar("T")


class HostHistory(ABC):
    def __init__(self, api: Api, path: str) -> None:
        self.api, self.path = api, path

    @abstractmethod
    async def commits(self, head: str) -> list[Commit]:
        """The newest first, without their files."""

    @abstractmethod
    async def files(self, sha: str) -> list[Touched]: ...

    @abstractmethod
    async def pulls(self) -> list[Pull]:
        """The merged ones that changed last, without reviews and comments."""

    @abstractmethod
    async def discussed(self, pull: Pull) -> Pull:
        """The same with its reviews and comments."""

    async def first(self, count: int, route: str, shape: type[T], **params: str | int) -> list[T]:
        # Gitea calls the size of a page `limit`.
        size = {"per_page": min(count, PAGE), "limit": min(count, PAGE)}
        found: list[T] = []
        async for item in self.api.pages(route, shape, size | params):
            found.append(item)
            if len(found) == count:
                break
        return found


def pull_of(number: int, commit: str, author: Person | None, title: str, *texts: str) -> Pull:
    """The texts, such as its description and its branch, are only searched for tickets."""
    is_bot = author is not None and author.is_bot
    tickets = () if is_bot else tickets_in("\n".join((title, *texts)))
    return Pull(number, commit, subject_of(title), author, tickets)
