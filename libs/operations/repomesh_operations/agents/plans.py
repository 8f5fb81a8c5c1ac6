"""Merge the stored edges into the order that a planner proposed."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import rustworkx
from pydantic import Field

from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.errors import invalid
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo

MAX_STEPS = 500

_SQL = load_queries(__file__)


class Step(Model):
    # A repository's id, name or URL. The reply spells it as the request did.
    repo: str
    # The steps to finish first, each by its `repo`.
    depends_on: list[str] = Field(default=[], max_length=MAX_STEPS)


class PlanRequest(Model):
    steps: list[Step] = Field(max_length=MAX_STEPS)


class Constraint(Model):
    repo: str
    depends_on: str
    origin: Literal["plan", "graph"]


class MergedPlan(Model):
    # Dependencies first, and otherwise in the proposed order.
    steps: list[Step]
    # What the graph added to the plan.
    added: list[Constraint]
    # What was left out because it would close a cycle.
    dropped: list[Constraint]
    gaps: list[Gap] = []


class Dependence(NamedTuple):
    repo: str
    on: str


@operation("POST", "/plans/merge")
async def merge_plan(caller: Caller, request: PlanRequest, runtime: Runtime) -> MergedPlan:
    """Add the active edges between a plan's repositories to it, so that it can always finish."""
    async with snapshot(runtime.pool) as connection:
        names = {
            (await find_repo(connection, caller.org_id, step.repo)).id: step.repo
            for step in request.steps
        }
        if len(names) < len(request.steps):
            raise invalid("steps: a repository may have one step only")
        rows = await connection.fetch(_SQL["between"], list(names))
        gaps = await gaps_in(connection, caller.org_id, about=names.keys())
    stored = (Dependence(names[dependent], names[target]) for dependent, target in rows)
    return merged(request.steps, stored).model_copy(update={"gaps": gaps})


def merged(steps: Sequence[Step], stored: Iterable[Dependence]) -> MergedPlan:
    """The plan's own constraints go in first, then the stored ones in the order given."""
    graph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph(check_cycle=True)
    nodes = {step.repo: graph.add_node(step.repo) for step in steps}
    wanted: dict[Dependence, Literal["plan", "graph"]] = {
        Dependence(step.repo, on): "plan" for step in steps for on in step.depends_on
    }
    if strays := sorted({each.on for each in wanted} - nodes.keys()):
        raise invalid(f"dependsOn: {strays[0][:200]!r} is the repo of no step")
    for each in stored:
        wanted.setdefault(each, "graph")
    added, dropped = [], []
    for (repo, on), origin in wanted.items():
        constraint = Constraint(repo=repo, depends_on=on, origin=origin)
        if repo == on or not _try_edge(graph, nodes[on], nodes[repo]):
            dropped.append(constraint)
        elif origin == "graph":
            added.append(constraint)
    order = rustworkx.lexicographical_topological_sort(graph, key=lambda repo: f"{nodes[repo]:09}")
    return MergedPlan(
        steps=[Step(repo=r, depends_on=sorted(graph.predecessors(nodes[r]))) for r in order],
        added=added,
        dropped=dropped,
    )


def _try_edge(graph: "rustworkx.PyDiGraph[str, None]", first: int, then: int) -> bool:
    try:
        graph.add_edge(first, then, None)
    except rustworkx.DAGWouldCycle:
        return False
    return True
