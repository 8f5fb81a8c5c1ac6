"""Join newly read commits to a repository's stored history."""

from msgspec.structs import replace

from graphcore.events import HistoryDetected
from graphcore.history.timeline import Timeline
from graphcore.store import Pool, histories
from graphcore.store.repos import get_repo


async def apply_history(pool: Pool, event: HistoryDetected) -> None:
    """It takes neither of the graph's locks, and moves no generation."""
    repo = await get_repo(pool, event.org_id, event.repo_id)
    if repo is None:
        return
    if event.failure is not None:
        await histories.record_failure(pool, repo.id, event.base, event.failure)
        return
    stored = (await histories.load(pool, repo.id)).history
    known = {commit.sha: commit for commit in (*stored.commits, *event.found.commits)}
    if all(sha in known for sha in event.window):
        history = replace(event.found, commits=tuple(known[sha] for sha in event.window))
        await histories.save(pool, repo.id, event.base, event.commit, Timeline(repo.url, history))
