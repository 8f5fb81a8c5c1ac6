"""`repomesh scan`. It imports little at first, so that a new store is begun early."""

import time
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphcore.identity.urls import local_url
from graphcore.settings import Settings
from repomesh_cli.embedded.server import creating_store
from repomesh_cli.output import AsJson
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources.discover import require_folder

if TYPE_CHECKING:
    from repomesh_operations.registry.local import Folder

# Enough repositories to keep the workers busy while the store is created.
_READ_AHEAD = 8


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
    started = time.monotonic()
    for path in paths:
        require_folder(path)
    settings = Settings()
    with closing(HeadStart(Workers(settings.workers))) as head_start:
        is_plain = not settings.database_url and not rev
        folders = _begin(settings, paths, head_start) if is_plain else None
        from repomesh_cli.commands.building import scan_run

        outcome = scan_run.run(settings, paths, folders, rev, head_start)
    scan_run.report(outcome, as_json, time.monotonic() - started)


def _begin(settings: Settings, paths: list[Path], head_start: HeadStart) -> "list[Folder] | None":
    """If there is no store, find the folders and scan the first while it is being created."""
    with creating_store(settings.home, settings.postgres_bin) as is_new:
        if not is_new:
            return None
        from repomesh_cli.scanning import find_folders

        folders = find_folders(paths)
        head_start.begin({f.path: f.origin or local_url(f.names[0]) for f in folders[:_READ_AHEAD]})
        import_module("repomesh_cli.wiring")
        return folders
