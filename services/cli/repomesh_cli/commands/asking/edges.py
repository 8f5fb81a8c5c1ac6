"""`repomesh edges` and `repomesh deps`."""

from typing import Annotated

import typer

from graphcore.identity.wording import key_in_words
from graphcore.vocabulary import Kind, Status
from repomesh_cli.commands.options import AsJson, Environment
from repomesh_cli.output import place, print_json, say, table, warn_of
from repomesh_cli.session import ask, ask_pages
from repomesh_operations.graph.edges import Evidence, ShownEdge
from repomesh_operations.questions import edges as questions

PLACES_SHOWN = 3


def edges(
    status: Annotated[Status | None, typer.Option(help="Only edges of this status.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="Only edges of this kind.")] = None,
    env: Environment = None,
    as_json: AsJson = False,
) -> None:
    """List the edges between repositories. An edge runs from the dependent."""
    pages = ask_pages(questions.edges, questions.EdgesRequest(status=status, kind=kind, env=env))
    found: list[ShownEdge] = [edge for page in pages for edge in page.data]
    if as_json:
        print_json(found)
    elif found:
        table(
            ((e.from_, e.to, e.kind, e.source, e.status, _first_place(e)) for e in found),
            header=("from", "to", "kind", "source", "status", "evidence"),
        )
    elif status is Status.UNRESOLVED:
        say("Those are no edges yet. `repomesh suggestions --all` lists them.")
    elif status or kind or env:
        say("No edge matches.")
    else:
        say("No edges. `repomesh scan PATH` adds repositories, and `repomesh status` lists them.")
    warn_of(pages[-1].gaps)


def deps(
    repo: Annotated[str, typer.Argument(help="A repository's name or URL.")],
    as_json: AsJson = False,
) -> None:
    """Show what a repository depends on and what depends on it, with evidence."""
    reply = ask(questions.deps, questions.DepsRequest(repo=repo))
    if as_json:
        print_json(reply)
        return
    say(f"{reply.repo} depends on" + ("" if reply.depends_on else " nothing that is scanned."))
    table((row for edge in reply.depends_on for row in edge_rows(edge.to, edge)), indent=2)
    say(f"{reply.repo} is depended on by" + ("" if reply.depended_on_by else " nothing."))
    table((row for edge in reply.depended_on_by for row in edge_rows(edge.from_, edge)), indent=2)
    warn_of(reply.gaps)


def _first_place(edge: ShownEdge) -> str:
    more = f" (+{edge.evidence_count - 1})" if edge.evidence_count > 1 else ""
    return "".join(place(first.path, first.line) + more for first in edge.evidence[:1])


def _remark(evidence: Evidence) -> str:
    return f"(presumed by {evidence.resolver})" if evidence.resolver else evidence.version or ""


def edge_rows(neighbour: str, edge: ShownEdge) -> list[tuple[str, ...]]:
    """An edge with its first places, for `table`."""
    what = f"{edge.kind}, {edge.source}" + (
        "" if edge.status is Status.ACTIVE else f", {edge.status}"
    )
    places = [
        (f"{e.repo}/{place(e.path, e.line)}", f"{key_in_words(e.key)} {_remark(e)}")
        for e in edge.evidence[:PLACES_SHOWN]
    ]
    if edge.evidence_count > len(places):
        places.append((f"and {edge.evidence_count - len(places):,} more", ""))
    first, *rest = places or [("", "")]
    return [(neighbour, what, *first), *(("", "", *row) for row in rest)]
