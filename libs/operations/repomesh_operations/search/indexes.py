"""Build each repository's index when it is first needed, and keep it while its generation lasts."""

import asyncio
import copy
from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from cachetools import LRUCache

from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role, Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.texts import texts_of
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.names import NOTHING_SCANNED
from repomesh_operations.search.index import RepoIndex
from repomesh_operations.services.ends import ServiceStore

# The files of all indexes in memory. Past this, the index unused for longest goes.
MAX_CACHED_FILES = 200_000

_SQL = load_queries(__file__)


class _Indexes:
    def __init__(self) -> None:
        self.kept: LRUCache[UUID, RepoIndex] = LRUCache(
            MAX_CACHED_FILES, lambda index: min(len(index.paths) + 1, MAX_CACHED_FILES)
        )
        self.building: dict[UUID, asyncio.Lock] = defaultdict(asyncio.Lock)


async def indexes_of(
    runtime: Runtime, store: CodeStore, scope: Collection[UUID] | None
) -> list[RepoIndex]:
    """Of these repositories, or else of all, by name."""
    rows = await store.connection.fetch(_SQL["repos"], store.org_id, scope)
    if not rows and scope is None:
        raise RefusalError(404, "NOTHING_SCANNED", NOTHING_SCANNED)
    indexes: _Indexes = runtime.caches.get(_Indexes) or runtime.caches.setdefault(
        _Indexes, _Indexes()
    )
    found = []
    for repo_id, name, generation in rows:
        async with indexes.building[repo_id]:
            index = indexes.kept.get(repo_id)
            if not index or (index.code.name, index.code.generation) != (name, generation):
                index = indexes.kept[repo_id] = await _built(store, repo_id, index)
        found.append(index)
    return found


async def _built(store: CodeStore, repo_id: UUID, earlier: RepoIndex | None) -> RepoIndex:
    code = await store.repo(repo_id)
    ends = await ServiceStore(store).ends(repo_id)
    named = [*ends.provided, *(end for end in ends.used if end.via == Via.MESSAGE)]
    # A decision, or a scan of another repository, moves the generation too.
    if earlier and (earlier.code.hashes, earlier.all_ends) == (code.hashes, named):
        same = copy.copy(earlier)
        same.code = code
        return same
    production = (path for path, file in code.files.items() if file.role is Role.PRODUCTION)
    return await asyncio.to_thread(RepoIndex, code, named, await texts_of(store, code, production))
