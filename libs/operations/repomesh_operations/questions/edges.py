"""All edges, and those of one repository."""

from pydantic import Field

from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.vocabulary import Kind, Status
from repomesh_operations.core.fields import MAX_PAGE
from repomesh_operations.core.memory import current_memory
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.edges import ShownEdge, all_edges, edges_of
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.services.ends import checked_environment


class EdgesRequest(Model):
    status: Status | None = None
    kind: Kind | None = None
    # Leave out the service links that hold only in other environments.
    env: str | None = None
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=500, ge=1, le=MAX_PAGE)


class Edges(Model):
    data: list[ShownEdge]
    # The offset of the next page, if there is one.
    next: int | None
    gaps: list[Gap]


@operation("GET", "/edges")
async def edges(caller: Caller, request: EdgesRequest, runtime: Runtime) -> Edges:
    """The edges between repositories, with their evidence."""
    async with snapshot(runtime.pool) as connection:
        rows = await all_edges(
            connection,
            caller.org_id,
            status=request.status,
            kind=request.kind,
            environment=await checked_environment(connection, caller.org_id, request.env),
            offset=request.offset,
            limit=request.limit + 1,
            memory=await current_memory(runtime, caller.org_id, connection),
        )
        return Edges(
            data=rows[: request.limit],
            next=request.offset + request.limit if len(rows) > request.limit else None,
            gaps=await gaps_in(connection, caller.org_id),
        )


class DepsRequest(Model):
    repo: str


class Deps(Model):
    repo: str
    depends_on: list[ShownEdge]
    depended_on_by: list[ShownEdge]
    gaps: list[Gap]


@operation("GET", "/deps")
async def deps(caller: Caller, request: DepsRequest, runtime: Runtime) -> Deps:
    """What a repository depends on, and what depends on it."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo)
        found = await edges_of(connection, repo.id)
        return Deps(
            repo=repo.name,
            depends_on=[edge for edge in found if edge.from_ == repo.name],
            depended_on_by=[edge for edge in found if edge.to == repo.name],
            gaps=await gaps_in(connection, caller.org_id, about=[repo.id]),
        )
