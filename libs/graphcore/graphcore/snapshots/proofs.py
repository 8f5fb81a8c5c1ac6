"""The wire form of roots and proofs."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from graphcore.identity.merkle import KEY_BYTES, snapshot_root, tree_root
from graphcore.model import Model
from graphcore.snapshots.records import Entries, TreeName, unpack
from graphcore.vocabulary import Via

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, lt=2**40, strict=True)]


class _Exact(Model):
    model_config = ConfigDict(extra="forbid")


class Tree(_Exact):
    root: Hash
    count: Count


class Header(_Exact):
    """All that a snapshot's root is computed from."""

    url: str = Field(pattern=r"^[^\x00]+$")
    # How many files were unreadable, skipped or only partly understood.
    gaps: Count
    files: Tree
    provides: Tree
    uses: Tree

    @property
    def root(self) -> str:
        trees = (self.files, self.provides, self.uses)
        return snapshot_root(self.url, self.gaps, ((tree.root, tree.count) for tree in trees))

    def tree(self, name: TreeName) -> Tree:
        return {"files": self.files, "provides": self.provides, "uses": self.uses}[name]


class Inclusion(_Exact):
    """One leaf, and the hashes that tie it to a tree of the repository at `url`."""

    url: str
    index: Count
    # JSON, hashed exactly as it stands here: the tree's name, a path, and a fact.
    leaf: str
    siblings: list[Hash] = Field(max_length=40)


class Depends(_Exact):
    kind: Literal["depends"]
    dependent: str
    provider: str
    via: Via
    key: str


class Absent(_Exact):
    kind: Literal["absent"]
    repo: str
    key: str


class Proof(_Exact):
    format: Literal["repomesh-proof/1"]
    claim: Depends | Absent = Field(discriminator="kind")
    snapshots: list[Header] = Field(min_length=1)
    leaves: list[Inclusion]


class Root(Model):
    """A repository's root, and what the registry says of it. A verifier takes both on trust."""

    repo: str
    url: str
    root: Hash
    former_urls: list[str] = []
    package_names: list[str] = []
    team_handle: str | None = None


def sorted_entries(packed: Iterable[bytes]) -> list[bytes]:
    return sorted(unpack(b"".join(packed)))


def header_of(url: str, entries: Iterable[Entries]) -> Header:
    files = list(entries)

    def tree(packed: Iterable[bytes]) -> Tree:
        hashes = [entry[KEY_BYTES:] for entry in sorted_entries(packed)]
        return Tree(root=tree_root(hashes).hex(), count=len(hashes))

    return Header(
        url=url,
        gaps=sum(file.is_gap for file in files),
        files=tree(file.files for file in files),
        provides=tree(file.provides for file in files),
        uses=tree(file.uses for file in files),
    )
