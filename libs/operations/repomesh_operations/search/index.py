"""One repository's files as BM25 documents and as a graph, in a form that is used as stored."""

import math
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple
from uuid import UUID

import numpy as np
import rustworkx
from msgspec import Struct
from numpy.typing import NDArray

from graphcore.code.model import Symbol
from graphcore.identity.hashes import term_hash
from repomesh_operations.services.ends import End

Scores = NDArray[np.float64]

hashed = lru_cache(maxsize=2**12)(term_hash)


class Part(Enum):
    """The texts of a file, each scored against those of its kind."""

    PATH = auto()
    # Of its symbols, routes and topics.
    NAMES = auto()
    # All of the above, with signatures, doc comments and the names that it uses.
    BODY = auto()
    # Its whole text, with comments and literals. Only for those who may read that.
    TEXT = auto()


class Entry(NamedTuple):
    """A symbol, route or topic, with the terms of its own name and of what describes it."""

    thing: Symbol | End
    name: frozenset[str]
    around: frozenset[str]


class Postings(Struct, dict=True):
    """The files that have each term, and its score in each. A term is kept only as its hash."""

    size: int
    # The bytes of arrays. The hashes are sorted, and `starts` has one more.
    hashes: bytes
    starts: bytes
    files: bytes
    weights: bytes

    @cached_property
    def terms(self) -> NDArray[np.int64]:
        return np.frombuffer(self.hashes, "<i8")

    @cached_property
    def _starts(self) -> NDArray[np.int32]:
        return np.frombuffer(self.starts, "<i4")

    def _span(self, term: str) -> slice:
        at = int(self.terms.searchsorted(key := hashed(term)))
        is_known = at < len(self.terms) and self.terms[at] == key
        return slice(self._starts[at], self._starts[at + 1]) if is_known else slice(0)

    def __contains__(self, term: str) -> bool:
        return bool(self._span(term).stop)

    def files_with(self, term: str) -> NDArray[np.int32]:
        return np.frombuffer(self.files, "<i4")[self._span(term)]

    def scores(self, terms: Iterable[str]) -> Scores:
        files, weights = np.frombuffer(self.files, "<i4"), np.frombuffer(self.weights, "<f4")
        scores = np.zeros(self.size)
        for span in map(self._span, terms):
            scores[files[span]] += weights[span]
        return scores


class Contents(Struct):
    """Only what the repository itself holds is a document, so a phantom is never a hit."""

    paths: list[str]
    # For each path: the hash of its code, unless it only has routes or topics; and what follows.
    values: list[bytes | None]
    lines: list[int]
    is_production: list[bool]
    texts: dict[Part, Postings]
    # The files that define each folded name, bare or qualified, and those that go by it.
    defining: Postings
    # The terms of `Part.NAMES`, for mending a misspelt one.
    names: str
    # A production file, another that it uses, and at how many places.
    uses: list[tuple[int, int, int]]


class RepoIndex:
    def __init__(self, repo_id: UUID, name: str, generation: int, contents: Contents) -> None:
        self.id, self.name, self.generation = repo_id, name, generation
        self.contents = contents
        self.paths, self.texts, self.defining = contents.paths, contents.texts, contents.defining
        self.lines = np.array(contents.lines, np.float64)
        self.is_production = np.array(contents.is_production, bool)
        # Loaded for hits only: its routes and topics, and the entries of files by position.
        self.ends: list[End] | None = None
        self.entries: dict[int, list[Entry]] = {}

    def rarity(self, term: str) -> float:
        """The term's inverse document frequency, or 0 if no file has it."""
        count = len(self.texts[Part.BODY].files_with(term))
        return math.log(1 + (len(self.paths) - count + 0.5) / (count + 0.5)) if count else 0

    @cached_property
    def uses(self) -> Counter[tuple[int, int]]:
        return Counter({(user, used): count for user, used, count in self.contents.uses})

    @cached_property
    def graph(self) -> "rustworkx.PyDiGraph[int, float]":
        """Both ways along each use, since a change spreads to callers and to callees."""
        graph: rustworkx.PyDiGraph[int, float] = rustworkx.PyDiGraph()
        graph.add_nodes_from(range(len(self.paths)))
        for user, used, count in self.contents.uses:
            graph.add_edges_from([(user, used, math.sqrt(count)), (used, user, math.sqrt(count))])
        return graph
