"""`repomesh remove`."""

from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import print_json, say
from repomesh_cli.session import ask
from repomesh_operations.registry.repos import remove_repo
from repomesh_operations.registry.shown import RepoRequest


def remove(
    repo: Annotated[str, typer.Argument(help="A repository's name or URL.")],
    as_json: AsJson = False,
) -> None:
    """Forget a repository. Edges to it become suggestions; its folder is not touched."""
    reply = ask(remove_repo, RepoRequest(id=repo))
    if as_json:
        print_json(reply)
    else:
        say(f"Removed {reply.name}.")
