"""Compare one state of a repository with what an earlier scan left. Nothing is written."""

from repomesh_scanner.scan.afresh import differences, may_hold_history, with_afresh
from repomesh_scanner.scan.cached import in_thread, run
from repomesh_scanner.scan.changes import Changes, find_changes, is_unchanged
from repomesh_scanner.scan.files import ScanFiles
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers


async def compare(files: ScanFiles, workers: Workers) -> Changes:
    """The changes to the graph's facts."""
    return await in_thread(_compare, files, workers)


def examined(files: ScanFiles, workers: Workers) -> Changes:
    """The changes to the graph's facts and to the snapshot. It needs a thread of its own."""
    return run(_examine, files, workers)


def _examine(files: ScanFiles, workers: Workers) -> Changes:
    changes = _compare(files, workers, with_memo=False)
    state, afresh = changes.state, {}
    if state and may_hold_history(files.before, state):
        first = ScanFiles(files.source, files.url, ScanState(), files.cached, files.listing)
        afresh = differences(state, _compare(first, workers), dict(first.new_values))
        files.new_readings += first.new_readings
    if state and (afresh or files.before.afresh):
        return with_afresh(changes, files.before, afresh)
    return changes


def _compare(files: ScanFiles, workers: Workers, with_memo: bool = True) -> Changes:
    files.identify()
    if is_unchanged(files):
        return Changes([], [], None)
    if not files.is_being_read:
        files.start_reading(workers)
    return find_changes(files, workers, with_memo=with_memo)
