"""Remember answers until the organisation's graph changes, whichever process changes it."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar, cast
from uuid import UUID

from cachetools import LRUCache

from graphcore.model import Model
from graphcore.store import Connection
from graphcore.store.repos import organisation_generation
from repomesh_operations.core.operation import Runtime

# In all the lists of one organisation's answers. An entry takes about a kilobyte.
MAX_ENTRIES = 100_000

T = TypeVar("T")


class Memory:
    """Answers that are no older than one generation."""

    def __init__(self, generation: int) -> None:
        self.generation = generation
        self._answers = LRUCache[Hashable, Any](MAX_ENTRIES, _entries)

    async def recall(self, key: Hashable, compute: Callable[[], Awaitable[T]], least: int = 0) -> T:
        """For an answer that is the same for all of the organisation, and that nobody changes.

        One with fewer than `least` entries is quick to work out again, and is not kept.
        """
        if key in self._answers:
            return cast("T", self._answers[key])
        answer = await compute()
        if least <= _entries(answer) <= MAX_ENTRIES:
            self._answers[key] = answer
        return answer


async def current_memory(
    runtime: Runtime, org_id: UUID, snapshot: Connection | None = None
) -> Memory:
    """That of the state which a snapshot sees. Without one, get it before reading anything."""
    generation = await organisation_generation(snapshot or runtime.pool, org_id)
    newest: Memory | None = runtime.caches.get((Memory, org_id))
    if newest is None or newest.generation < generation:
        newest = runtime.caches[Memory, org_id] = Memory(generation)
    return newest if newest.generation == generation else Memory(generation)


def _entries(answer: object) -> int:
    parts = vars(answer).values() if isinstance(answer, Model) else [answer]
    return 1 + sum(len(part) for part in parts if isinstance(part, list | dict))
