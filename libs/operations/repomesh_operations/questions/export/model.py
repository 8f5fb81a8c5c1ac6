"""The graph that every format draws."""

from graphcore.model import Model
from repomesh_operations.graph.edges import ShownEdge
from repomesh_operations.graph.gaps import Gap


class ExportedRepo(Model):
    name: str
    url: str
    team: str
    owners: list[str]
    commit: str | None


class ExportedGraph(Model):
    repos: list[ExportedRepo]
    edges: list[ShownEdge]
    gaps: list[Gap]
