"""The value stored for each repository's history. Times are seconds since the epoch."""

import re
from collections.abc import Iterator

from msgspec import Struct

# A commit that touches more files says nothing of which belong together, or of who knows them.
BULK_FILES = 30

_BOT = re.compile(
    r"\[bot\]|[-_](ro)?bot(?![a-z])|^(ro)?bot$|^(dependabot|renovate|greenkeeper|github[- ]actions"
    r"|gitea[- ]actions|gitlab[- ]ci|semantic-release|pre-commit-ci|snyk|mergify|imgbot|weblate)",
    re.IGNORECASE,
)


class Person(Struct, frozen=True, array_like=True):
    """As git names one or, with no email, as a host does: `@login`."""

    name: str
    email: str = ""

    @property
    def key(self) -> str:
        return (self.email or self.name).lower()

    @property
    def is_bot(self) -> bool:
        return any(map(_BOT.search, (self.name.removeprefix("@"), self.email.partition("@")[0])))


class Commit(Struct, frozen=True, omit_defaults=True):
    sha: str
    parents: tuple[str, ...]
    time: int
    subject: str
    # The author, then those of `Co-authored-by`. The mailmap is not applied.
    authors: tuple[Person, ...]
    reviewers: tuple[Person, ...] = ()
    # As written: `PAY-12`, `#12`, `acme/lib#12`.
    tickets: tuple[str, ...] = ()
    # The pull request that its message says it merges.
    pull: int | None = None
    # What it adds or edits. Of a bulk commit, only what it adds. Of a merge, nothing.
    paths: tuple[str, ...] = ()
    # Each old and new path.
    moved: tuple[tuple[str, str], ...] = ()
    is_bulk: bool = False
    # A shallow clone lacks its parents, so what it changed is not known.
    is_cut: bool = False


class Review(Struct, frozen=True):
    id: int
    by: Person
    time: int
    # `approved`, `changes-requested` or `commented`.
    state: str


class Comment(Struct, frozen=True, omit_defaults=True):
    """Its text is not kept."""

    id: int
    by: Person
    time: int
    path: str | None = None


class Pull(Struct, frozen=True, omit_defaults=True):
    number: int
    # The commit that merged it.
    commit: str
    title: str
    author: Person | None = None
    tickets: tuple[str, ...] = ()
    reviews: tuple[Review, ...] = ()
    comments: tuple[Comment, ...] = ()


class Alias(Struct, frozen=True, array_like=True):
    """A line of a mailmap. An empty name matches any, and an empty proper part changes nothing."""

    written: Person
    proper: Person


class History(Struct, frozen=True, omit_defaults=True):
    # The newest first.
    commits: tuple[Commit, ...] = ()
    pulls: tuple[Pull, ...] = ()
    mailmap: tuple[Alias, ...] = ()
    # Those of the commits' paths that the newest commit has.
    present: tuple[str, ...] = ()
    # What could not be read, and may be another time.
    caveats: tuple[str, ...] = ()

    def mentioned_paths(self) -> Iterator[str]:
        for commit in self.commits:
            yield from commit.paths
            yield from (new for _, new in commit.moved)
