"""The blast radius of a whole repository, component by component."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple
from uuid import UUID

from graphcore.facts import ROOT
from graphcore.vocabulary import Scope
from repomesh_operations.graph.components import Arc, ComponentGraph
from repomesh_operations.questions.impact.model import Affected

_SHIPPING = {scope.value for scope in Scope if scope.ships}


class _Reached(NamedTuple):
    repo: UUID
    # None for the whole repository.
    component: str | None
    through: list[str]
    possible: bool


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
    best: dict[tuple[UUID, str | None], tuple[tuple[object, ...], Arc, _Reached]] = {}
    # For each component that passes a change on, whether it only possibly does.
    passed_on: dict[tuple[UUID, str | None], bool] = {}
    # The repositories that no later arc can tell more about. Most arcs lead to one.
    settled = set() if components else {target}
    starts: Sequence[str | None] = components or [None]
    frontier = [
        _Reached(target, component, [label(graph.names[target], component)], False)
        for component in starts
    ]
    changed = {(target, start.component) for start in frontier} | {(target, None)}
    while frontier and (max_depth is None or len(frontier[0].through) <= max_depth):
        following = []
        for turn, reached in enumerate(sorted(frontier, key=lambda r: (r.possible, r.through))):
            for arc in _arcs_into(graph, reached, settled):
                node = (arc.from_repo, arc.from_component)
                if node in changed or not _holds_in(arc, environment):
                    continue
                possible = reached.possible or arc.possible
                ships = arc.scope in _SHIPPING
                rank = (possible, len(reached.through), not ships, turn, arc.via, arc.key)
                if node not in best or rank < best[node][0]:
                    best[node] = (rank, arc, reached)
                if ships and (node not in passed_on or passed_on[node] > possible):
                    passed_on[node] = possible
                    through = [*reached.through, label(graph.names[node[0]], node[1])]
                    following.append(_Reached(*node, through, possible))
                    if all(passed_on.get((node[0], c)) is False for c in graph.components[node[0]]):
                        settled.add(node[0])
        frontier = following
    affected = [_affected(graph, arc, reached) for _, arc, reached in best.values()]
    affected.sort(key=lambda entry: (entry.depth, entry.repo, entry.component or ""))
    return affected, {target, *(repo for repo, _ in best)}


def label(repo: str, component: str | None) -> str:
    return repo if component in (None, ROOT) else f"{repo}:{component}"


def _holds_in(arc: Arc, environment: str | None) -> bool:
    return not environment or not arc.environments or environment in arc.environments


def _arcs_into(graph: ComponentGraph, reached: _Reached, settled: set[UUID]) -> Iterator[Arc]:
    by_dependent = graph.arcs_to.get(reached.repo, {})
    for dependent in filterfalse(settled.__contains__, by_dependent):
        for arc in by_dependent[dependent]:
            if reached.component is None or arc.to_component in (None, reached.component):
                yield arc


def _affected(graph: ComponentGraph, arc: Arc, reached: _Reached) -> Affected:
    return Affected(
        repo=graph.names[arc.from_repo],
        component=arc.from_component,
        path=arc.path,
        line=arc.line,
        symbol=arc.symbol,
        depth=len(reached.through),
        through=reached.through,
        via=arc.via,
        key=arc.key,
        version=arc.version,
        scope=arc.scope,
        possible=reached.possible or arc.possible,
        dismissed=arc.dismissed,
        environments=list(arc.environments),
        # Given, since copying a default takes longer than the rest.
        owners=[],
        lines=[],
    )
