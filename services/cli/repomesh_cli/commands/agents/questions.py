"""The questions that coding agents ask: overview, search, symbol and context."""

import sys
from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.agents import overview as overviews
from repomesh_operations.agents import symbols
from repomesh_operations.packs import operation as packs
from repomesh_operations.packs.markdown import markdown
from repomesh_operations.packs.model import DEFAULT_BUDGET, ContextRequest, Mode
from repomesh_operations.search import operation as searching
from repomesh_operations.search.model import DEFAULT_STAGES, SearchRequest, Stage

Limit = Annotated[int, typer.Option(help="The most entries of each list.")]


def overview(
    repo: Annotated[str | None, typer.Argument(help="Describe this one in detail.")] = None,
    limit: Limit = 25,
    as_json: AsJson = False,
) -> None:
    """List the repositories or, for one, its main parts, packages, routes and neighbours."""
    reply = ask(overviews.overview, overviews.OverviewRequest(repo=repo, limit=limit))
    if as_json:
        print_json(reply)
        return
    rows = ((r.name, r.team, (r.commit or "")[:12], r.dependents) for r in reply.repos)
    table(rows, header=("repo", "team", "commit", "dependents"))
    if shape := reply.shape:
        lists = {
            "Files": [f"{count:,} {name}" for name, count in shape.languages.items()],
            "Main parts": [
                f"{part.name} ({counted(part.files, 'file')}): {', '.join(part.key_files)}"
                for part in shape.parts
            ],
            "Packages": shape.packages,
            "Provides": shape.provides,
            "Upstream": shape.upstream,
            "Downstream": shape.downstream,
        }
        for title, lines in lists.items():
            _section(title, [[line] for line in lines])
    warn_of(reply.gaps)


def search(
    words: Annotated[list[str], typer.Argument(help="Names, a route, a path or a task.")],
    repo: Annotated[str | None, typer.Option(help="Search this repository alone.")] = None,
    limit: Limit = 15,
    stage: Annotated[
        list[Stage] | None, typer.Option(help="Rank by these after BM25, in place of the default.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find symbols, routes, topics and files by their names, paths and doc comments."""
    stages = list(stage or DEFAULT_STAGES)
    request = SearchRequest(query=" ".join(words), repo=repo, limit=limit, stages=stages)
    reply = ask(searching.search, request)
    if as_json:
        print_json(reply)
        return
    if reply.hits:
        rows = ((hit.kind, hit.id, hit.line) for hit in reply.hits)
        table(rows, header=("kind", "id", "line"))
    else:
        say("Nothing matches.")
    warn_of(reply.gaps)


def symbol(target: str, limit: Limit = 25, as_json: AsJson = False) -> None:
    """Show where a symbol or file is defined, who calls it, and what it calls."""
    reply = ask(symbols.symbol, symbols.SymbolRequest(target=target, limit=limit))
    if as_json:
        print_json(reply)
        return
    say(reply.target)
    _section("Defined", [[place(d.path, d.line), d.signature, d.doc] for d in reply.definitions])
    for title, calls in (("Callers", reply.callers), ("Callees", reply.callees)):
        rows = [[c.id, ", ".join(map(str, c.lines)), "possible" * c.possible] for c in calls]
        _section(title, rows)
    warn_of(reply.gaps)


def context(
    target: Annotated[
        str | None, typer.Argument(help="A symbol, REPO:PATH, route, topic or repository.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="The work in words, for no target.")] = None,
    repo: Annotated[str | None, typer.Option(help="The repository that you work in.")] = None,
    mode: Mode = Mode.PLANNING,
    budget: Annotated[int, typer.Option(help="In bytes.")] = DEFAULT_BUDGET,
    as_json: AsJson = False,
) -> None:
    """Print a context pack: the code, what it must honour and what it may break, in a budget."""
    request = ContextRequest(target=target, task=task, repo=repo, mode=mode, budget=budget)
    pack = ask(packs.context, request)
    # Indenting would pass the budget.
    sys.stdout.buffer.write((pack.model_dump_json() if as_json else markdown(pack)).encode())


def _section(title: str, rows: list[list[str]]) -> None:
    if rows:
        say()
        say(title)
        table(rows, indent=2)
