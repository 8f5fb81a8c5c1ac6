"""A trial scan of a diff, for a caller that has no scanner of its own."""

import asyncio
from contextlib import closing
from functools import partial

from graphcore.events import DiffReceived
from graphcore.hosts import Hosts
from graphcore.hosts.model import HostError
from graphcore.store import Pool
from graphcore.trials import Diff, ScannedDiff
from repomesh_scanner import cache
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import SourceError, contents_of
from repomesh_scanner.sources.choice import open_source
from repomesh_scanner.trial.patched import PatchedSource
from repomesh_scanner.trial.scan import Stored, scan_trial


async def scan_diff(
    pool: Pool, hosts: Hosts, workers: Workers, job: DiffReceived, diff: Diff
) -> ScannedDiff | str:
    """Or else why it cannot be scanned."""
    kept = await cache.load_base(pool, job.org_id, job.repo_id)
    if kept is None:
        return "it was removed"
    await cache.load_memo(pool, kept)
    repo = kept.repo
    stored = Stored(repo.generation, kept.state, partial(cache.load_readings, pool, job.org_id))
    try:
        base = await open_source(pool, hosts, repo, diff.base, {}, is_server=True, keep=False)
        if base is None:
            return "its folder is on another machine. Run `repomesh check` there"
        with closing(base):
            # A hosted source waits for this loop, and so is read from another thread.
            head = await asyncio.to_thread(PatchedSource, base, diff.text)
            scan = await scan_trial(repo.id, repo.url, base, head, stored, workers)
            files = await asyncio.to_thread(contents_of, head, diff.wanted)
    except (SourceError, HostError) as error:
        return str(error)
    return ScannedDiff(scan.trial, scan.unreadable, scan.doubtful, files)
