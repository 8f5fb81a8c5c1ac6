"""Act on what a verified webhook says."""

from contextlib import suppress

from graphcore.hosts.model import HostError, Notice, unless
from graphcore.logs import get_logger
from graphcore.store.owed import owe_scans
from graphcore.store.queries import load_queries
from graphcore.store.repos import organisation_id
from repomesh_operations.core.changes import changing
from repomesh_operations.core.operation import Caller, Runtime
from repomesh_operations.hosting.registry import HostedRegistry

_SQL = load_queries(__file__)


async def take_notice(runtime: Runtime, host: str, notice: Notice, correlation_id: str) -> bool:
    """Returns whether it concerned a repository that is, or should be, registered."""
    pool, config = runtime.pool, runtime.hosts.settings.hosts[host]
    url = config.url_of(notice.path)
    org_id = await organisation_id(pool, config.organisation)
    if org_id is None or not config.path_of(url):
        return False
    caller = Caller(org_id, f"webhook of {host}", is_admin=True)
    arguments = org_id, config.address, notice.repo_id, url
    rows = await pool.fetch(_SQL["concerned"], *arguments)
    may_add = await pool.fetchval(_SQL["is_onboarded"], org_id, url)
    if not rows and not may_add:
        return False
    if notice.kind == "deleted":
        async with changing(runtime, caller, correlation_id) as change:
            await HostedRegistry(change, config).delete(notice.repo_id)
        return True

    # Gitea sends nothing for a rename, so a push may be the first word of one.
    is_as_known = [(row["host_id"], row["url"]) for row in rows] == [(notice.repo_id, url)]
    if notice.kind == "changed" or not is_as_known:
        ids = {notice.repo_id, *(row["host_id"] for row in rows if row["host_id"] is not None)}
        try:
            await refresh(runtime, caller, host, ids, correlation_id, may_add=may_add)
        except HostError:
            if notice.kind == "changed" or not rows:
                raise
            get_logger().warning("scanning a repository without asking its host about it", url=url)
        rows = await pool.fetch(_SQL["concerned"], *arguments)
    active = [row["id"] for row in rows if row["state"] == "active"]
    requests = await owe_scans(pool, org_id, active, correlation_id)
    # A scan that is owed is asked for again, so a broker that is away loses nothing.
    with suppress(ConnectionError):
        await runtime.bus.publish(requests)
    return True


async def refresh(
    runtime: Runtime,
    caller: Caller,
    host: str,
    paths_or_ids: set[int] | set[str],
    correlation_id: str,
    *,
    may_add: bool,
) -> None:
    """Ask the host how these repositories stand now, since webhooks come in any order."""
    client = runtime.hosts.client(host)
    found = [repo for each in paths_or_ids if (repo := await unless(404, client.repo(each)))]
    async with changing(runtime, caller, correlation_id) as change:
        await HostedRegistry(change, client.config).update(found, {}, may_add=may_add)
