"""Remember answers until the organisation's graph changes, whichever process changes it."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar, cast
from uuid import UUID

from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Runtime

MAX_ANSWERS = 4096

T = TypeVar("T")
Answers = dict[Hashable, Any]

_SQL = load_queries(__file__)


async def remembered(
    runtime: Runtime, org_id: UUID, key: Hashable, compute: Callable[[Connection], Awaitable[T]]
) -> T:
    """For an answer that is the same for all of the organisation, and that nobody changes."""
    # Read first, so that an answer is never older than the generation it is filed under.
    generation = await runtime.pool.fetchval(_SQL["generation"], org_id)

    async def computed() -> T:
        async with snapshot(runtime.pool) as connection:
            return await compute(connection)

    return await recalled(_answers_at(runtime, org_id, generation), key, computed)


async def answers_in(runtime: Runtime, connection: Connection, org_id: UUID) -> Answers:
    """Those of the very state that a snapshot's connection sees."""
    return _answers_at(runtime, org_id, await connection.fetchval(_SQL["generation"], org_id))


async def recalled(answers: Answers, key: Hashable, compute: Callable[[], Awaitable[T]]) -> T:
    if key not in answers:
        computed = await compute()
        if len(answers) >= MAX_ANSWERS:
            del answers[next(iter(answers))]
        answers[key] = computed
    answer: T = answers[key]
    return answer


def _answers_at(runtime: Runtime, org_id: UUID, generation: int) -> Answers:
    filed_under, answers = runtime.caches.get((remembered, org_id), (-1, {}))
    if filed_under == generation:
        return cast("Answers", answers)
    fresh: Answers = {}
    if filed_under < generation:
        runtime.caches[remembered, org_id] = generation, fresh
    return fresh
