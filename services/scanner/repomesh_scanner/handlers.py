"""The scanner's handler: from `scan.requested` to a scan's events."""

import asyncio
import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from graphcore.bus import Bus, Subscription, each
from graphcore.events import DependencyDetected, Event, ScanCompleted, ScanFailed, ScanRequested
from graphcore.identity.hashes import value_hash
from graphcore.model import RepoState
from graphcore.store import Pool
from repomesh_scanner import cache
from repomesh_scanner.scan.changes import Changes, find_changes, is_unchanged
from repomesh_scanner.scan.files import ScanFiles
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Source, SourceError
from repomesh_scanner.sources.folder import FolderSource
from repomesh_scanner.sources.local import open_local


@dataclass(frozen=True)
class Scanner:
    pool: Pool
    bus: Bus
    workers: Workers

    def subscriptions(self) -> list[Subscription[Any]]:
        return [Subscription(ScanRequested, each(self.on_requested), concurrency=3)]

    async def on_requested(self, request: ScanRequested) -> None:
        base = await cache.load_base(self.pool, request.org_id, request.repo_id)
        if base is None or base.repo.state is not RepoState.ACTIVE:
            return
        scan = {**request.model_dump(include=set(Event.model_fields)), "scanId": uuid4()}
        generation = base.repo.generation
        try:
            with closing(self._open(base, request.rev)) as source:
                files, changes = await self.examine(base, source)
        except SourceError as error:
            await self.bus.publish(
                [ScanFailed(**scan, base_generation=generation, reason=str(error))]
            )
            return
        if isinstance(source, FolderSource) and source.stat_cache != base.stat_cache:
            await cache.save_stat_cache(self.pool, base.repo.id, source.stat_cache)

        hashes = {file.value: value_hash(file.value) for file in changes.files if file.value}
        await cache.save_values(self.pool, base.repo.id, {h: value for value, h in hashes.items()})
        if changes.state:
            await cache.save_state(self.pool, base.repo.id, scan["scanId"], changes.state)
        detected = [
            DependencyDetected(
                **scan,
                path=file.path,
                facts=file.facts,
                value_hash=hashes[file.value].hex() if file.value else None,
                problem=file.problem,
                stale=file.stale,
            )
            for file in changes.files
        ]
        completed = ScanCompleted(
            **scan,
            base_generation=generation,
            file_count=len(detected),
            removed_paths=changes.removed,
            rev=request.rev,
            commit=files.listing.commit,
            files_read=len({blob for blob, _ in files.fresh}),
        )
        await self.bus.publish([*detected, completed])

    async def examine(self, base: cache.Base, source: Source) -> tuple[ScanFiles, Changes]:
        """Compare a source with a base. Only the cache of readings is written."""
        before, org_id = base.state, base.repo.org_id
        files = await asyncio.to_thread(ScanFiles, source, base.repo.url, before)
        if is_unchanged(files, before):
            return files, Changes([], [], None)
        blobs = {*files.blobs.values(), *before.blobs.values(), *before.last_good.values()}
        files.cached = await cache.load_readings(self.pool, org_id, blobs)
        await asyncio.to_thread(files.read_all, self.workers)
        changes = await asyncio.to_thread(find_changes, files, before)
        await cache.save_readings(self.pool, org_id, files.fresh)
        return files, changes

    def _open(self, base: cache.Base, rev: str | None) -> Source:
        if base.repo.local_path is None:
            raise SourceError("it has no folder on this machine")
        return open_local(Path(os.fsdecode(base.repo.local_path)), rev, base.stat_cache)
