"""Remember answers until the organisation's graph changes, whichever process changes it."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar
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
    answers: OrderedDict[Hashable, tuple[int, Any]]
    answers = runtime.caches.setdefault(remembered, OrderedDict())
    # Read first, so that an answer is never older than the generation it is filed under.
    generation = await runtime.pool.fetchval(_SQL["generation"], org_id)
    entry = answers.get((org_id, key))
    if entry is None or entry[0] != generation:
        async with snapshot(runtime.pool) as connection:
            entry = generation, await compute(connection)
    answers[org_id, key] = entry
    answers.move_to_end((org_id, key))
    if len(answers) > MAX_ANSWERS:
        answers.popitem(last=False)
    answer: T = entry[1]
    return answer
