"""What the api sets off by itself: the sweep, and events that seem to have been lost."""

from contextlib import AbstractAsyncContextManager
from uuid import UUID

from graphcore.serving.background import Job, repeating
from graphcore.store.owed import request_overdue
from graphcore.store.repos import unannounced_changes
from repomesh_operations.core.operation import Runtime
from repomesh_operations.hosting.sweep import Schedule, sweep_if_due

TICK_SECONDS = 2


def triggering(runtime: Runtime) -> AbstractAsyncContextManager[None]:
    schedule = Schedule()
    _ = runtime.hosts.shared  # Bad settings fail now, and not at the first webhook.
    seen: set[UUID] = set()
    resent: set[UUID] = set()

    async def announce_again() -> None:
        """Once for each edit that is pending at two looks, so a busy resolver is not flooded."""
        pending = {event.repo_id: event for event in await unannounced_changes(runtime.pool)}
        overdue = (pending.keys() & seen) - resent
        await runtime.bus.publish([pending[repo_id] for repo_id in overdue])
        resent.intersection_update(pending)
        resent.update(overdue)
        seen.clear()
        seen.update(pending)

    jobs: dict[str, Job] = {
        "owed scans": lambda: request_overdue(runtime.pool, runtime.bus),
        "registry edits": announce_again,
    }
    if schedule.enabled:
        jobs["sweep"] = lambda: sweep_if_due(runtime, schedule)
    return repeating(TICK_SECONDS, **jobs)
