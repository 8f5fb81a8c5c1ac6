"""One hop of active edges."""

from uuid import UUID

from graphcore.model import Model, Repo
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Kind, Source
from repomesh_operations.core.memory import current_memory
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.shown import RepoRequest

# How many neighbours take some milliseconds to list.
_WORTH_KEEPING = 300

_SQL = load_queries(__file__)


class Neighbour(Model):
    """All active edges between two repositories, in one direction."""

    id: UUID
    name: str
    url: str
    # The highest of them.
    confidence: float
    kinds: list[Kind]
    sources: list[Source]
    # Whether one team holds both, or both teams agreed an edge. Source text may cross only then.
    agreed: bool


class Neighbours(Model):
    repo: str
    # What it depends on, and what depends on it. The most confident come first.
    upstream: list[Neighbour]
    downstream: list[Neighbour]
    gaps: list[Gap]


@operation("GET", "/repositories/{id}/neighbours")
async def neighbours(caller: Caller, request: RepoRequest, runtime: Runtime) -> Neighbours:
    """The repositories one active edge away. Proposed and dismissed edges stay out."""
    memory = await current_memory(runtime, caller.org_id)

    async def compute() -> Neighbours:
        async with runtime.pool.acquire() as connection:
            repo = await find_repo(connection, caller.org_id, request.id)
            upstream, downstream = await neighbours_of(connection, repo)
            return Neighbours(
                repo=repo.name,
                upstream=upstream,
                downstream=downstream,
                gaps=await gaps_in(connection, caller.org_id, about=[repo.id], memory=memory),
            )

    return await memory.recall((Neighbours, request.id), compute, least=_WORTH_KEEPING)


async def neighbours_of(store: Connection, repo: Repo) -> tuple[list[Neighbour], list[Neighbour]]:
    """Upstream, and downstream."""
    rows = await store.fetch(_SQL["neighbours"], repo.id, repo.team_id)
    return (
        [Neighbour(**row) for row in rows if row["is_upstream"]],
        [Neighbour(**row) for row in rows if not row["is_upstream"]],
    )
