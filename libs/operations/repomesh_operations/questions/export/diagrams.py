"""The graph as DOT and as Mermaid: one arrow a pair, dashed while it is only proposed."""

from collections.abc import Iterator

from graphcore.vocabulary import Status
from repomesh_operations.questions.export.model import ExportedGraph


def as_dot(graph: ExportedGraph) -> str:
    def quoted(name: str) -> str:
        return '"' + name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'

    lines = ["digraph repomesh {", "  rankdir=LR;", "  node [shape=box];"]
    lines += [f"  {quoted(repo.name)};" for repo in graph.repos]
    lines += [
        f'  {quoted(start)} -> {quoted(end)} [label="{kinds}"{"" if active else ", style=dashed"}];'
        for start, end, kinds, active in _arrows(graph)
    ]
    return "\n".join([*lines, "}", ""])


def as_mermaid(graph: ExportedGraph) -> str:
    def escaped(name: str) -> str:
        return "".join(c if c.isalnum() or c in " -_./@" else f"#{ord(c)};" for c in name)

    # Names are labels only: as ids, some (`end`, `graph`) would be keywords.
    ids = {repo.name: f"r{number}" for number, repo in enumerate(graph.repos)}
    lines = ["flowchart LR", *(f'  {key}["{escaped(name)}"]' for name, key in ids.items())]
    lines += [
        f"  {ids[start]} {'-->' if active else '-.->'}|{kinds}| {ids[end]}"
        for start, end, kinds, active in _arrows(graph)
    ]
    return "\n".join([*lines, ""])


def _arrows(graph: ExportedGraph) -> Iterator[tuple[str, str, str, bool]]:
    pairs: dict[tuple[str, str], list[tuple[str, Status]]] = {}
    for edge in graph.edges:
        if edge.status is not Status.DISMISSED:
            pairs.setdefault((edge.from_, edge.to), []).append((edge.kind, edge.status))
    for (start, end), edges in pairs.items():
        kinds = ", ".join(sorted({kind for kind, _ in edges}))
        yield start, end, kinds, any(status is Status.ACTIVE for _, status in edges)
