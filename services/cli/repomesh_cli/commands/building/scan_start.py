"""Start `repomesh scan`. It imports little at first, so that a new store is begun early."""

import time
from contextlib import ExitStack, closing, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from graphcore.identity.urls import local_url
from graphcore.settings import Settings
from repomesh_cli.embedded.server import creating_store
from repomesh_scanner.sources import require_folder

if TYPE_CHECKING:
    from repomesh_scanner.scan.head_start import HeadStart
    from repomesh_scanner.sources.discover import Found

# Enough repositories to keep the workers busy while the store is created.
_READ_AHEAD = 8


def start(paths: list[Path], rev: str | None = None, as_json: bool = False) -> None:
    started = time.monotonic()
    for path in paths:
        require_folder(path)
    settings = Settings()
    creating = creating_store(settings.home, settings.postgres_bin)
    with ExitStack() as stack:
        with nullcontext(False) if settings.database_url or rev else creating as is_new:
            from repomesh_scanner.scan.head_start import HeadStart
            from repomesh_scanner.scan.workers import Workers

            head_start = stack.enter_context(closing(HeadStart(Workers(settings.workers))))
            folders = _begin(paths, head_start) if is_new else None
        from repomesh_cli.commands.building import scan_run

        outcome = scan_run.run(settings, paths, folders, rev, head_start)
    scan_run.report(outcome, as_json, time.monotonic() - started)


def _begin(paths: list[Path], head_start: "HeadStart") -> "list[Found]":
    """Find the folders, and scan the first while the store is being created."""
    from repomesh_scanner.sources.discover import find_folders

    folders = find_folders(paths)
    head_start.begin({f.path: f.origin or local_url(f.names[0]) for f in folders[:_READ_AHEAD]})
    import_module("repomesh_cli.wiring")
    return folders
