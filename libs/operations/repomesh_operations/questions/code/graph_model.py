"""The nodes and edges of a typed graph."""

from datetime import datetime

from graphcore.code.nodes import NodeKind
from graphcore.model import Model


class GraphNode(Model):
    id: str
    kind: NodeKind
    name: str
    repo: str | None = None
    path: str | None = None
    line: int | None = None
    end_line: int | None = None
    signature: str | None = None
    doc: str | None = None
    # Of a commit, a review or a comment.
    time: datetime | None = None


class GraphEdge(Model):
    kind: str
    source: str
    target: str
    resolver: str
    confidence: float
    # In the file of the dependent.
    lines: list[int]
