"""Compare one state of a repository with what an earlier scan left. Nothing is written."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from repomesh_scanner.scan.changes import Changes, find_changes, is_unchanged
from repomesh_scanner.scan.files import CacheKey, ScanFiles
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Listing, Source

# Gives the cached readings of some blobs.
Readings = Callable[[Collection[str]], Awaitable[dict[CacheKey, bytes]]]


async def examine(
    source: Source,
    url: str,
    before: ScanState,
    readings: Readings,
    workers: Workers,
    listing: Listing | None = None,
) -> tuple[ScanFiles, Changes]:
    files = await asyncio.to_thread(ScanFiles, source, url, before, listing)
    await asyncio.to_thread(files.identify)
    if is_unchanged(files, before):
        return files, Changes([], [], None)
    blobs = {*files.blobs.values(), *before.blobs.values(), *before.last_good.values()}
    files.cached = await readings(blobs)
    await asyncio.to_thread(files.start_reading, workers)
    return files, await asyncio.to_thread(find_changes, files, before)


async def examine_begun(files: ScanFiles, url: str) -> tuple[ScanFiles, Changes]:
    """The first scan of a repository whose files are already being read."""
    files.url = url
    await asyncio.to_thread(files.identify)
    return files, await asyncio.to_thread(find_changes, files, ScanState())
