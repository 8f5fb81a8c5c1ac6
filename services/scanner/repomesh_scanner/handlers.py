"""The scanner's handler: from `scan.requested` to a scan's events."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, closing, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from graphcore.bus import Bus, Subscription, each, newest
from graphcore.events import (
    DiffReceived,
    HistoryRequested,
    ScanCompleted,
    ScanFailed,
    ScanRequested,
)
from graphcore.hosts import Hosts
from graphcore.hosts.model import HostError
from graphcore.model import RepoState
from graphcore.store import Pool, owed
from graphcore.store.jobs import do_job
from graphcore.trials import Diff, ScannedDiff
from repomesh_scanner import cache
from repomesh_scanner.crashes import CrashGuard, KeepsCrashingError
from repomesh_scanner.publishing import Publisher
from repomesh_scanner.scan.cached import CachedReadings, in_thread
from repomesh_scanner.scan.head_start import Begun
from repomesh_scanner.scan.state import reader_version
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Listing, Source, SourceError
from repomesh_scanner.sources.choice import open_source
from repomesh_scanner.sources.folder import FolderSource

if TYPE_CHECKING:
    from repomesh_scanner.scan.changes import Changes
    from repomesh_scanner.scan.files import ScanFiles

_STORING_SECONDS = 0.15
# A command's last scan leaves so many readings to be stored on the core that the resolver spares.
_READINGS_HELD = 1500


@dataclass(frozen=True)
class Scanner:
    pool: Pool
    bus: Bus
    workers: Workers
    hosts: Hosts = field(default_factory=Hosts)
    # A server shares its store with other machines, whose folders it cannot judge.
    is_server: bool = False
    concurrency: int = 3
    # From a `HeadStart`.
    begun: dict[bytes, Begun] = field(default_factory=dict)

    @cached_property
    def _guard(self) -> CrashGuard:
        return CrashGuard(self.pool, self.concurrency)

    def subscriptions(self) -> list[Subscription[Any]]:
        return [
            Subscription(ScanRequested, self.on_requests, 1000, self.concurrency),
            Subscription(DiffReceived, each(self.on_diff), concurrency=2),
            Subscription(HistoryRequested, newest(self.on_history), 1000, concurrency=2),
        ]

    async def on_diff(self, job: DiffReceived) -> None:
        # Imported here so that a scan does not load what only a trial needs.
        from repomesh_scanner.trial.diffs import scan_diff

        async def work(diff: Diff) -> list[ScannedDiff | str]:
            return [await scan_diff(self.pool, self.hosts, self.workers, job, diff)]

        await do_job(self.pool, job, Diff, work)

    async def on_history(self, request: HistoryRequested) -> None:
        # Imported here so that a scan does not load it.
        from repomesh_scanner.history.handler import read_history

        await read_history(self.pool, self.bus, self.hosts, request)

    async def on_requests(self, requests: Sequence[ScanRequested]) -> None:
        """All that waited for one repository. One scan answers them, for the newest's revision."""
        if_owed = all(request.if_owed for request in requests)
        await self.on_requested(requests[-1].model_copy(update={"if_owed": if_owed}))

    async def on_requested(self, request: ScanRequested) -> None:
        # Read before the repository is, so that a push during the scan stays owed.
        ticket = await owed.ticket_of(self.pool, request.repo_id)
        if request.if_owed and ticket is None:
            return
        base = await cache.load_base(self.pool, request.org_id, request.repo_id)
        if base is None:
            return
        repo = base.repo
        publisher = Publisher(self.pool, self.bus, request)
        try:
            if repo.state is RepoState.ACTIVE and not repo.imported_from:
                # A command's own request dies with it, and is not delivered again.
                comes_again = self.is_server or ticket
                async with self._guard.watching(repo.id) if comes_again else nullcontext():
                    await self._scan(base, request, publisher)
        except (SourceError, HostError) as error:
            failed = ScanFailed(
                **publisher.scan, base_generation=repo.generation, reason=str(error)
            )
            await self.bus.publish([failed])
            may_pass = not request.rev and not isinstance(error, KeepsCrashingError)
            if may_pass and await self.hosts.locate(self.pool, repo.org_id, repo.url):
                wait = error.wait if isinstance(error, HostError) else None
                await owed.try_again(self.pool, repo.id, request.correlation_id, wait)
                return
        if ticket and not request.rev:
            await owed.settle(self.pool, repo.id, ticket)

    async def _scan(self, base: cache.Base, request: ScanRequested, publisher: Publisher) -> None:
        begun = self.begun.pop(base.repo.local_path or b"", None)
        if begun and (base.state.version or begun.files.url != base.repo.url):
            begun = None
        source = (begun and begun.files.source) or await open_source(
            self.pool, self.hosts, base.repo, request.rev, base.stat_cache, is_server=self.is_server
        )
        if source is None:
            return
        with closing(source):
            listing = begun.files.listing if begun else await _listing(source)
            async with _listing_commit(source) as is_dirty:
                files = begun.files if begun else await self._files(source, listing, base)
                changes = files and await self._examine(files, begun, publisher)
                if files and changes:
                    await publisher.send_rest(files, changes)
                dirty = await is_dirty((files or base.state).blobs)
        completed = ScanCompleted(
            **publisher.scan,
            base_generation=base.repo.generation,
            is_whole=not base.state.version,
            dirty=dirty,
            rev=request.rev,
            commit=listing.commit,
            file_count=len(changes.files) if changes else 0,
            removed_paths=changes.removed if changes else [],
            files_read=len(files.blobs_read) if files else 0,
        )
        await self.bus.publish([completed])
        # Nothing waits for these, so they are stored while the resolver works.
        if files and changes:
            await cache.save_readings(self.pool, base.repo.org_id, files.new_readings)
            await publisher.save_memo(changes)
            if not (begun and begun.is_last):
                await asyncio.to_thread(changes.forget)
        if isinstance(source, FolderSource) and (stat_cache := source.newer_stat_cache()):
            await cache.save_stat_cache(self.pool, base.repo.id, stat_cache)

    async def _files(
        self, source: Source, listing: Listing, base: cache.Base
    ) -> "ScanFiles | None":
        """None if nothing changed. The readers, which are slow to load, are then not loaded."""
        if await asyncio.to_thread(base.state.surely_holds, source, listing, base.repo.url):
            return None
        if not base.state.has_rules_of(base.repo.url) or base.state.may_have_new_code(listing):
            # A worker takes as long to start as the readers take to load.
            self.workers.start_one()
        await cache.load_memo(self.pool, base)
        from repomesh_scanner.scan.files import ScanFiles

        cached = CachedReadings(partial(cache.load_readings, self.pool, base.repo.org_id))

        def begin() -> ScanFiles:
            """The workers start on what is new before linking is so much as loaded."""
            files = ScanFiles(source, base.repo.url, base.state, cached, listing)
            files.identify()
            files.start_reading(self.workers)
            return files

        return await in_thread(begin)

    async def _examine(
        self, files: "ScanFiles", begun: Begun | None, publisher: Publisher
    ) -> "Changes":
        """What a long scan finds is stored and sent as it comes."""
        from repomesh_scanner.scan.examine import examined

        if begun:
            examining = asyncio.wrap_future(begun.changes)
        else:
            examining = asyncio.ensure_future(asyncio.to_thread(examined, files, self.workers))
        held = _READINGS_HELD if begun and begun.is_last else 0
        try:
            while not (await asyncio.wait([examining], timeout=_STORING_SECONDS))[0]:
                await publisher.send_so_far(files, held)
            return examining.result()
        finally:
            examining.cancel()


async def _listing(source: Source) -> Listing:
    """The first one's wait for git is used to hash the scanner's code."""
    listing = asyncio.get_running_loop().run_in_executor(None, source.listing)
    reader_version()
    return await listing


@asynccontextmanager
async def _listing_commit(
    source: Source,
) -> AsyncIterator[Callable[[Iterable[str]], Awaitable[bool]]]:
    """Git lists a folder's commit during its scan. Yields whether the two differ in some files."""
    folder = source if isinstance(source, FolderSource) else None
    listed = folder and asyncio.ensure_future(asyncio.to_thread(folder.committed))

    async def is_dirty(looked_at: Iterable[str]) -> bool:
        if not folder or not listed:
            return False
        committed = await listed
        return committed is None or folder.differs_from(committed, looked_at, _is_read)

    try:
        yield is_dirty
    finally:
        if listed:
            listed.cancel()


def _is_read(path: str) -> bool:
    from repomesh_scanner.readers.catalog import readers_for

    return bool(readers_for(path))
