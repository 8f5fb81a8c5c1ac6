"""Compare one state of a repository with what an earlier scan left. Nothing is written."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from repomesh_scanner.scan.changes import Changes, find_changes, is_unchanged
from repomesh_scanner.scan.files import CacheKey, ScanFiles
from repomesh_scanner.scan.workers import Workers

# Gives the cached readings of some blobs.
Readings = Callable[[Collection[str]], Awaitable[dict[CacheKey, bytes]]]


async def examine(files: ScanFiles, readings: Readings, workers: Workers) -> Changes:
    before = files.before
    await asyncio.to_thread(files.identify)
    if is_unchanged(files, before):
        return Changes([], [], None)
    if not files.is_being_read:
        blobs = {*files.blobs.values(), *before.blobs.values(), *before.last_good.values()}
        files.cached = await readings(blobs)
        await asyncio.to_thread(files.start_reading, workers)
    return await asyncio.to_thread(find_changes, files, before)
