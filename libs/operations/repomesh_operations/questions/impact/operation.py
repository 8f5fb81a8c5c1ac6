"""The `impact` operation."""

from graphcore.store import snapshot
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.naming import lookup_named
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import component_graph
from repomesh_operations.graph.gaps import gaps_in
from repomesh_operations.graph.names import find_repo, lookup_repo
from repomesh_operations.questions.impact.infra import impact_of_infra
from repomesh_operations.questions.impact.model import Impact, ImpactRequest
from repomesh_operations.questions.impact.owners import with_owners
from repomesh_operations.questions.impact.repos import dependents_of
from repomesh_operations.questions.impact.symbols import impact_of


@operation("GET", "/impact")
async def impact(caller: Caller, request: ImpactRequest, runtime: Runtime) -> Impact:
    """All that depends on a target, through any number of hops, nearest first, and whom to tell."""
    return await with_owners(runtime.pool, caller.org_id, await _reach(caller, request, runtime))


async def _reach(caller: Caller, request: ImpactRequest, runtime: Runtime) -> Impact:
    if not await lookup_repo(runtime.pool, caller.org_id, request.target):
        async with snapshot(runtime.pool) as connection:
            if found := await impact_of_infra(
                connection, caller.org_id, request.target, request.depth
            ):
                return found
            store = CodeStore(runtime, connection, caller.org_id)
            if named := await lookup_named(store, request.target):
                return await impact_of(store, named, request.depth)
    repo = await find_repo(
        runtime.pool, caller.org_id, request.target, "repository, symbol or file"
    )
    graph = await component_graph(runtime, caller.org_id)
    affected, reached = dependents_of(graph, repo.id, request.depth)
    gaps = await gaps_in(runtime.pool, caller.org_id, about=reached)
    return Impact(target=repo.name, affected=affected, gaps=gaps)
