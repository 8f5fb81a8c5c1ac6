"""Ask for scans."""

from graphcore.model import Model
from graphcore.store.owed import owe_scans
from graphcore.store.queries import load_queries
from repomesh_operations.core.changes import changing
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.repos import require_active
from repomesh_operations.registry.shown import RepoRequest

_SQL = load_queries(__file__)


class ScansRequested(Model):
    requested: int
    # It stands on the events and log lines that follow from this request.
    correlation_id: str


@operation("POST", "/repositories/dependencies/scan", Permission.ADMIN, status=202)
async def scan_all(caller: Caller, request: Nothing, runtime: Runtime) -> ScansRequested:
    """Scan every active repository."""
    async with changing(runtime, caller) as change:
        ids = [row[0] for row in await change.connection.fetch(_SQL["active"], caller.org_id)]
        change.events += await owe_scans(
            change.connection, caller.org_id, ids, change.correlation_id
        )
        await change.record("scan.requested", "all repositories")
    return ScansRequested(requested=len(ids), correlation_id=change.correlation_id)


@operation("POST", "/repositories/{id}/scan", Permission.DECIDE, status=202)
async def scan_repo(caller: Caller, request: RepoRequest, runtime: Runtime) -> ScansRequested:
    """Scan one repository. Any token that is not read-only may ask, such as that of its CI."""
    async with changing(runtime, caller) as change:
        repo = await find_repo(change.connection, caller.org_id, request.id)
        require_active(repo)
        change.events += await owe_scans(
            change.connection, caller.org_id, [repo.id], change.correlation_id
        )
    return ScansRequested(requested=1, correlation_id=change.correlation_id)
