"""One repository's files as BM25 documents, and as a graph."""

import logging
import math
import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import bm25s
import numpy as np
import rustworkx
from numpy.typing import NDArray

from graphcore.code.model import SITE, FileCode, Symbol, SymbolKind
from graphcore.identity.services import spoken
from graphcore.identity.symbols import readable
from graphcore.vocabulary import Role
from repomesh_operations.code.loading import RepoCode
from repomesh_operations.search.terms import folded, terms_of
from repomesh_operations.services.ends import End

# It sets its own level to DEBUG.
logging.getLogger("bm25s").setLevel(logging.WARNING)

Scores = NDArray[np.float64]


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


class TextIndex:
    def __init__(self, documents: list[list[str]]) -> None:
        self._size = len(documents)
        self._engine = bm25s.BM25(k1=1.2, b=0.75)
        self.vocabulary: dict[str, int] = {}
        if any(documents):
            self._engine.index(documents, show_progress=False, create_empty_token=False)
            self.vocabulary = self._engine.vocab_dict

    def scores(self, terms: Iterable[str]) -> Scores:
        known = [term for term in terms if term in self.vocabulary]
        return np.array(self._engine.get_scores(known) if known else [0] * self._size, np.float64)


class RepoIndex:
    """Only what the repository itself holds is a document, so a phantom is never a hit."""

    def __init__(self, code: RepoCode, ends: Sequence[End], texts: Mapping[str, str]) -> None:
        self.code = code
        self.ends: dict[str, list[End]] = {}
        for end in ends:
            self.ends.setdefault(end.place.path, []).append(end)
        self.paths = sorted(code.files.keys() | self.ends.keys())
        self.positions = {path: position for position, path in enumerate(self.paths)}
        self.all_ends = ends
        self._entries: dict[str, list[Entry]] = {}
        documents = [self._document(path, texts.get(path)) for path in self.paths]
        self.texts = {part: TextIndex([each[part] for each in documents]) for part in Part}
        self._spread = Counter(term for each in documents for term in set(each[Part.BODY]))
        files = [code.files.get(path) for path in self.paths]
        self.lines = np.array([file.line_count if file else 0 for file in files], np.float64)
        self.is_production = np.array([not f or f.role is Role.PRODUCTION for f in files], bool)

    def rarity(self, term: str) -> float:
        """The term's inverse document frequency, or 0 if no file has it."""
        count = self._spread[term]
        return math.log(1 + (len(self.paths) - count + 0.5) / (count + 0.5)) if count else 0

    def entries(self, path: str) -> list[Entry]:
        if path not in self._entries:
            symbols = self.code.files[path].symbols if path in self.code.files else []
            ends = {end.key: end for end in reversed(self.ends.get(path, ()))}
            self._entries[path] = [
                *(_entry(end, spoken(key), end.place.name) for key, end in ends.items()),
                *(
                    _entry(each, each.name.rpartition(".")[2], f"{each.name} {each.doc}")
                    for each in symbols
                    if each.kind is not SymbolKind.EXTENSION
                ),
            ]
        return self._entries[path]

    @cached_property
    def defining(self) -> dict[str, list[int]]:
        """The files that define each folded name, bare or qualified, and those that go by it."""
        files: dict[str, list[int]] = {}
        for position, path in enumerate(self.paths):
            symbols = self.code.files[path].symbols if path in self.code.files else []
            names = {name for each in symbols for name in (each.name, each.name.rpartition(".")[2])}
            names |= {spoken(end.key) for end in self.ends.get(path, ())}
            for name in set(map(folded, {*names, path, posixpath.basename(path)})):
                files.setdefault(name, []).append(position)
        return files

    @cached_property
    def uses(self) -> Counter[tuple[int, int]]:
        """At how many places each production file uses each other one."""
        counts: Counter[tuple[int, int]] = Counter()
        for path, file in self.code.files.items():
            for edge in file.edges if file.role is Role.PRODUCTION else ():
                target = self.positions.get(edge.path)
                if target is not None and edge.path != path and self.is_production[target]:
                    counts[self.positions[path], target] += len(edge.packed_sites) // SITE.size
        return counts

    @cached_property
    def graph(self) -> "rustworkx.PyDiGraph[int, float]":
        """Both ways along each use, since a change spreads to callers and to callees."""
        graph: rustworkx.PyDiGraph[int, float] = rustworkx.PyDiGraph()
        graph.add_nodes_from(range(len(self.paths)))
        for (user, used), count in self.uses.items():
            graph.add_edges_from([(user, used, math.sqrt(count)), (used, user, math.sqrt(count))])
        return graph

    def _document(self, path: str, text: str | None) -> dict[Part, list[str]]:
        file = self.code.files.get(path)
        names = [symbol.name.rpartition(".")[2] for symbol in file.symbols] if file else []
        names += (spoken(end.key) for end in self.ends.get(path, ()))
        folder, name = posixpath.split(path)
        place = terms_of(f"{folder} {posixpath.splitext(name)[0]}")
        defined = terms_of(" ".join(names))
        body = [*terms_of(path), *defined, *(terms_of(_prose(file)) if file else ())]
        whole = [*place, *terms_of(text)] if text else body
        return {Part.PATH: place, Part.NAMES: defined, Part.BODY: body, Part.TEXT: whole}


def _entry(thing: Symbol | End, name: str, around: str) -> Entry:
    return Entry(thing, frozenset(terms_of(name)), frozenset(terms_of(around)))


def _prose(file: FileCode) -> str:
    described = (f"{symbol.signature} {symbol.doc}" for symbol in file.symbols)
    used = (edge.name if edge.path else readable(edge.name) for edge in file.edges)
    return " ".join((*described, *used))
