"""`repomesh order`."""

from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.questions.order import operation


def order(
    target: Annotated[
        str | None, typer.Argument(help="A repository or package: order it and what is downstream.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show published packages in waves, dependencies first.

    Dependencies for tests and development, and calls between running services, block no release.
    """
    reply = ask(operation.order, operation.OrderRequest(target=target))
    if as_json:
        print_json(reply)
        return
    if reply.waves:
        table(
            (
                (number, release.package, release.version, release.repo, release.ecosystem)
                for number, wave in enumerate(reply.waves, 1)
                for release in wave
            ),
            header=("wave", "package", "version", "repo", "ecosystem"),
        )
    else:
        say("There is no published package to order.")
    for cycle in reply.cycles:
        say(f"Cycle, with no order inside it: {', '.join(release.package for release in cycle)}")
    warn_of(reply.gaps)
