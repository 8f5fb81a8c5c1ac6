"""One file in a snapshot, and the leaves that it gives."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from graphcore.code import model as code
from graphcore.facts import Afresh, Blind, FileFacts, Provide, Use
from graphcore.identity.hashes import value_hash
from graphcore.identity.merkle import KEY_BYTES, key_hash, leaf_hash

TreeName = Literal["files", "provides", "uses"]
TREES: tuple[TreeName, ...] = ("files", "provides", "uses")

# An entry is the hash of a leaf's key, then that of the leaf. Sorting entries sorts the tree.
ENTRY_BYTES = KEY_BYTES + 32

encode = msgspec.json.Encoder(order="sorted").encode


class Record(Struct, frozen=True):
    path: str
    provides: tuple[Provide, ...] = ()
    uses: tuple[Use, ...] = ()
    blind: tuple[Blind, ...] = ()
    # The hash of the stored value, and of the nodes and edges in it.
    value: str | None = None
    graph: str | None = None
    problem: str | None = None
    stale: bool = False
    afresh: Afresh | None = None

    @property
    def facts(self) -> FileFacts:
        return FileFacts(self.provides, self.uses, self.blind)

    @property
    def covered(self) -> "Record | None":
        """Just what the root covers: no stale facts, and no value but the graph."""
        if self.afresh == Afresh():
            return None
        source = self.afresh or self
        if source.problem is not None:
            return Record(self.path, problem=source.problem)
        graph = self.graph
        if self.afresh:
            graph = value_hash(self.afresh.graph).hex() if self.afresh.graph else None
        facts = source.facts
        return Record(self.path, facts.provides, facts.uses, facts.blind, graph, graph)


class FileLeaf(Struct, frozen=True):
    graph: str | None
    problem: str | None
    blind: tuple[Blind, ...]


class _Verbatim(Struct):
    """A record whose facts keep their stored spelling, so that no later version changes a hash."""

    path: str
    provides: list[Raw]
    uses: list[Raw]
    blind: Raw
    graph: str | None
    problem: str | None
    afresh: Afresh | None = None


class _Key(Struct, gc=False):
    key: str


class _Keys(Struct):
    provides: list[_Key]
    uses: list[_Key]


decode = msgspec.json.Decoder(Record).decode
_verbatim = msgspec.json.Decoder(_Verbatim).decode
_keys = msgspec.json.Decoder(_Keys).decode


class Entries(NamedTuple):
    """A record's entries in each tree, packed."""

    files: bytes
    provides: bytes
    uses: bytes
    is_gap: bool


def leaves_of(record: bytes) -> dict[TreeName, list[tuple[str, bytes]]]:
    """Each leaf with its key. Of a file that cannot be read, only that is said."""
    file, keys = _verbatim(record), _keys(record)
    if file.afresh:
        covered = decode(record).covered
        return leaves_of(encode(covered)) if covered else {tree: [] for tree in TREES}
    if file.problem is not None:
        file = _Verbatim(file.path, [], [], Raw(b"[]"), None, file.problem)
    path = encode(file.path)

    def facts(tree: bytes, raws: list[Raw], keyed: list[_Key]) -> list[tuple[str, bytes]]:
        start = b'["%b",%b,' % (tree, path)
        return [(k.key, b"%b%b]" % (start, raw)) for k, raw in zip(keyed, raws, strict=False)]

    about = {"graph": file.graph, "problem": file.problem, "blind": file.blind}
    return {
        "files": [(file.path, encode(["files", file.path, about]))],
        "provides": facts(b"provides", file.provides, keys.provides),
        "uses": facts(b"uses", file.uses, keys.uses),
    }


def entry_of(key: str, leaf: bytes) -> bytes:
    return key_hash(key) + leaf_hash(leaf)


def entries_of(record: bytes) -> Entries:
    leaves = leaves_of(record)
    files, provides, uses = (b"".join([entry_of(*leaf) for leaf in leaves[tree]]) for tree in TREES)
    return Entries(files, provides, uses, any(is_gap(leaf) for _, leaf in leaves["files"]))


def is_gap(file_leaf: bytes) -> bool:
    """Whether a file may use something that its facts do not show."""
    about = msgspec.json.decode(file_leaf)[2]
    return about["problem"] is not None or bool(about["blind"])


def unpack(packed: bytes) -> list[bytes]:
    return [packed[start : start + ENTRY_BYTES] for start in range(0, len(packed), ENTRY_BYTES)]


def without_docs(file: code.FileCode) -> code.FileCode:
    """They are source text. A file that has none is returned itself."""
    if not any(symbol.doc for symbol in file.symbols):
        return file
    symbols = [replace(symbol, doc="") if symbol.doc else symbol for symbol in file.symbols]
    return replace(file, symbols=symbols)


def graph_of(value: bytes) -> bytes:
    """A stored value less its doc comments."""
    return code.encode(without_docs(code.decode(value)))


def graph_hash(value: bytes) -> str:
    return value_hash(graph_of(value)).hex()
