"""A repository's symbols and edges, held in memory and refreshed by generation."""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from graphcore.code.model import ANY_OVERLOAD, FILE, Edge, FileCode, Symbol, decode, plain_name
from graphcore.code.nodes import node_id
from graphcore.facts import ROOT
from graphcore.store import Connection, file_values
from graphcore.store.queries import load_queries
from repomesh_operations.code.overloads import Overloads
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.memory import Memory, current_memory
from repomesh_operations.core.operation import Runtime

# The repositories whose code stays in memory. Past this, the one unused for longest goes.
MAX_CACHED_REPOS = 200

T = TypeVar("T")

_SQL = load_queries(__file__)


class Place(NamedTuple):
    """A symbol by its unique name, or with no name a file."""

    repo: UUID
    path: str
    name: str = ""


@dataclass(frozen=True)
class RepoCode:
    id: UUID
    name: str
    url: str
    generation: int
    files: dict[str, FileCode]
    hashes: dict[str, bytes]
    components: frozenset[str]

    def symbols_at(self, path: str, name: str) -> list[Symbol]:
        """The symbols that an edge's target stands for."""
        file = self.files.get(path)
        return [file.symbols[position] for position in file.answering.get(name, ())] if file else []

    def meant_by(self, edge: Edge) -> list[Place]:
        """The symbols that an edge inside the repository may reach."""
        found = [(edge.path, symbol) for symbol in self.symbols_at(edge.path, edge.name)]
        if edge.arguments is not None:
            offered = (*found, *self.overloads.inherited(edge.path, edge.name))
            found = [each for each in offered if each[1].takes(edge.arguments)] or found
        return [Place(self.id, path, symbol.unique_name) for path, symbol in found]

    def position_of(self, path: str, name: str) -> int:
        """The position of the symbol with a unique name, else `FILE`."""
        return self.files[path].answering.get(name, [FILE])[0] if path in self.files else FILE

    def positions_within(self, place: Place) -> set[int]:
        """The positions of a place and of all that it defines in its file."""
        found = {self.position_of(place.path, place.name)}
        for position, symbol in enumerate(self.files[place.path].symbols):
            # A method that is declared apart from its type has that in its name, not as its parent.
            if symbol.parent in found or f"{symbol.name}.".startswith(f"{place.name}."):
                found.add(position)
        return found

    def node_id(self, path: str, name: str) -> str:
        position = self.position_of(path, name)
        symbol = None if position == FILE else self.files[path].symbols[position]
        return node_id(self.url, path, symbol)

    def name_of(self, path: str, position: int) -> str:
        return "" if position == FILE else self.files[path].symbols[position].unique_name

    def edges_to(self, path: str, name: str) -> Iterator[tuple[str, Edge]]:
        """The edges that may reach a symbol or file, each with the file that it leaves."""
        yield from self._incoming.get((path, name), ())
        if name:
            yield from self._incoming.get((path, plain_name(name) + ANY_OVERLOAD), ())

    def edges_outside(self, path: str, key: str) -> list[Edge]:
        """The edges from a file to one key outside the repository."""
        return self.files[path].outside_edges.get(key, []) if path in self.files else []

    def component_of(self, path: str) -> str:
        while path and path not in self.components:
            path = path.rpartition("/")[0]
        return path or ROOT

    @cached_property
    def overloads(self) -> Overloads:
        return Overloads(self.files)

    @cached_property
    def _incoming(self) -> dict[tuple[str, str], list[tuple[str, Edge]]]:
        incoming: dict[tuple[str, str], list[tuple[str, Edge]]] = {}
        for path, code in self.files.items():
            for edge in code.edges:
                incoming.setdefault((edge.path, edge.name), []).append((path, edge))
        return incoming


class CodeStore:
    """An organisation's code as one connection sees it. Give it a snapshot's connection."""

    def __init__(
        self, runtime: Runtime, connection: Connection, org_id: UUID, environment: str | None = None
    ) -> None:
        self.connection, self.org_id = connection, org_id
        # Links that hold only in other environments are left out.
        self.environment = environment
        self._cache: dict[UUID, RepoCode] = runtime.caches.setdefault(RepoCode, {})
        self._loaded: dict[UUID, RepoCode] = {}
        self._runtime = runtime
        self._memory: Memory | None = None
        # What the stores that are built on this one have loaded, so that they load it once.
        self.shared: dict[object, Any] = {}

    async def remembered(self, key: Hashable, compute: Callable[[], Awaitable[T]]) -> T:
        """Keep a result, which nobody may change, until the organisation's graph does."""
        if self._memory is None:
            self._memory = await current_memory(self._runtime, self.org_id, self.connection)
        return await self._memory.recall(key, compute)

    async def repo(self, repo_id: UUID) -> RepoCode:
        if repo_id not in self._loaded:
            code = self._loaded[repo_id] = await self._current(repo_id)
            self._cache.pop(repo_id, None)
            self._cache[repo_id] = code
            if len(self._cache) > MAX_CACHED_REPOS:
                del self._cache[next(iter(self._cache))]
        return self._loaded[repo_id]

    async def hashes(self, repo_id: UUID) -> dict[str, bytes]:
        """Of each source file's value, by path."""
        return {row[0]: row[1] for row in await self.connection.fetch(_SQL["hashes"], repo_id)}

    async def _current(self, repo_id: UUID) -> RepoCode:
        """The cached code if it still holds, else that with its changed files read again."""
        row = await self.connection.fetchrow(_SQL["repo"], repo_id, self.org_id)
        if row is None:
            raise RefusalError(404, "REPO_NOT_FOUND", "That repository is not active.")
        name, url, generation = row
        cached = self._cache.get(repo_id)
        if cached and (cached.generation, cached.name) == (generation, name):
            return cached
        fetch = self.connection.fetch
        hashes = await self.hashes(repo_id)
        values = (
            {cached.hashes[path]: code for path, code in cached.files.items()} if cached else {}
        )
        missing = list(set(hashes.values()) - values.keys())
        for digest, value in (await file_values.load(self.connection, repo_id, missing)).items():
            values[digest] = decode(value)
        files = {path: values[digest] for path, digest in hashes.items() if digest in values}
        components = frozenset(row[0] for row in await fetch(_SQL["components"], repo_id))
        return RepoCode(repo_id, name, url, generation, files, hashes, components)
