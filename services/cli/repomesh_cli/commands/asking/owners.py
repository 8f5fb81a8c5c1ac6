"""`repomesh owners`, and the owners at the end of other answers."""

from collections.abc import Sequence
from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import note, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.graph.owners import Notified
from repomesh_operations.questions import owners as operation


def owners(
    repo: Annotated[str, typer.Argument(help="A repository.")],
    path: Annotated[str | None, typer.Argument(help="A file, or a folder with its `/`.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show who owns a repository or a path: by CODEOWNERS, the Backstage catalog, or its team."""
    reply = ask(operation.owners, operation.OwnersRequest(repo=repo, path=path))
    if as_json:
        print_json(reply)
        return
    for owner in reply.owners:
        say(owner)
    if not reply.owners:
        note("No owner is known.")
    warn_of(reply.gaps)


def show_notified(notified: Sequence[Notified]) -> None:
    if notified:
        say()
        say("Notify:")
        table(((n.owner or "(no known owner)", ", ".join(n.repos)) for n in notified), indent=2)
