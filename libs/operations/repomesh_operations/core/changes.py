"""Change something on a caller's word: under the organisation's lock, and on the record."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from graphcore.events import Event, RepoChanged, ScanRequested
from graphcore.store import Connection, audit, transaction
from graphcore.store.locks import lock_organisation, mark_changed
from repomesh_operations.core.operation import Caller, Runtime


@dataclass
class Change:
    connection: Connection
    caller: Caller
    correlation_id: str
    # Published once the change has committed.
    events: list[Event] = field(default_factory=list)

    async def record(
        self,
        action: str,
        subject: str,
        detail: str = "",
        *,
        reason: str | None = None,
        repos: Sequence[UUID] = (),
    ) -> None:
        """Add to the audit log, in the transaction of the change."""
        entry = audit.Entry(self.caller.name, action, subject, detail, reason, repos)
        await audit.append(self.connection, self.caller.org_id, entry)

    async def touch(self, *repo_ids: UUID) -> None:
        """Make remembered answers stale."""
        await mark_changed(self.connection, self.caller.org_id, repo_ids)


@asynccontextmanager
async def changing(
    runtime: Runtime, caller: Caller, correlation_id: str | None = None
) -> AsyncIterator[Change]:
    async with transaction(runtime.pool) as connection:
        await lock_organisation(connection, caller.org_id)
        change = Change(connection, caller, correlation_id or uuid4().hex)
        yield change
    try:
        await runtime.bus.publish(change.events)
    except ConnectionError:
        # The change stands, so it must not be reported as failed if nothing of it is lost.
        if not all(map(_is_sent_again, change.events)):
            raise


def _is_sent_again(event: Event) -> bool:
    return isinstance(event, RepoChanged) or (isinstance(event, ScanRequested) and event.if_owed)
