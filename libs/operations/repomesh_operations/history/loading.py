"""Load histories, and have a scanner read those that are behind. A scan reads none."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

import tenacity

from graphcore.events import HistoryRequested
from graphcore.history.timeline import Step, Timeline
from graphcore.model import Repo
from graphcore.store import Pool, histories
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.gaps import Gap, GapKind

PATIENCE_SECONDS = 20.0
MAX_HOSTED_NEIGHBOURS = 5
MAX_REPOS_NAMED = 5

_SQL = load_queries(__file__)


async def current_timeline(
    runtime: Runtime, repo: Repo, seconds: float = PATIENCE_SECONDS, *, retry: bool = True
) -> tuple[Timeline, list[Gap]]:
    """What there is once the time is up. With `retry`, a partial history is read again."""
    await _catch_up(runtime, repo.org_id, [repo.id], seconds, retry)
    stored = await histories.load(runtime.pool, repo.id)
    lacks = list(stored.history.caveats)
    if repo.imported_from:
        lacks.append("its facts are imported, and come without commits")
    elif repo.commit is None:
        lacks.append("no commit of it has been scanned")
    elif stored.failure:
        lacks.append(stored.failure)
    elif stored.commit != repo.commit:
        lacks.append("its newest commits are not read yet; ask again")
    gaps = [Gap(kind=GapKind.LIMIT, repo=repo.name, message=f"history: {each}") for each in lacks]
    return Timeline(repo.url, stored.history), gaps


async def timelines_sharing(
    runtime: Runtime, repo: Repo, steps: Iterable[Step]
) -> tuple[dict[str, Timeline], list[Gap]]:
    """By name, the other repositories whose commits share a ticket with these."""
    tickets = {key for step in steps if step.is_telling for key in step.references}
    if not tickets:
        return {}, []
    pool, of = runtime.pool, (repo.org_id, repo.id)
    others = [row[0] for row in await pool.fetch(_SQL["others"], *of, MAX_HOSTED_NEIGHBOURS)]
    await _catch_up(runtime, repo.org_id, others, PATIENCE_SECONDS, retry=False)
    rows = await pool.fetch(_SQL["sharing"], *of, list(tickets))
    found = {name: Timeline(url, histories.decode(value)) for name, url, value in rows}
    if not (unread := [row[0] for row in await pool.fetch(_SQL["unread"], *of)]):
        return found, []
    message = f"history: {len(unread)} other repositories are not read to their last scan"
    return found, [Gap(kind=GapKind.LIMIT, message=message, candidates=unread[:MAX_REPOS_NAMED])]


async def _catch_up(
    runtime: Runtime, org_id: UUID, repo_ids: list[UUID], seconds: float, retry: bool
) -> None:
    due = {row[0]: row[1] for row in await runtime.pool.fetch(_SQL["due"], repo_ids, retry)}
    if due:
        # With no broker or no scanner, the answer is the stored history and a gap.
        with suppress(ConnectionError, TimeoutError):
            await runtime.bus.publish([HistoryRequested(org_id=org_id, repo_id=id) for id in due])
            async with asyncio.timeout(seconds):
                await _read_again(runtime.pool, due)


@tenacity.retry(
    retry=tenacity.retry_if_result(lambda is_done: not is_done),
    wait=tenacity.wait_exponential(0.01, max=0.5, exp_base=1.3),
)
async def _read_again(pool: Pool, earlier: dict[UUID, object]) -> bool:
    rows = await pool.fetch(_SQL["read_at"], list(earlier))
    return sum(read_at != earlier[repo_id] for repo_id, read_at in rows) == len(earlier)
