"""Change a repository's registration."""

from graphcore.events import RepoChanged
from graphcore.model import Model, RepoState
from graphcore.store import transaction
from graphcore.store.locks import lock_organisation
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation
from repomesh_operations.graph.names import find_repo

_SQL = load_queries(__file__)


class RemoveRequest(Model):
    id: str


class Removed(Model):
    name: str


@operation("DELETE", "/repositories/{id}", Permission.ADMIN)
async def remove_repo(caller: Caller, request: RemoveRequest, runtime: Runtime) -> Removed:
    """Forget a repository's facts. Edges to it become suggestions; decisions about it stay."""
    async with transaction(runtime.pool) as connection:
        await lock_organisation(connection, caller.org_id)
        repo = await find_repo(connection, caller.org_id, request.id)
        await connection.execute(_SQL["set_state"], repo.id, RepoState.REMOVED)
    await runtime.bus.publish([RepoChanged(org_id=caller.org_id, repo_id=repo.id)])
    return Removed(name=repo.name)
