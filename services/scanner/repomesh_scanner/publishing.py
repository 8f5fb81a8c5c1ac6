"""Send a scan's files, and store what they refer to."""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from msgspec.structs import asdict

from graphcore.bus import Bus
from graphcore.events import DependencyDetected, Event, ScanRequested
from graphcore.facts import FileChange
from graphcore.store import Pool
from repomesh_scanner import cache

if TYPE_CHECKING:
    from repomesh_scanner.scan.changes import Changes
    from repomesh_scanner.scan.files import ScanFiles


class Publisher:
    def __init__(self, pool: Pool, bus: Bus, request: ScanRequested) -> None:
        self._pool, self._bus = pool, bus
        self._org_id, self._repo_id = request.org_id, request.repo_id
        # The fields that all of the scan's events have.
        self.scan: dict[str, Any] = request.model_dump(include=set(Event.model_fields))
        self.scan["scanId"] = uuid4()
        self._sent: dict[str, FileChange] = {}

    async def send_so_far(self, files: "ScanFiles", readings_held: int) -> None:
        """While another thread goes on with the scan."""
        ready = [files.new_files.popleft() for _ in range(len(files.new_files))]
        self._sent.update((file.path, file) for file in ready)
        await self._send(ready)
        await cache.save_values(self._pool, self._repo_id, files.new_values)
        await cache.save_readings(self._pool, self._org_id, files.new_readings, readings_held)

    async def send_rest(self, files: "ScanFiles", changes: "Changes") -> None:
        """The resolver only stages them, so what they refer to can be stored meanwhile."""
        rest = [file for file in changes.files if self._sent.get(file.path) != file]
        if len(rest) + len(self._sent) != len(changes.files):
            # A file has turned out to have a problem. A scan that never completes is dropped.
            self.scan["scanId"], rest = uuid4(), changes.files
        saves = [cache.save_values(self._pool, self._repo_id, files.new_values)]
        if changes.state:
            states = changes.state, files.before
            saves.append(cache.save_state(self._pool, self._repo_id, self.scan["scanId"], *states))
        await asyncio.gather(*saves, self._send(rest))

    async def _send(self, files: Iterable[FileChange]) -> None:
        if events := [DependencyDetected(**self.scan, **asdict(file)) for file in files]:
            await self._bus.publish(events)

    async def save_memo(self, changes: "Changes") -> None:
        """Unless the state only amends an earlier one."""
        await asyncio.to_thread(changes.finish)
        if changes.state and not changes.state.memo.amendments:
            await cache.save_memo(self._pool, self.scan["scanId"], changes.state.memo.packed)
