"""New dependencies between repositories, and the cycles and broken rules that they bring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

import rustworkx

from graphcore.identity.hashes import edge_id
from graphcore.trials import EdgeShift
from graphcore.vocabulary import Kind, Status
from repomesh_operations.graph.edges import ShownEdge
from repomesh_operations.questions.check.findings import Registry, with_consumers
from repomesh_operations.questions.check.model import ChangeKind, Consumer, Finding, Severity
from repomesh_operations.questions.rules.evaluate import Teams, by_pair, violations
from repomesh_operations.questions.rules.model import Rules

# Services call each other back and tools build each other. A cycle of code has no release order.
_CYCLIC_KINDS = (Kind.CODE,), (Kind.API,)


@dataclass(frozen=True)
class Structure:
    """The active edges in each state."""

    registry: Registry
    base: list[ShownEdge]
    head: list[ShownEdge]
    # By id, those that only the head has.
    added: dict[UUID, EdgeShift]

    @classmethod
    def of(
        cls, stored: Sequence[ShownEdge], shifts: Sequence[EdgeShift], registry: Registry
    ) -> "Structure":
        shown = [(_shown(shift, registry), shift) for shift in shifts]
        shifted = {edge.id for edge, _ in shown}
        others = [edge for edge in stored if edge.id not in shifted]
        base = [*others, *(edge for edge, shift in shown if shift.at_base)]
        head = [*others, *(edge for edge, shift in shown if shift.at_head)]
        added = {edge.id: shift for edge, shift in shown if shift.at_head and not shift.at_base}
        return cls(registry, base, head, added)

    def dependencies(self) -> Iterator[Finding]:
        known = {(edge.from_, edge.to) for edge in self.base}
        for (dependent, target), edges in self._added_by_pair(self.head).items():
            if (dependent, target) not in known:
                change = f"{dependent} now depends on {target}"
                is_vetoed = edges[0].status is Status.DISMISSED
                change += ", which its team has vetoed" if is_vetoed else ""
                severity = Severity.WARNING if is_vetoed else Severity.INFO
                yield self._finding(severity, ChangeKind.DEPENDENCY, change, edges)

    def cycles(self) -> Iterator[Finding]:
        for kinds in _CYCLIC_KINDS:
            known = {(edge.from_, edge.to) for edge in self.base if edge.kind in kinds}
            among = [edge for edge in self.head if edge.kind in kinds]
            graph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph()
            nodes = {name: graph.add_node(name) for name in sorted(self.registry.names.values())}
            graph.add_edges_from_no_data([(nodes[e.from_], nodes[e.to]) for e in among])
            for (dependent, target), edges in self._added_by_pair(among).items():
                start, end = nodes[target], nodes[dependent]
                ways = rustworkx.dijkstra_shortest_paths(graph, start, end)
                if end in ways and (dependent, target) not in known:
                    cycle = " -> ".join([dependent, *(graph[node] for node in ways[end])])
                    change = f"a new cycle: {cycle}"
                    yield self._finding(Severity.WARNING, ChangeKind.CYCLE, change, edges)

    def broken_rules(self, rules: Rules, teams: Teams) -> Iterator[Finding]:
        """Only what a new edge breaks: the rest is not this change's doing."""
        earlier = {
            (found.rule, edge.from_, edge.to)
            for found in violations(rules, self.base, teams)
            for edge in found.edges
        }
        for found in violations(rules, self.head, teams):
            new = [e for e in found.edges if (found.rule, e.from_, e.to) not in earlier]
            for edges in self._added_by_pair(new).values():
                change = ": ".join(filter(None, (found.rule, found.message, found.reason)))
                yield self._finding(Severity.VIOLATION, ChangeKind.RULE, change, edges)

    def _added_by_pair(self, edges: Sequence[ShownEdge]) -> dict[tuple[str, str], list[ShownEdge]]:
        return by_pair(edge for edge in edges if edge.id in self.added)

    def _finding(
        self, severity: Severity, kind: ChangeKind, change: str, edges: Sequence[ShownEdge]
    ) -> Finding:
        repo, owned = edges[0].from_, self.registry.owners[edges[0].from_]
        places = {(p, use.line): use for edge in edges for p, use in self.added[edge.id].at_head}
        consumers = [
            Consumer(
                repo=repo,
                component=use.component,
                path=path,
                line=line,
                symbol=use.symbol,
                owners=owned.of(path),
                version=use.version,
            )
            for (path, line), use in sorted(places.items(), key=lambda place: place[0])
        ]
        finding = Finding(
            severity=severity,
            change=change,
            kind=kind,
            subject=f"{repo} -> {edges[0].to}",
            repo=repo,
            path=consumers[0].path,
            line=consumers[0].line,
        )
        return with_consumers(finding, consumers)


def _shown(shift: EdgeShift, registry: Registry) -> ShownEdge:
    pair = (shift.from_repo_id, shift.to_repo_id)
    return ShownEdge(
        id=edge_id(*pair, shift.kind, shift.source),
        from_=registry.names[pair[0]],
        to=registry.names[pair[1]],
        kind=shift.kind,
        source=shift.source,
        status=Status.DISMISSED if pair in registry.dismissals else Status.ACTIVE,
        confidence=1,
        evidence=[],
        evidence_count=len(shift.at_head),
    )
