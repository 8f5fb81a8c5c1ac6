"""Keep the graph current while files change."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence, Set
from contextlib import asynccontextmanager
from pathlib import Path

import watchfiles

from graphcore.errors import RepomeshError
from graphcore.logs import get_logger
from repomesh_cli.output import counted, note
from repomesh_cli.scanning import scan_folders
from repomesh_cli.session import Session
from repomesh_scanner.sources.discover import Found, find_folders
from repomesh_scanner.sources.walk import NEVER_SOURCE

RETRY_SECONDS = 3
POLL_MILLISECONDS = 2000

# What git changes with the commit, the tracked or ignored files, or the origin.
_GIT_STATE = {"HEAD", "refs", "packed-refs", "reftable", "index", "info", "config"}


@asynccontextmanager
async def watching(session: Session, paths: Sequence[Path]) -> AsyncIterator[None]:
    """Scan the paths, then rescan each repository that changes until the block ends."""
    watcher = _Watcher(session, [path.resolve() for path in paths])
    tasks = [asyncio.create_task(watcher.listen())]
    try:
        # Listening starts first, so that a change during the first scan is not missed.
        await asyncio.sleep(0)
        note(f"Watching {counted(await watcher.scan_all(), 'repository', 'repositories')}.")
        tasks.append(asyncio.create_task(watcher.follow()))
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


class _Watcher:
    def __init__(self, session: Session, roots: list[Path]) -> None:
        self._session = session
        self._roots = roots
        self._home = session.settings.home.resolve()
        # The folders that repositories are read from.
        self._folders: dict[Path, Found] = {}
        self._changed: set[Path] = set()
        self._woken = asyncio.Event()

    async def listen(self) -> None:
        polling = None
        while True:
            try:
                async for changes in watchfiles.awatch(
                    *(list(filter(Path.is_dir, self._roots)) or self._roots),
                    watch_filter=lambda _, path: self._matters(Path(path)),
                    force_polling=polling,
                    poll_delay_ms=POLL_MILLISECONDS,
                    ignore_permission_denied=True,
                ):
                    self._note({Path(path) for _, path in changes})
            except (OSError, RuntimeError) as error:
                # Usually the system's limit on watches, or a name that is not UTF-8.
                if not (polling or isinstance(error, FileNotFoundError)):
                    note(f"warning: cannot be told of changes ({error}); polling instead")
                    polling = True
                await asyncio.sleep(RETRY_SECONDS)
                self._note(set(self._roots))

    async def follow(self) -> None:
        """Changes that come during a scan are gathered into the next one."""
        while True:
            await self._woken.wait()
            changed, self._changed = self._changed, set()
            self._woken.clear()
            try:
                await self._scan_changed(changed)
            except (RepomeshError, OSError) as error:
                note(f"warning: {error}")
            except Exception:
                get_logger().exception("rescan failed")
            else:
                continue
            await asyncio.sleep(RETRY_SECONDS)
            self._note(changed)

    async def scan_all(self) -> int:
        await self._scan(await asyncio.to_thread(find_folders, self._roots))
        return len(self._folders)

    async def _scan_changed(self, changed: Set[Path]) -> None:
        touched = {folder for path in changed for folder in (path, *path.parents)}
        folders = [folder for path, folder in self._folders.items() if path in touched]
        if any(map(self._may_change_repos, changed)):
            # A root that is gone leaves its repositories to be marked as stale.
            found = await asyncio.to_thread(find_folders, [r for r in self._roots if r.is_dir()])
            folders = [
                folder
                for folder in found
                if folder.path in touched
                or folder.path not in self._folders
                or not changed.isdisjoint(folder.path.parents)
            ]
        await self._scan(folders)

    async def _scan(self, folders: list[Found]) -> None:
        run = await scan_folders(self._session, self._roots, folders=folders, must_find=False)
        for warning in run.registered.warnings:
            note(f"warning: {warning}")
        read_from = {repo.local_path for repo in run.registered.repos}
        for folder in folders:
            self._folders.pop(folder.path, None)
            if os.fsencode(folder.path) in read_from:
                self._folders[folder.path] = folder
        self._folders = {path: folder for path, folder in self._folders.items() if path.is_dir()}

    def _may_change_repos(self, path: Path) -> bool:
        """Whether a repository may have come, gone, or got another origin."""
        holder = next((parent for parent in path.parents if parent in self._folders), None)
        is_origin = path.name == ".git" or path.parts[-2:] == (".git", "config")
        return holder is None or is_origin or not holder.is_dir()

    def _matters(self, path: Path) -> bool:
        root = next((root for root in self._roots if path.is_relative_to(root)), None)
        # The store's own writes would set off one scan after another.
        if root is None or (
            path.is_relative_to(self._home) and not root.is_relative_to(self._home)
        ):
            return False
        parts = path.relative_to(root).parts
        if ".git" in parts:
            return _GIT_STATE.issuperset(parts[parts.index(".git") + 1 :][:1])
        return NEVER_SOURCE.isdisjoint(parts)

    def _note(self, paths: Set[Path]) -> None:
        self._changed |= paths
        self._woken.set()
