"""Choose where to read a repository from."""

import os
from pathlib import Path

from graphcore.hosts import Hosts, Place, not_configured
from graphcore.model import Repo
from graphcore.store import Pool, is_outage
from repomesh_scanner.sources import Source, SourceError
from repomesh_scanner.sources.folder import StatCache
from repomesh_scanner.sources.local import open_local


async def open_source(
    pool: Pool,
    hosts: Hosts,
    repo: Repo,
    rev: str | None,
    known: StatCache,
    *,
    is_server: bool,
    keep: bool = True,
) -> Source | None:
    """Its folder if that is here, or else its host. None if it is another machine's to read.

    Without `keep`, the stored text of a hosted repository stays that of its last scan.
    """
    folder = Path(os.fsdecode(repo.local_path)) if repo.local_path else None
    if folder and os.access(folder, os.F_OK):
        return open_local(folder, rev, known)
    place = await hosts.locate(pool, repo.org_id, repo.url)
    if place is None:
        if folder is None:
            raise SourceError(not_configured(repo.url))
        return None if is_server else open_local(folder, rev, known)
    try:
        return await _open_hosted(pool, hosts, repo, place, rev, keep)
    except OSError as error:
        if is_outage(error):
            raise
        raise SourceError(f"the scanner cannot store what it downloads: {error}") from error


async def _open_hosted(
    pool: Pool, hosts: Hosts, repo: Repo, place: Place, rev: str | None, keep: bool
) -> Source:
    # Imported here so that a scan of folders does not load httpx.
    from repomesh_scanner.sources.hosted.api import ApiSource
    from repomesh_scanner.sources.hosted.mirror import Mirror
    from repomesh_scanner.sources.hosted.plain import PlainGitSource

    source: ApiSource | PlainGitSource
    if place.config.kind == "git":
        source = PlainGitSource(pool, repo.id, Mirror(hosts.home, repo, place))
    else:
        source = ApiSource(pool, repo.id, hosts.client(place.host), place.path)
    try:
        await source.load(rev, keep)
    except BaseException:
        source.close()
        raise
    return source
