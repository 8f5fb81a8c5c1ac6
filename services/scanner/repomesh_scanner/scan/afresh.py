"""Keep a snapshot free of history while the graph holds on to last good facts.

A file that builds on an unreadable one has facts that a first scan would not find. It is sent with
what a first scan does find, and that is what its snapshot commits to.
"""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from graphcore.facts import Afresh, FileChange, FileFacts
from graphcore.identity.hashes import value_hash
from graphcore.snapshots.records import graph_of
from repomesh_scanner.readers.deploy import own_file
from repomesh_scanner.scan.changes import Changes
from repomesh_scanner.scan.state import ScanState


def may_hold_history(before: ScanState, state: ScanState) -> bool:
    """Whether a scan may have kept something that only an earlier one could read."""
    has_new_problem = bool(state.problems.keys() - before.problems.keys())
    has_kept = state.stale or state.last_good or own_file.FILE_NAME in state.problems
    return bool(before.version and (has_new_problem or has_kept or before.afresh))


def differences(
    state: ScanState, first: Changes, values: Mapping[bytes, bytes]
) -> dict[str, Afresh]:
    """What a first scan, whose values these are, finds for each file that `state` has otherwise."""
    assert first.state
    found = dict.fromkeys(state.published.keys() - first.state.published.keys(), Afresh())
    for file in first.files:
        # Of a file that cannot be read, a snapshot has only the cause.
        has_same_problem = file.problem and file.problem == state.problems.get(file.path)
        is_same = state.published.get(file.path) == first.state.published[file.path]
        if not is_same and not has_same_problem:
            graph = graph_of(values[bytes.fromhex(file.value_hash)]) if file.value_hash else None
            found[file.path] = Afresh(file.facts or FileFacts(), graph, file.problem)
    return found


def with_afresh(changes: Changes, before: ScanState, afresh: Mapping[str, Afresh]) -> Changes:
    """The changes, and those of the files whose place in the snapshot alone is different."""
    state = changes.state
    assert state
    state.afresh = {path: value_hash(msgspec.msgpack.encode(x)) for path, x in afresh.items()}
    files, removed = {file.path: file for file in changes.files}, set(changes.removed)
    for path in sorted((state.afresh.keys() | before.afresh.keys()) - files.keys()):
        if state.afresh.get(path) == before.afresh.get(path) and path not in removed:
            continue
        if path in state.published:
            problem = state.problems.get(path)
            files[path] = FileChange(path, None, problem=problem, stale=path in state.stale)
        elif path in afresh:
            files[path] = FileChange(path, FileFacts())
        else:
            removed.add(path)
    sent = [replace(file, afresh=afresh.get(path)) for path, file in files.items()]
    return Changes(sent, sorted(removed - files.keys()), state)
