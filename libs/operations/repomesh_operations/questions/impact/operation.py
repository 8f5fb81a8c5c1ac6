"""The `impact` operation."""

from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import component_graph
from repomesh_operations.graph.gaps import gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.questions.impact.model import Impact, ImpactRequest
from repomesh_operations.questions.impact.repos import dependents_of


@operation("GET", "/impact")
async def impact(caller: Caller, request: ImpactRequest, runtime: Runtime) -> Impact:
    """All that depends on a target, through any number of hops, nearest first."""
    repo = await find_repo(runtime.pool, caller.org_id, request.target)
    graph = await component_graph(runtime, caller.org_id)
    affected, reached = dependents_of(graph, repo.id, request.depth)
    gaps = await gaps_in(runtime.pool, caller.org_id, about=reached)
    return Impact(target=repo.name, affected=affected, gaps=gaps)
