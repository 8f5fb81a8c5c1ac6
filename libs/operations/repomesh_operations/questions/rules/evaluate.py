"""Judge edges by the rules. Pure, so that it also serves a graph that is not stored."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

import rustworkx

from graphcore.vocabulary import Status
from repomesh_operations.graph.edges import ShownEdge
from repomesh_operations.questions.rules.model import CycleRule, PairRule, Rules, Violation

# For each repository, the names of its team and of its owners.
Teams = Mapping[str, Collection[str]]


def violations(rules: Rules, edges: Sequence[ShownEdge], teams: Teams) -> list[Violation]:
    """Only active edges count."""
    edges = [edge for edge in edges if edge.status is Status.ACTIVE]
    excepted = {edge.id for rule in rules.exceptions for edge in _covered(rule, edges, teams)}
    edges = [edge for edge in edges if edge.id not in excepted]
    found = [
        Violation(
            rule=f"forbidden[{number}]",
            message=f"{dependent} must not depend on {target}",
            reason=rule.reason,
            edges=between,
        )
        for number, rule in enumerate(rules.forbidden)
        for (dependent, target), between in by_pair(_covered(rule, edges, teams)).items()
    ]
    found += _not_allowed(rules.allowed, edges, teams)
    for number, cycle_rule in enumerate(rules.no_cycles):
        found += _cycles(f"no-cycles[{number}]", cycle_rule, edges, teams)
    return found


def unmatched(rules: Rules, teams: Teams) -> list[str]:
    """The selectors that pick no repository, and so are probably misspelt."""
    pairs = (*rules.forbidden, *rules.allowed, *rules.exceptions)
    selectors = {selector for rule in pairs for selector in (*rule.from_, *rule.to)}
    selectors |= {selector for rule in rules.no_cycles for selector in rule.among}
    return sorted(selector for selector in selectors if not _selected([selector], teams))


def by_pair(edges: Iterable[ShownEdge]) -> dict[tuple[str, str], list[ShownEdge]]:
    """A manifest and the code each give an edge, and together they are one dependency."""
    pairs: dict[tuple[str, str], list[ShownEdge]] = {}
    for edge in edges:
        pairs.setdefault((edge.from_, edge.to), []).append(edge)
    return pairs


def _selected(selectors: Sequence[str], teams: Teams) -> set[str]:
    def picks(selector: str, repo: str) -> bool:
        names = teams[repo] if selector.startswith("team:") else [repo]
        glob = selector.removeprefix("team:").lower()
        return any(fnmatchcase(name.lower(), glob) for name in names)

    return {repo for repo in teams if any(picks(selector, repo) for selector in selectors)}


def _leaving(rule: PairRule, edges: Sequence[ShownEdge], teams: Teams) -> list[ShownEdge]:
    starts = _selected(rule.from_, teams)
    return [e for e in edges if e.from_ in starts and (not rule.kinds or e.kind in rule.kinds)]


def _covered(rule: PairRule, edges: Sequence[ShownEdge], teams: Teams) -> list[ShownEdge]:
    ends = _selected(rule.to, teams)
    return [edge for edge in _leaving(rule, edges, teams) if edge.to in ends]


def _not_allowed(
    rules: Sequence[PairRule], edges: Sequence[ShownEdge], teams: Teams
) -> Iterator[Violation]:
    settled = {edge.id for rule in rules for edge in _covered(rule, edges, teams)}
    for number, rule in enumerate(rules):
        refused = [edge for edge in _leaving(rule, edges, teams) if edge.id not in settled]
        settled.update(edge.id for edge in refused)
        for (dependent, target), between in by_pair(refused).items():
            message = f"{dependent} depends on {target}, which no rule allows it"
            name = f"allowed[{number}]"
            yield Violation(rule=name, message=message, reason=rule.reason, edges=between)


def _cycles(
    name: str, rule: CycleRule, edges: Sequence[ShownEdge], teams: Teams
) -> Iterator[Violation]:
    """One for each knot of repositories, with every edge that is on a cycle in it."""
    graph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph()
    nodes = {repo: graph.add_node(repo) for repo in sorted(_selected(rule.among, teams))}
    edges = [
        edge
        for edge in edges
        if edge.from_ in nodes and edge.to in nodes and (not rule.kinds or edge.kind in rule.kinds)
    ]
    graph.add_edges_from_no_data([(nodes[edge.from_], nodes[edge.to]) for edge in edges])
    knots = [knot for knot in rustworkx.strongly_connected_components(graph) if len(knot) > 1]
    for knot in sorted(knots, key=min):
        repos = {graph[node] for node in knot}
        yield Violation(
            rule=name,
            message=f"{', '.join(sorted(repos))} depend on each other",
            reason=rule.reason,
            edges=[edge for edge in edges if edge.from_ in repos and edge.to in repos],
        )
