"""What all git hosts have in common."""

from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from graphcore.errors import RepomeshError
from graphcore.limits import MAX_FILES, TOO_MANY_FILES

T = TypeVar("T")


class HostError(RepomeshError):
    """The message holds no token and no URL's query."""

    def __init__(self, message: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        # Seconds until a rate limit lifts.
        self.wait = wait


class TooLargeError(HostError):
    pass


@dataclass(frozen=True)
class HostedRepo:
    # The host's own id, which outlasts a rename.
    id: int
    path: str
    description: str = ""
    archived: bool = False


@dataclass(frozen=True)
class HostedTeam:
    name: str
    # As CODEOWNERS writes it.
    handle: str
    # Whether each member leads it.
    members: dict[str, bool]
    # How strong its claim to each repository is, by the host's id.
    repos: dict[int, int]


class Entry(NamedTuple):
    """A regular file. Its size is 0 where the host does not tell it."""

    blob_id: str
    size: int


@dataclass
class Tree:
    commit: str | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    # Folders whose content is unknown, with the cause.
    unlisted: dict[str, str] = field(default_factory=dict)
    # Blobs that came along with the listing, by id.
    contents: dict[str, bytes] = field(default_factory=dict)

    def add(self, entries: dict[str, Entry]) -> None:
        self.entries |= entries
        if len(self.entries) > MAX_FILES:
            raise HostError(TOO_MANY_FILES)


@dataclass(frozen=True)
class Notice:
    """What a webhook says of one repository."""

    kind: Literal["pushed", "changed", "deleted"]
    repo_id: int
    path: str


async def unless(status: int, request: Awaitable[T]) -> T | None:
    """The reply, or None where the host answers with this status."""
    try:
        return await request
    except HostError as error:
        if error.status != status:
            raise
        return None
