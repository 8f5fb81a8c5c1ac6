"""`repomesh scan`."""

from pathlib import Path
from typing import Annotated

import typer

from repomesh_cli.commands.building.scan_start import start
from repomesh_cli.commands.options import AsJson


def scan(
    paths: Annotated[list[Path], typer.Argument(help="Repositories, or folders of them.")],
    rev: Annotated[
        str | None, typer.Option(help="Read this commit, branch or tag instead.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Scan checkouts, bare repositories and plain folders, and return when the graph is current.

    A checkout is read as it stands, with uncommitted changes and without ignored files.
    """
    start(paths, rev, as_json)
