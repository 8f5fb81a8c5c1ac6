"""The blast radius of a whole repository, component by component."""

from collections.abc import Sequence
from itertools import filterfalse
from operator import itemgetter
from uuid import UUID

from repomesh_operations.graph.components import SHIPPING, Arc, ComponentGraph, Dependent, label
from repomesh_operations.questions.impact.model import Affected

# Whether a change only possibly gets to a component, the turn of the one before it, its label, the
# way to it, its repository and its folder. The first three put those of one depth in order.
_Reached = tuple[bool, int, str, list[str], UUID, str | None]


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
    best: dict[Dependent, tuple[tuple[object, ...], Arc, list[str], bool]] = {}
    # The components that surely pass the change on, which most arcs lead to; and those that may.
    settled = {
        each
        for each in graph.dependents.get(target, {}).values()
        if not components or each.component in (*starts, None)
    }
    doubtful: set[Dependent] = set()
    frontier: list[_Reached] = [
        (False, 0, label(graph.names[target], start), [], target, start) for start in starts
    ]
    depth = 0
    while frontier and depth != max_depth:
        level, frontier, depth = sorted(frontier, key=itemgetter(0, 1, 2)), [], depth + 1
        for turn, (doubted, _, name, before, repo, component) in enumerate(level):
            through = [*before, name]
            by_dependent = graph.arcs_to.get(repo, {})
            for dependent in filterfalse(settled.__contains__, by_dependent):
                for arc in by_dependent[dependent]:
                    if not _carries(arc, component, environment):
                        continue
                    possible, ships = doubted or arc.possible, arc.scope in SHIPPING
                    rank = (possible, depth, not ships, turn, arc.via, arc.key)
                    if dependent not in best or rank < best[dependent][0]:
                        best[dependent] = (rank, arc, through, possible)
                    known = doubtful if possible else settled
                    if ships and dependent not in known and dependent not in settled:
                        known.add(dependent)
                        place = dependent.repo, dependent.component
                        frontier.append((possible, turn, dependent.label, through, *place))
    affected = [_affected(each, *way[1:]) for each, way in best.items()]
    affected.sort(key=lambda entry: (entry.depth, entry.repo, entry.component or ""))
    return affected, {target, *(each.repo for each in best)}


def _carries(arc: Arc, component: str | None, environment: str | None) -> bool:
    """Whether a change to a component of the arc's target, or to all of it, comes along the arc."""
    return (component is None or arc.to_component in (component, None)) and (
        not environment or not arc.environments or environment in arc.environments
    )


def _affected(dependent: Dependent, arc: Arc, through: list[str], possible: bool) -> Affected:
    return Affected(
        repo=dependent.repo_name,
        component=arc.from_component,
        path=arc.path,
        line=arc.line,
        symbol=arc.symbol,
        depth=len(through),
        through=through,
        owners=dependent.ownership.of(arc.path),
        via=arc.via,
        key=arc.key,
        version=arc.version,
        scope=arc.scope,
        possible=possible,
        dismissed=arc.dismissed,
        environments=list(arc.environments),
    )
