"""The blast radius of a whole repository, component by component."""

from collections.abc import Sequence
from itertools import filterfalse
from operator import attrgetter, itemgetter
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
    # The way to each that is surest and then shortest.
    best: dict[Dependent, Affected] = {}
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
                    # Whether a change to that component, or to all of them, comes along the arc.
                    if (component is not None and arc.to_component not in (component, None)) or (
                        environment and arc.environments and environment not in arc.environments
                    ):
                        continue
                    possible, ships = doubted or arc.possible, arc.scope in SHIPPING
                    found = best.get(dependent)
                    if found is None or _is_better(found, arc, through, possible):
                        best[dependent] = _affected(dependent, arc, through, possible)
                    known = doubtful if possible else settled
                    if ships and dependent not in known and dependent not in settled:
                        known.add(dependent)
                        place = dependent.repo, dependent.component
                        frontier.append((possible, turn, dependent.label, through, *place))
    # By depth, repository and component. Each pass compares plain values, which is quicker.
    affected = sorted(best.values(), key=lambda entry: entry.component or "")
    affected.sort(key=attrgetter("repo"))
    affected.sort(key=attrgetter("depth"))
    return affected, {target, *map(attrgetter("repo"), best)}


def _is_better(found: Affected, arc: Arc, through: list[str], possible: bool) -> bool:
    """Than a way that was found earlier, which wins a tie unless it is through the same place."""
    new = (possible, len(through), arc.scope not in SHIPPING)
    old = (found.possible, found.depth, found.scope not in SHIPPING)
    if new != old or through is not found.through:
        return new < old
    return (arc.via, arc.key) < (found.via, found.key)


def _affected(dependent: Dependent, arc: Arc, through: list[str], possible: bool) -> Affected:
    # By position, since keywords would double the time of a call that a hub makes for all.
    return Affected(
        dependent.repo_name,
        arc.from_component,
        arc.path,
        arc.line,
        arc.symbol,
        len(through),
        through,
        dependent.ownership.of(arc.path),
        arc.via,
        arc.key,
        arc.version,
        arc.scope,
        possible,
        arc.dismissed,
        [*arc.environments],
    )
