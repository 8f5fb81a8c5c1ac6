"""List repositories."""

from datetime import datetime
from uuid import UUID

from graphcore.model import Model, RepoState
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.names import find_repo

_SQL = load_queries(__file__)


class Repository(Model):
    id: UUID
    name: str
    url: str
    description: str
    # Names that it publishes, beyond those of its manifests.
    package_names: list[str]
    team_id: UUID
    team: str
    state: RepoState
    commit: str | None
    scanned_at: datetime | None
    # Why its newest scan failed.
    failure: str | None
    # Whether a scan was asked for and has not finished.
    scan_pending: bool


async def show_repo(store: Pool | Connection, org_id: UUID, repo_id: UUID) -> Repository:
    (row,) = await store.fetch(_SQL["list"], org_id, repo_id, None, None, 0, 1)
    return Repository(**row)


class RepositoriesRequest(PageRequest):
    # Part of a name, URL or description.
    search: str | None = None
    team: str | None = None


class Repositories(Model):
    data: list[Repository]
    next: int | None


@operation("GET", "/repositories")
async def list_repos(
    caller: Caller, request: RepositoriesRequest, runtime: Runtime
) -> Repositories:
    """The organisation's repositories, by name."""
    filters = None, request.search, request.team
    rows = await runtime.pool.fetch(_SQL["list"], caller.org_id, *filters, *request.window)
    page, following = request.cut(rows)
    return Repositories(data=[Repository(**row) for row in page], next=following)


class RepoRequest(Model):
    # A repository's id, name or URL.
    id: str


@operation("GET", "/repositories/{id}")
async def get_repository(caller: Caller, request: RepoRequest, runtime: Runtime) -> Repository:
    """One repository, with the status of its scan."""
    repo = await find_repo(runtime.pool, caller.org_id, request.id)
    return await show_repo(runtime.pool, caller.org_id, repo.id)
