"""Stop scanning a repository that keeps killing the scanner, as by using up its memory.

A process that dies acknowledges nothing, so its requests come again. Each start is therefore
counted in the store, and the count is dropped by any end that the process lives to see.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from uuid import UUID

from graphcore.store import Pool
from graphcore.store.queries import load_queries
from repomesh_scanner.sources import SourceError

# After this many deaths a repository is scanned alone, so that no other takes its blame.
DEATHS_BEFORE_ALONE = 2
MAX_DEATHS = 5

_SQL = load_queries(__file__)


class KeepsCrashingError(SourceError):
    """Trying again by itself would only kill another process."""


class CrashGuard:
    def __init__(self, pool: Pool, concurrency: int) -> None:
        self._pool = pool
        self._concurrency = concurrency
        self._turns = asyncio.Semaphore(concurrency)
        self._queue = asyncio.Lock()

    @asynccontextmanager
    async def watching(self, repo_id: UUID) -> AsyncIterator[None]:
        deaths = await self._pool.fetchval(_SQL["deaths"], repo_id) or 0
        if deaths >= MAX_DEATHS:
            # The next push or request, which may bring the cure, gets one try.
            await self._pool.execute(_SQL["set_deaths"], repo_id, MAX_DEATHS - 1)
            raise KeepsCrashingError(
                "the scanner dies each time that it scans it. Give the scanner more memory, or "
                "list the largest files under `skip` in its repomesh.toml"
            )
        async with AsyncExitStack() as turns:
            async with self._queue:
                for _ in range(self._concurrency if deaths >= DEATHS_BEFORE_ALONE else 1):
                    await turns.enter_async_context(self._turns)
            await self._pool.execute(_SQL["set_deaths"], repo_id, deaths + 1)
            turns.push_async_callback(self._pool.execute, _SQL["survived"], repo_id)
            yield
