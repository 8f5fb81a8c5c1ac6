"""Remember answers until the organisation's graph changes, whichever process changes it."""

from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar
from uuid import UUID

from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Runtime

MAX_ANSWERS = 4096

T = TypeVar("T")

_SQL = load_queries(__file__)


async def remembered(
    runtime: Runtime, org_id: UUID, key: Hashable, compute: Callable[[Connection], Awaitable[T]]
) -> T:
    """For an answer that is the same for all of the organisation, and that nobody changes."""
    # Read first, so that an answer is never older than the generation it is filed under.
    generation = await runtime.pool.fetchval(_SQL["generation"], org_id)
    filed_under, answers = runtime.caches.get((remembered, org_id), (-1, {}))
    if filed_under < generation:
        answers = {}
        runtime.caches[remembered, org_id] = generation, answers
    if key not in answers:
        async with snapshot(runtime.pool) as connection:
            computed = await compute(connection)
        if len(answers) >= MAX_ANSWERS:
            del answers[next(iter(answers))]
        answers[key] = computed
    answer: T = answers[key]
    return answer
