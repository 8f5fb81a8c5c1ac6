"""The wire form of roots and proofs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from graphcore.identity import merkle
from graphcore.identity.merkle import Part
from graphcore.model import Model
from graphcore.snapshots.records import TREES, Entries, TreeName, unpack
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
        return merkle.snapshot_root(self.url, self.gaps, ((t.root, t.count) for t in trees))

    def tree(self, name: TreeName) -> Tree:
        return {"files": self.files, "provides": self.provides, "uses": self.uses}[name]


class PartPath(_Exact):
    """The place of a leaf's part, and the hashes that lead from it to the tree's root."""

    position: Count
    parts: Count
    start: Count
    size: Count
    siblings: list[Hash] = Field(max_length=40)


class Inclusion(_Exact):
    """One leaf, and the hashes that tie it to a tree of the repository at `url`."""

    url: str
    index: Count
    # JSON, hashed exactly as it stands here: the tree's name, a path, and a fact.
    leaf: str
    # Up to the root of its part.
    siblings: list[Hash] = Field(max_length=40)
    part: PartPath

    def root(self) -> str | None:
        """The root that the hashes lead to, or None if they do not fit the places that it names."""
        part = self.part
        place = merkle.Place(part.position, part.parts, part.start, part.size)
        lower, upper = (list(map(bytes.fromhex, each.siblings)) for each in (self, part))
        leaf = merkle.leaf_hash(self.leaf.encode(errors="replace"))
        node = merkle.root_from(leaf, self.index - part.start, part.size, lower)
        top = node and merkle.root_from(merkle.part_hash(place, node), *place[:2], upper)
        return top.hex() if top else None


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


Parts = dict[TreeName, dict[int, Part]]


def parts_of(files: Sequence[Entries]) -> Parts:
    """Those of each tree, by prefix."""
    parts: Parts = {}
    for name in TREES:
        entries = sorted(unpack(b"".join(getattr(file, name) for file in files)))
        cut = merkle.by_prefix(entries, merkle.prefix_bits(len(entries)))
        parts[name] = {prefix: merkle.part_of(each) for prefix, each in cut.items()}
    return parts


def tree_of(parts: Mapping[int, Part]) -> Tree:
    held = [part for _, part in sorted(parts.items()) if part.size]
    root = merkle.root_of(merkle.part_hashes(held))
    return Tree(root=root.hex(), count=sum(part.size for part in held))


def header_from(url: str, files: Sequence[Entries], parts: Parts) -> Header:
    trees = {str(name): tree_of(each) for name, each in parts.items()}
    return Header(url=url, gaps=sum(file.is_gap for file in files), **trees)


def header_of(url: str, entries: Iterable[Entries]) -> Header:
    files = list(entries)
    return header_from(url, files, parts_of(files))
