"""The blast radius of a whole repository, component by component."""

from collections.abc import Sequence
from operator import itemgetter
from uuid import UUID

from graphcore.facts import ROOT
from repomesh_operations.graph.components import SHIPPING, Arc, ComponentGraph
from repomesh_operations.questions.impact.model import Affected

# A repository and one of its components, or None for all of it.
_Node = tuple[UUID, str | None]
# Whether a change only possibly gets to a node, the turn of the node before it, its own label,
# the way to it, and the node. The first three put one depth's nodes in order.
_Reached = tuple[bool, int, str, list[str], _Node]


def dependents_of(
    graph: ComponentGraph,
    target: UUID,
    max_depth: int | None,
    environment: str | None = None,
    components: list[str] | None = None,
) -> tuple[list[Affected], set[UUID]]:
    """Each affected component once, by its surest and then shortest path; and the repositories.

    A component that needs another only for its tests or development is affected, but passes
    nothing on to its own dependents. With `components`, only those of the target change.
    """
    if target not in graph.names:
        return [], {target}
    starts: Sequence[str | None] = components or [None]
    changed = {(target, component) for component in (*starts, None)}
    best: dict[_Node, tuple[tuple[object, ...], Arc, list[str], bool]] = {}
    # For each component that passes a change on, whether it only possibly does.
    passed_on: dict[_Node, bool] = {}
    # The repositories that no later arc can tell more about. Most arcs lead to one.
    settled = set() if components else {target}
    frontier: list[_Reached] = [
        (False, 0, label(graph.names[target], start), [], (target, start)) for start in starts
    ]
    depth = 0
    while frontier and depth != max_depth:
        level, frontier, depth = sorted(frontier, key=itemgetter(0, 1, 2)), [], depth + 1
        for turn, (doubted, _, name, before, (repo, component)) in enumerate(level):
            through = [*before, name]
            by_dependent = graph.arcs_to.get(repo, {})
            for dependent in set(by_dependent) - settled:
                for arc in by_dependent[dependent]:
                    node = (dependent, arc.from_component)
                    if node in changed or not _carries(arc, component, environment):
                        continue
                    possible, ships = doubted or arc.possible, arc.scope in SHIPPING
                    rank = (possible, depth, not ships, turn, arc.via, arc.key)
                    if node not in best or rank < best[node][0]:
                        best[node] = (rank, arc, through, possible)
                    if ships and (node not in passed_on or passed_on[node] > possible):
                        passed_on[node] = possible
                        own_name = label(graph.names[dependent], arc.from_component)
                        frontier.append((possible, turn, own_name, through, node))
                        if not possible and _is_settled(graph, dependent, passed_on):
                            settled.add(dependent)
    affected = [_affected(graph, arc, way, possible) for _, arc, way, possible in best.values()]
    affected.sort(key=lambda entry: (entry.depth, entry.repo, entry.component or ""))
    return affected, {target, *map(itemgetter(0), best)}


def label(repo: str, component: str | None) -> str:
    return repo if component in (None, ROOT) else f"{repo}:{component}"


def _carries(arc: Arc, component: str | None, environment: str | None) -> bool:
    """Whether a change to a component of the arc's target, or to all of it, comes along the arc."""
    return (component is None or arc.to_component in (component, None)) and (
        not environment or not arc.environments or environment in arc.environments
    )


def _is_settled(graph: ComponentGraph, repo: UUID, passed_on: dict[_Node, bool]) -> bool:
    """Of a repository with a component that surely passes the change on: whether all do."""
    components = graph.components[repo]
    return len(components) == 1 or all(passed_on.get((repo, c)) is False for c in components)


def _affected(graph: ComponentGraph, arc: Arc, through: list[str], possible: bool) -> Affected:
    return Affected(
        repo=graph.names[arc.from_repo],
        component=arc.from_component,
        path=arc.path,
        line=arc.line,
        symbol=arc.symbol,
        depth=len(through),
        through=through,
        owners=graph.owners[arc.from_repo].of(arc.path),
        via=arc.via,
        key=arc.key,
        version=arc.version,
        scope=arc.scope,
        possible=possible,
        dismissed=arc.dismissed,
        environments=list(arc.environments),
    )
