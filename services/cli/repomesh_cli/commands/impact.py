"""`repomesh impact`."""

from typing import Annotated

import typer

from graphcore.vocabulary import Scope
from repomesh_cli.output import AsJson, counted, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.questions.impact import operation
from repomesh_operations.questions.impact.model import Affected, ImpactRequest
from repomesh_operations.questions.impact.repos import label


def impact(
    target: Annotated[str, typer.Argument(help="A repository.")],
    depth: Annotated[int | None, typer.Option(min=1, help="Follow only this many hops.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show all that depends on a target, nearest first, with the path that leads there."""
    reply = ask(operation.impact, ImpactRequest(target=target, depth=depth))
    if as_json:
        print_json(reply)
        return
    if reply.affected:
        repos = counted(len({entry.repo for entry in reply.affected}), "repository", "repositories")
        say(f"A change to {reply.target} can reach {repos}.")
        say()
        table(map(_row, reply.affected), header=("depth", "affected", "at", "through", ""))
    else:
        say(f"Nothing that is scanned depends on {reply.target}.")
    warn_of(reply.gaps)


def _row(entry: Affected) -> tuple[object, ...]:
    marks = {
        "possibly": entry.possible,
        "dismissed": entry.dismissed,
        f"{entry.scope} only": not Scope(entry.scope).ships,
    }
    return (
        entry.depth,
        label(entry.repo, entry.component),
        place(entry.path, entry.line) or entry.via,
        " <- ".join(entry.through),
        ", ".join(mark for mark, holds in marks.items() if holds),
    )
