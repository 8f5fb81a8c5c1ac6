"""Compare one state of a repository with what an earlier scan left. Nothing is written."""

from repomesh_scanner.scan.cached import in_thread
from repomesh_scanner.scan.changes import Changes, find_changes, is_unchanged
from repomesh_scanner.scan.files import ScanFiles
from repomesh_scanner.scan.workers import Workers


async def examine(files: ScanFiles, workers: Workers) -> Changes:
    return await in_thread(_examine, files, workers)


def _examine(files: ScanFiles, workers: Workers) -> Changes:
    files.identify()
    if is_unchanged(files):
        return Changes([], [], None)
    if not files.is_being_read:
        files.start_reading(workers)
    return find_changes(files)
