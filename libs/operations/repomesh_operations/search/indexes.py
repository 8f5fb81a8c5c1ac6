"""Build each repository's index when it is first needed, and keep it in memory and in the store."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from uuid import UUID
from weakref import WeakValueDictionary

import msgspec
import numpy as np
from cachetools import LRUCache

from graphcore.identity.hashes import value_hash
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role, Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.texts import texts_of
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.names import NOTHING_SCANNED
from repomesh_operations.search.index import Contents, RepoIndex, hashed
from repomesh_operations.services.ends import End, ServiceStore

# The files of all indexes in memory. Past this, the index unused for longest goes.
MAX_CACHED_FILES = 200_000
# The search holds one connection, and must not wait long for another to store what it built.
_SAVING_SECONDS = 0.5
_SAVED_TOGETHER = 100

_SQL = load_queries(__file__)
_decode = msgspec.msgpack.Decoder(Contents).decode


class _Repo(NamedTuple):
    id: UUID
    name: str
    # It moves with the graph, and with any edit, since a comment changes nothing in the graph.
    generation: int
    edits: int
    # Of its stored index, if this program can use that: whether it is of this generation, a digest
    # of what it was built from, and how many files it has.
    is_current: bool
    digest: bytes | None
    files: int


@dataclass
class Indexes:
    """Those of some repositories, during one search."""

    # All that were asked for, by name, and how many files they have.
    repos: list[_Repo]
    files: int
    _store: CodeStore
    _kept: LRUCache[UUID, RepoIndex]
    _loaded: dict[UUID, RepoIndex]

    async def having(self, terms: Iterable[str] | None = None) -> list[RepoIndex]:
        """At least those that have one of the terms, or go by it; or else all that have a file."""
        missing = {r.id: r for r in self.repos if r.files and r.id not in self._loaded}
        if missing:
            keys = None if terms is None else list(map(hashed, terms))
            for key, value in await self._store.connection.fetch(_SQL["load"], [*missing], keys):
                index = RepoIndex(*missing[key][:3], _decode(value))
                self._loaded[key] = self._kept[key] = index
        return [self._loaded[repo.id] for repo in self.repos if repo.id in self._loaded]


class _Cache:
    def __init__(self) -> None:
        self.kept: LRUCache[UUID, RepoIndex] = LRUCache(
            MAX_CACHED_FILES, lambda index: min(len(index.paths) + 1, MAX_CACHED_FILES)
        )
        # By repository, while its index is being built.
        self.building: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()


async def indexes_of(runtime: Runtime, store: CodeStore, scope: Collection[UUID] | None) -> Indexes:
    """Of these repositories, or else of all. Any that is out of date is built again."""
    rows = await store.connection.fetch(_SQL["repos"], store.org_id, scope, _version())
    if not rows and scope is None:
        raise RefusalError(404, "NOTHING_SCANNED", NOTHING_SCANNED)
    memory: _Cache = runtime.caches.get(_Cache) or runtime.caches.setdefault(_Cache, _Cache())
    repos, loaded, unsaved = list(map(_Repo._make, rows)), {}, []
    for repo in repos:
        index = _kept(memory, repo)
        if not index and not repo.is_current:
            async with memory.building.setdefault(repo.id, asyncio.Lock()):
                if not (index := _kept(memory, repo)):
                    index, row = await _renewed(store, repo)
                    memory.kept[repo.id] = index
                    unsaved.append(row)
        if index:
            loaded[repo.id] = index
        if unsaved and (len(unsaved) == _SAVED_TOGETHER or repo is repos[-1]):
            await _save(runtime, unsaved)
            unsaved = []
    files = sum(len(loaded[r.id].paths) if r.id in loaded else r.files for r in repos)
    return Indexes(repos, files, store, memory.kept, loaded)


def _kept(memory: _Cache, repo: _Repo) -> RepoIndex | None:
    index = memory.kept.get(repo.id)
    return index if index and (index.name, index.generation) == repo[1:3] else None


async def named_ends(store: CodeStore, repo_id: UUID) -> list[End]:
    ends = await ServiceStore(store).ends(repo_id)
    return [*ends.provided, *(end for end in ends.used if end.via == Via.MESSAGE)]


async def _renewed(store: CodeStore, repo: _Repo) -> tuple[RepoIndex, tuple[object, ...]]:
    """The index, and its row. That has no terms and no value if the stored ones still hold."""
    hashes, ends = await store.hashes(repo.id), await named_ends(store, repo.id)
    sources = repo.edits, hashes, [(end.place.path, end.key) for end in ends]
    digest = value_hash(msgspec.msgpack.encode(sources))
    stored: tuple[object, object] = None, None
    # A decision, or a scan of another repository, moves the generation too.
    if digest == repo.digest:
        ((_, value),) = await store.connection.fetch(_SQL["load"], [repo.id], None)
        contents = _decode(value)
    else:
        # Imported here so that a search of stored indexes does not load what builds them.
        from repomesh_operations.search.building import contents_of

        code = await store.repo(repo.id)
        production = (path for path, file in code.files.items() if file.role is Role.PRODUCTION)
        texts = await texts_of(store, code, production)
        contents = await asyncio.to_thread(contents_of, code, ends, texts)
        terms = [each.terms for each in (*contents.texts.values(), contents.defining)]
        stored = np.unique(np.concatenate(terms)).tolist(), msgspec.msgpack.encode(contents)
    row = (repo.id, repo.generation, _version(), digest, len(contents.paths), *stored)
    return RepoIndex(*repo[:3], contents), row


async def _save(runtime: Runtime, rows: Sequence[tuple[object, ...]]) -> None:
    with suppress(TimeoutError):
        async with runtime.pool.acquire(timeout=_SAVING_SECONDS) as connection:
            await connection.executemany(_SQL["save"], [row for row in rows if row[-1]])
            await connection.executemany(_SQL["renew"], [row[:4] for row in rows if not row[-1]])


@cache
def _version() -> bytes:
    """A digest of the code that indexes come from, so no change can go unversioned."""
    names = ("building.py", "index.py", "terms.py")
    return value_hash(b"".join(Path(__file__).with_name(name).read_bytes() for name in names))
