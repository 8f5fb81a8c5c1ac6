"""Link what a change can reach, and find the files whose facts differ."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import filterfalse

import msgspec
from msgspec.structs import replace

from graphcore.code import model as code
from graphcore.facts import ROOT, Blind, FileChange, FileFacts
from graphcore.identity.hashes import value_hash
from graphcore.snapshots.records import without_docs
from graphcore.vocabulary import Role
from repomesh_scanner.formats import Malformed
from repomesh_scanner.linking.facts import link_file
from repomesh_scanner.linking.memo import Memo, StoredMemo
from repomesh_scanner.linking.revision import LINK, Revision
from repomesh_scanner.linking.tree import (
    EXISTS,
    FILE,
    LISTING,
    Node,
    Tree,
    folder_of,
    folders_above,
)
from repomesh_scanner.readers.deploy import own_file
from repomesh_scanner.roles import role_of
from repomesh_scanner.scan.files import UNAVAILABLE, NotReadYet, ScanFiles, turn_of
from repomesh_scanner.scan.sharing import Sharing
from repomesh_scanner.scan.state import ScanState, reader_version
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import SourceError

_VENDORED = FileFacts(blind=(Blind("skipped: vendored", skipped=True),))


@dataclass(frozen=True)
class Changes:
    files: list[FileChange]
    removed: list[str]
    # None when the earlier state still holds.
    state: ScanState | None
    # Gives the state its memo, if that was put off because nothing that is published needs it.
    finish: Callable[[], None] = lambda: None
    # Then frees what linking worked out.
    forget: Callable[[], None] = lambda: None


def is_unchanged(files: ScanFiles) -> bool:
    before = files.before
    return (
        files.has_same_rules
        and not files.came_or_went
        and files.blobs == before.blobs
        # While that is unreadable, the scan leaves new files out.
        and own_file.FILE_NAME not in before.problems
        and UNAVAILABLE not in files.blobs.values()
        and _unlisted(files).keys() == set(filterfalse(before.blobs.__contains__, before.problems))
    )


def find_changes(
    files: ScanFiles, workers: Workers | None = None, *, with_memo: bool = True
) -> Changes:
    tree, before = Tree(files), files.before
    edited = files.edited()
    earlier = before.memo if files.has_same_rules else StoredMemo()
    revision = Revision(earlier, tree, _changed_inputs(files, edited))
    stale = {*files.new, *filter(files.listed.get, revision.stale)}
    is_as_listed = files.has_same_rules and not files.came_or_went
    vendored = before.vendored if is_as_listed else _vendored_folders(files)
    with Sharing(tree, files, workers, _link, stale) as sharing:
        relinked = _link_all(tree, files, stale, sharing, revision)
    went = files.came_or_went.intersection(before.listed)
    state = ScanState(reader_version(), files.url, files.listed, vendored=vendored)

    def finish() -> None:
        state.memo = revision.memo(went)

    def forget() -> None:
        files.forget_decoded()
        tree.forget()

    if not with_memo and not before.version:
        _note_files(state, files, tree.positions.get, edited)
        return Changes(*_differing(files, relinked, state), state, finish, forget)
    finish()
    forget()
    memo = Memo(state.memo)
    _note_files(state, files, memo.position, edited | relinked.keys())
    # Where even a file's last good reading is gone, those that need it keep the facts they have.
    for node in memo.readers_of({(FILE, path) for path in _lost(before, state)}):
        if node[0] == LINK and node[1] not in edited and node[1] not in state.problems:
            relinked.pop(node[1], None)
    return Changes(*_differing(files, relinked, state), state)


def _differing(
    files: ScanFiles, relinked: dict[str, FileChange | None], state: ScanState
) -> tuple[list[FileChange], list[str]]:
    """The files to publish and the paths to remove, which the state then has as published."""
    before = files.before
    # A file that only others read has no facts of its own, but can have a problem.
    relinked |= {p: FileChange(p, FileFacts()) for p in state.problems if not files.listed.get(p)}
    relinked |= {folder: FileChange(folder, _VENDORED) for folder in state.vendored}
    not_carried = {*filterfalse(files.listed.get, before.published), *relinked}
    state.published = dict(before.published)
    for path in not_carried:
        state.published.pop(path, None)
    state.stale = before.stale - not_carried
    changed = []
    for path, linked in relinked.items():
        file = _outcome(path, linked, before, state)
        if file.stale:
            state.stale.add(path)
        if file.facts != FileFacts() or file.value_hash or file.problem:
            state.published[path] = (file == linked and files.digests.get(path)) or _digest(file)
            if state.published[path] != before.published.get(path):
                changed.append(file)
    removed = (p for p in not_carried if p in before.published and p not in state.published)
    return changed, sorted(removed)


def _digest(file: FileChange) -> bytes:
    return value_hash(msgspec.msgpack.encode(file))[:12]


def _note_files(
    state: ScanState, files: ScanFiles, position: Callable[[Node], int | None], touched: set[str]
) -> None:
    """Give the state the blob id and any problem of each file that linking rests on."""
    before = files.before
    state.blobs = dict(files.blobs)
    # A file that has a reader is always looked at.
    doubtful = filterfalse(files.listed.get, files.blobs)
    for path in [path for path in doubtful if position((FILE, path)) is None]:
        del state.blobs[path]

    def is_untouched(path: str) -> bool:
        """What this scan did not look at again is as the last one found it."""
        return path in state.blobs and path not in touched

    state.problems = {p: why for p, why in before.problems.items() if is_untouched(p)}
    state.problems |= {p: why for p, why in files.problems.items() if p in state.blobs}
    state.problems |= _unlisted(files)
    state.last_good = {p: blob for p, blob in before.last_good.items() if is_untouched(p)}
    state.last_good |= files.last_good


def _lost(before: ScanState, state: ScanState) -> set[str]:
    """The unreadable files that were once readable, and whose reading from then is not cached."""
    return {
        path
        for path in state.problems.keys() - state.last_good.keys()
        if path in before.stale or (path in before.blobs and path not in before.problems)
    }


def _outcome(
    path: str, linked: FileChange | None, before: ScanState, state: ScanState
) -> FileChange:
    problem = state.problems.get(path)
    from_last_good = path in state.last_good
    had_good_facts = path in before.published and (
        path in before.stale or path not in before.problems
    )
    if linked is None or (problem and had_good_facts and not from_last_good):
        facts = None if had_good_facts else FileFacts()
        return FileChange(path, facts, problem=problem, stale=had_good_facts)
    return replace(linked, problem=problem, stale=from_last_good)


def _link_all(
    tree: Tree, files: ScanFiles, paths: Collection[str], sharing: Sharing, revision: Revision
) -> dict[str, FileChange | None]:
    """Keep pace with the workers: a test that needs a later file is put off until that is read."""
    queue = sorted((turn_of(path), path) for path in paths)
    linked: dict[str, FileChange | None] = {path: None for _, path in queue}
    while queue:
        turn, path = heappop(queue)
        # Production code looks at much of the rest, and would be put off again and again.
        files.last_turn = None if role_of(path) is Role.PRODUCTION else turn
        try:
            if sharing.has_linked(path):
                file = linked[path] = sharing.linked[path]
            else:
                file = linked[path] = tree.evaluate((LINK, path), _link, tree, files, path)
        except NotReadYet as later:
            heappush(queue, (later.turn, path))
            continue
        revision.catch_up()
        if file and file.value_hash:
            files.digests[path] = _digest(file)
            if not files.before.version and path not in files.problems:
                files.new_files.append(file)
    files.last_turn = None
    return linked


def _link(tree: Tree, files: ScanFiles, path: str) -> FileChange | None:
    try:
        linked = link_file(tree, path, files.readers_of(path))
    except SourceError:
        raise
    except Malformed as error:
        # It, or a file that it builds on, cannot be parsed at present.
        files.problems.setdefault(path, str(error).removeprefix(f"{path}: "))
        return None
    except Exception as error:
        # One linker's bug costs one file.
        files.problems[path] = f"linking it failed ({type(error).__name__})"
        return None
    finally:
        if role_of(path) is not Role.PRODUCTION:
            # Other files seldom look at a test.
            files.forget_decoded(path)
    facts = FileFacts(linked.provides, linked.uses, linked.blind)
    if not linked.code:
        return FileChange(path, facts)
    value = code.encode(linked.code)
    files.new_values.append((digest := value_hash(value), value))
    graph = without_docs(linked.code)
    graph_hash = digest if graph is linked.code else value_hash(code.encode(graph))
    return FileChange(path, facts, digest.hex(), graph_hash.hex())


def _changed_inputs(files: ScanFiles, edited: set[str]) -> set[Node]:
    came_or_went = files.came_or_went
    changed: set[Node] = {(FILE, path) for path in edited | came_or_went}
    changed |= {(EXISTS, path) for path in came_or_went}
    return changed | {(LISTING,)} if came_or_went else changed


def _vendored_folders(files: ScanFiles) -> list[str]:
    """The outermost folders of copies, whose files are not read."""
    folders = {folder_of(path) for path, readers in files.listed.items() if not readers}
    vendored = {
        above
        for folder in folders
        if role_of(f"{folder}/") is not Role.PRODUCTION
        for above in folders_above(f"{folder}/")
        if role_of(f"{above}/") is Role.VENDORED
    }
    return sorted(folder for folder in vendored if folder_of(folder) not in vendored)


def _unlisted(files: ScanFiles) -> dict[str, str]:
    return {
        folder or ROOT: f"this folder cannot be listed: {cause}"
        for folder, cause in files.listing.unlisted.items()
    }
