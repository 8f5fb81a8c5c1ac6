"""`repomesh export`."""

import sys
from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.session import ask
from repomesh_operations.questions.export import operation
from repomesh_operations.questions.export.operation import ExportRequest, Format


def export(
    chosen: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.JSON,
    as_json: AsJson = False,
) -> None:
    """Write all repositories and edges to stdout."""
    reply = ask(operation.export, ExportRequest(format=Format.JSON if as_json else chosen))
    sys.stdout.buffer.write(reply.content.encode())
