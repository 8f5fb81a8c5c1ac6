"""The `export` operation."""

from collections.abc import Callable
from enum import StrEnum

from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.edges import all_edges
from repomesh_operations.graph.gaps import gaps_in
from repomesh_operations.graph.owners import ownership
from repomesh_operations.pictures.files import as_html, as_svg
from repomesh_operations.questions.export.backstage import as_backstage
from repomesh_operations.questions.export.diagrams import as_dot, as_mermaid
from repomesh_operations.questions.export.model import ExportedGraph, ExportedRepo

_SQL = load_queries(__file__)


class Format(StrEnum):
    JSON = "json"
    DOT = "dot"
    MERMAID = "mermaid"
    BACKSTAGE = "backstage"
    HTML = "html"
    SVG = "svg"


_WRITERS: dict[Format, tuple[str, Callable[[ExportedGraph], str]]] = {
    Format.JSON: ("application/json", lambda graph: graph.model_dump_json(indent=2) + "\n"),
    Format.BACKSTAGE: ("application/yaml", as_backstage),
    Format.DOT: ("text/vnd.graphviz", as_dot),
    Format.MERMAID: ("text/vnd.mermaid", as_mermaid),
    Format.HTML: ("text/html", as_html),
    Format.SVG: ("image/svg+xml", as_svg),
}


class ExportRequest(Model):
    format: Format = Format.JSON


class Export(Model):
    media_type: str
    content: str


@operation("GET", "/export")
async def export(caller: Caller, request: ExportRequest, runtime: Runtime) -> Export:
    """All repositories and edges, as one document."""
    async with snapshot(runtime.pool) as connection:
        repos = await connection.fetch(_SQL["repos"], caller.org_id)
        owned = await ownership(connection, caller.org_id, [row["name"] for row in repos])
        graph = ExportedGraph(
            repos=[ExportedRepo(**row, owners=owned[row["name"]].of(None)) for row in repos],
            edges=await all_edges(connection, caller.org_id),
            gaps=await gaps_in(connection, caller.org_id),
        )
    media_type, write = _WRITERS[request.format]
    return Export(media_type=media_type, content=write(graph))
