"""From `history.requested` to `history.detected`."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from graphcore.bus import Bus
from graphcore.events import Event, HistoryDetected, HistoryRequested
from graphcore.history.model import Commit, History
from graphcore.hosts import Hosts, Place
from graphcore.hosts.model import HostError
from graphcore.model import Repo, RepoState
from graphcore.store import Pool, histories, texts
from graphcore.store.repos import get_repo
from repomesh_scanner.history.from_git import MAX_COMMITS, read_git
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.git import Git, is_git


async def read_history(pool: Pool, bus: Bus, hosts: Hosts, request: HistoryRequested) -> None:
    """Up to the commit of the last scan that applied, so history never runs ahead of the graph."""
    repo = await get_repo(pool, request.org_id, request.repo_id)
    if repo is None or repo.state is RepoState.REMOVED or repo.commit is None:
        return
    stored = await histories.load(pool, repo.id)
    common = request.model_dump(include=set(Event.model_fields))
    detected = partial(HistoryDetected, **common, base=stored.commit, commit=repo.commit)
    try:
        history = await _read(pool, hosts, repo, repo.commit, stored.history)
    except (SourceError, HostError) as error:
        await bus.publish([detected(failure=str(error))])
        return
    known = set(stored.history.commits)
    found = replace(history, commits=tuple(c for c in history.commits if c not in known))
    await bus.publish([detected(window=[commit.sha for commit in history.commits], found=found)])


async def _read(pool: Pool, hosts: Hosts, repo: Repo, head: str, earlier: History) -> History:
    known = {commit.sha: commit for commit in earlier.commits if not commit.is_cut}
    place = await hosts.locate(pool, repo.org_id, repo.url)
    history = await asyncio.to_thread(_from_git, hosts, repo, place, head, known)
    if place is None or place.config.kind == "git":
        if history is None:
            raise SourceError("neither its checkout nor its host can be reached from here")
        return history
    # Imported here so that the history of a folder does not load httpx.
    from repomesh_scanner.history.from_host import read_host, with_pulls

    client = hosts.client(place.host)
    if history is None:
        tree = await texts.load_tree(pool, repo.id)
        history = await read_host(client, place.path, head, tree, known)
    return await with_pulls(client, place.path, history, earlier.pulls)


def _from_git(
    hosts: Hosts, repo: Repo, place: Place | None, head: str, known: Mapping[str, Commit]
) -> History | None:
    if repo.local_path and is_git(folder := Path(os.fsdecode(repo.local_path))):
        return read_git(Git(folder), head, known)
    if place and place.config.kind == "git":
        from repomesh_scanner.sources.hosted.mirror import Mirror

        with closing(Mirror(hosts.home, repo, place)) as mirror:
            # The oldest commit that is read needs its parent, to show what it changed.
            mirror.fetch(head, depth=MAX_COMMITS + 1)
            return read_git(mirror.git, head, known)
    return None
