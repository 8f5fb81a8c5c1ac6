"""From two sources to the facts in which they differ."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from graphcore.facts import FileFacts
from graphcore.trials import Trial
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import is_source, reading_of
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.roles import role_of
from repomesh_scanner.scan.cached import CachedReadings, Load, in_thread
from repomesh_scanner.scan.changes import Changes
from repomesh_scanner.scan.examine import compare
from repomesh_scanner.scan.files import UNAVAILABLE, ScanFiles
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Source
from repomesh_scanner.trial.inside import shifts_inside


@dataclass(frozen=True)
class Stored:
    """What the store has of a repository, for a trial to start from."""

    generation: int
    state: ScanState
    readings: Load


@dataclass(frozen=True)
class TrialScan:
    trial: Trial
    # The paths that came, went or were edited, among those that are read.
    changed: list[str]
    # The changed files that leave the result in doubt, with the causes.
    unreadable: dict[str, str]
    # Those whose trouble does not: they provide nothing, or the change mends them.
    doubtful: dict[str, str]


async def scan_trial(
    repo_id: UUID, url: str, base: Source, head: Source, stored: Stored | None, workers: Workers
) -> TrialScan:
    """With nothing stored to start from, the base is read whole."""
    readings = CachedReadings(stored.readings if stored else None)
    start = stored.state if stored else ScanState()
    old = await asyncio.to_thread(ScanFiles, base, url, start, readings)
    to_base = await compare(old, workers)
    base_state = to_base.state or start
    new = await asyncio.to_thread(ScanFiles, head, url, start if stored else base_state, readings)
    to_head = await compare(new, workers)
    head_state = to_head.state or (start if stored else base_state)

    came_or_went = old.listed.keys() ^ new.listed.keys()
    changed = sorted(
        path
        for path in base_state.blobs.keys() | head_state.blobs.keys()
        if path in came_or_went
        or (path in new and new.blob_id(path) != old.blob_id(path))
        or UNAVAILABLE in (base_state.blobs.get(path), head_state.blobs.get(path))
    )
    # A folder that cannot be listed has no blob, and may hold any change.
    unchanged = head_state.blobs.keys() - set(changed)
    problems = {path: why for path, why in head_state.problems.items() if path not in unchanged}
    problems |= await in_thread(dict, _misread(old, new, changed))
    unreadable = {p: why for p, why in problems.items() if role_of(p) is Role.PRODUCTION}
    doubtful = {p: why for p, why in problems.items() if p not in unreadable}
    for path in base_state.problems.keys() & set(changed) - problems.keys():
        # Content that the clone lacks is not a fault that the change mends.
        kept = unreadable if base_state.blobs.get(path) == UNAVAILABLE else doubtful
        kept[path] = f"at the base, {base_state.problems[path]}"

    inside = await in_thread(shifts_inside, repo_id, old, new, base_state, changed)
    if stored:
        trial = Trial(repo_id, stored.generation, {}, _layer(to_base), _layer(to_head), inside)
    else:
        trial = Trial(repo_id, None, _layer(to_base), {}, _layer(to_head), inside)
    return TrialScan(trial, changed, unreadable, doubtful)


def _layer(changes: Changes) -> dict[str, FileFacts]:
    edited = {file.path: file.facts for file in changes.files if file.facts is not None}
    return edited | dict.fromkeys(changes.removed, FileFacts())


def _misread(old: ScanFiles, new: ScanFiles, changed: list[str]) -> Iterator[tuple[str, str]]:
    """Source is read in spite of faults, and what a fault hides would pass for removed."""
    trees = Tree(old), Tree(new)
    for path in filter(is_source, changed):
        was, now = (reading_of(tree, path) for tree in trees)
        if now.skipped and was.line_count and not was.skipped:
            yield path, f"it was read at the base, and is now {now.skipped}"
        elif len(now.syntax_errors) > len(was.syntax_errors):
            line = next(n for n in (*now.syntax_errors, 0) if n not in was.syntax_errors)
            yield path, f"it has a syntax error at line {line or now.syntax_errors[0]}"
