"""Scan folders of this machine, and wait until the graph is current."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID

from graphcore.bus import Subscription, each
from graphcore.errors import RepomeshError
from graphcore.events import Event, ScanCompleted, ScanFailed, ScanRequested
from graphcore.store.repos import unannounced_changes
from repomesh_cli.session import Session
from repomesh_operations.registry.local import Folder, Registered, register, repo_in_folder
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.discover import Found, find_folders, is_empty
from repomesh_scanner.trial.revisions import require_revision

_MAX_CAUSES = 5


@dataclass
class ScanRun:
    registered: Registered
    files_read: int = 0
    # Whether each repository's scan went through.
    finished: dict[UUID, bool] = field(default_factory=dict)


async def scan_folders(
    session: Session,
    paths: Sequence[Path],
    rev: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    folders: Sequence[Found] | None = None,
    head_start: HeadStart | None = None,
    must_find: bool = True,
) -> ScanRun:
    """Scan all the repositories under the paths, or just these folders of them."""
    # Imported here so that finding folders need not wait for the services to load.
    from repomesh_cli.wiring import local_services

    folders = find_folders(paths) if folders is None else folders
    org_id = session.caller.org_id
    roots = [path.resolve() for path in paths]
    folders, skipped = await _scannable(session, folders, rev)
    if skipped and not folders and must_find:
        raise RepomeshError("\n".join(["Nothing was scanned.", *skipped[:_MAX_CAUSES]]))
    listed = [Folder(each.path, each.names, each.origin) for each in folders]
    run = ScanRun(await register(session.pool, org_id, roots, listed))
    run.registered.warnings += skipped
    is_new_store = bool(head_start and head_start.begun)
    turns = {folder: turn for turn, folder in enumerate(head_start.begun if head_start else ())}
    repos = sorted(run.registered.repos, key=lambda r: turns.get(r.local_path or b"", len(turns)))

    async def observe(event: Event) -> None:
        run.finished[event.repo_id] = isinstance(event, ScanCompleted)
        run.files_read += event.files_read if isinstance(event, ScanCompleted) else 0
        on_progress(len(run.finished), len(repos))
        if head_start and len(run.finished) == len(repos):
            # The resolver's turn is when the database needs the most memory.
            head_start.workers.dismiss()

    on_progress(0, len(repos))
    observers = [Subscription[Event](kind, each(observe)) for kind in (ScanCompleted, ScanFailed)]
    services = local_services(
        session.pool, session.settings, observers, head_start=head_start, infers=False
    )
    async with services as bus:
        await bus.publish(await unannounced_changes(session.pool))
        await bus.publish([ScanRequested(org_id=org_id, repo_id=r.id, rev=rev) for r in repos])
        if is_new_store:
            await bus.drain(ScanRequested)
            # The resolver leaves a core idle, on which most of the server's stop can be done.
            await session.pool.execute("checkpoint")
        await bus.drain()
    return run


async def _scannable(
    session: Session, folders: Sequence[Found], rev: str | None
) -> tuple[list[Found], list[str]]:
    """The folders that have something to scan, and why each of the others is skipped."""
    kept, skipped = [], []
    for folder in folders:
        if cause := await _cause_to_skip(session, folder.path, rev):
            skipped.append(f"{folder.path} is skipped: {cause}")
        else:
            kept.append(folder)
    return kept, skipped


async def _cause_to_skip(session: Session, path: Path, rev: str | None) -> str | None:
    if rev:
        try:
            await asyncio.to_thread(require_revision, path, rev)
        except SourceError as error:
            return str(error)
    # A known repository that was emptied is scanned, and so loses its facts.
    elif is_empty(path) and not await repo_in_folder(session.pool, session.caller.org_id, path):
        return "it holds no files"
    return None
