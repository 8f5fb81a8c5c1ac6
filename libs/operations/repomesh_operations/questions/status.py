"""How current the graph is."""

from datetime import datetime
from uuid import UUID

from graphcore.model import Model, RepoState
from graphcore.store import Connection, Pool, snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in

_SQL = load_queries(__file__)


class StatusRequest(Model):
    pass


class RepoStatus(Model):
    id: UUID
    name: str
    url: str
    team: str
    state: RepoState
    commit: str | None
    scanned_at: datetime | None
    # Why its newest scan failed.
    failure: str | None
    unreadable_files: int
    # How many repositories depend on it through an active edge.
    dependents: int


class GraphStatus(Model):
    repos: list[RepoStatus]
    # Edges by status.
    edges: dict[str, int]
    dead_letters: int
    gaps: list[Gap]


async def dead_letter_count(store: Pool | Connection, org_id: UUID) -> int:
    count: int = await store.fetchval(_SQL["dead_letters"], org_id)
    return count


@operation("GET", "/status")
async def status(caller: Caller, request: StatusRequest, runtime: Runtime) -> GraphStatus:
    """Each repository's last scan, and what the graph cannot see."""
    async with snapshot(runtime.pool) as connection:
        return GraphStatus(
            repos=[
                RepoStatus(**row) for row in await connection.fetch(_SQL["repos"], caller.org_id)
            ],
            edges={row[0]: row[1] for row in await connection.fetch(_SQL["edges"], caller.org_id)},
            dead_letters=await dead_letter_count(connection, caller.org_id),
            gaps=await gaps_in(connection, caller.org_id, with_skipped=True),
        )
