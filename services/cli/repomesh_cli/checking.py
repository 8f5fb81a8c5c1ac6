"""Scan the changes in folders of this machine, and have the graph judge them."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from graphcore.errors import RepomeshError
from graphcore.identity.urls import local_url
from repomesh_cli.session import Session
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Asker
from repomesh_operations.graph.gaps import Gap, GapKind
from repomesh_operations.history.companions import MAX_PATHS, CompanionsRequest, companions
from repomesh_operations.history.together import CoChange
from repomesh_operations.questions.check.model import (
    WAIVERS_NAME,
    Checked,
    CheckedRepo,
    CheckRequest,
)
from repomesh_operations.questions.check.operation import GRAPH_MOVED, check
from repomesh_operations.questions.check.preparing import UnreadableChangeError, prepared
from repomesh_operations.questions.check.target import Target, TargetRequest, check_target
from repomesh_operations.questions.rules.file import DEFAULT_NAME
from repomesh_operations.questions.rules.model import Rules
from repomesh_operations.registry.local import repo_in_folder
from repomesh_scanner import cache
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Source, SourceError, contents_of
from repomesh_scanner.sources.discover import Found, discover
from repomesh_scanner.sources.git import is_git
from repomesh_scanner.sources.local import open_local
from repomesh_scanner.trial.revisions import find_revisions
from repomesh_scanner.trial.scan import Stored, scan_trial

# A watcher or a webhook may scan a repository between its trial and the verdict.
ATTEMPTS = 3


@dataclass(frozen=True)
class Wanted:
    paths: Sequence[Path]
    # Each `REV`, for all repositories, or `NAME=REV`.
    bases: Sequence[str]
    heads: Sequence[str] = ()
    # What the graph calls the one repository, if its origin does not tell.
    repo: str | None = None
    # In place of each repository's own.
    rules: Rules | None = None


async def check_folders(asker: Asker, workers: Workers, wanted: Wanted) -> Checked:
    folders, left_out = _checkouts(wanted.paths)
    if wanted.repo and len(folders) > 1:
        raise RepomeshError("--repo names one repository, and the paths hold several.")
    targets = [(found, await _target(asker, found, wanted.repo)) for found in folders]
    names = [target.name for _, target in targets]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise RepomeshError(f"Two of the folders are checkouts of {twice}. Give one.")
    bases, heads = _by_repo(wanted.bases, names), _by_repo(wanted.heads, names)
    for attempt in reversed(range(ATTEMPTS)):
        repos, gaps, unchanged = [], list(left_out), list[CoChange]()
        for found, target in targets:
            revs = bases.get(target.name), heads.get(target.name)
            try:
                repo, left = await _scan(asker, workers, found.path, target, *revs, gaps)
            except (SourceError, UnreadableChangeError) as error:
                raise RepomeshError(f"{target.name}: {error}") from None
            unchanged += left
            repos.append(repo.model_copy(update={"rules": wanted.rules or repo.rules}))
        try:
            checked = await asker.ask(check, CheckRequest(repos=repos))
            break
        except RefusalError as refusal:
            if refusal.code != GRAPH_MOVED or not attempt:
                raise
    return Checked(findings=checked.findings, gaps=[*gaps, *checked.gaps], unchanged=unchanged)


def _checkouts(paths: Sequence[Path]) -> tuple[list[Found], list[Gap]]:
    """The git repositories at the paths, and a gap for each plain folder beside them."""
    every: dict[Path, Found] = {}
    for path in paths:
        inside = {found.path: found for found in discover(_root(path))}
        if not any(map(is_git, inside)):
            raise RepomeshError(
                f"{path.resolve()} is a plain folder, which has no revisions. Give a git checkout."
            )
        every |= inside
    message = "it is a plain folder, which has no revisions, so its changes are not checked"
    plain = [found for found in every.values() if not is_git(found.path)]
    gaps = [Gap(kind=GapKind.LIMIT, message=message, repo=found.names[0]) for found in plain]
    return [found for found in every.values() if found not in plain], gaps


def _root(path: Path) -> Path:
    """The checkout that a folder is in, unless it is a folder of checkouts."""
    folder = path.resolve()
    if folder.is_dir() and not any(is_git(found.path) for found in discover(folder)):
        return next(filter(is_git, folder.parents), path)
    return path


async def _target(asker: Asker, found: Found, name: str | None) -> Target:
    if isinstance(asker, Session) and not name and not found.origin:
        name = await repo_in_folder(asker.pool, asker.caller.org_id, found.path)
    reference = name or found.origin or local_url(found.names[0])
    return await asker.ask(check_target, TargetRequest(repo=reference))


def _by_repo(revs: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    named = {name: rev for name, mark, rev in (each.partition("=") for each in revs) if mark}
    common = [rev for rev in revs if "=" not in rev]
    if stranger := next((name for name in named if name not in names), None):
        raise RepomeshError(f"{stranger!r} is not among the repositories: {', '.join(names)}.")
    if len(common) > 1:
        raise RepomeshError("Give one revision for all repositories, and others as NAME=REV.")
    return (dict.fromkeys(names, common[0]) if common else {}) | named


async def _scan(
    asker: Asker,
    workers: Workers,
    folder: Path,
    target: Target,
    base: str | None,
    head: str | None,
    gaps: list[Gap],
) -> tuple[CheckedRepo, list[CoChange]]:
    if base is None:
        raise SourceError(f"it has no base. Add --base {target.name}=REV.")
    revisions = find_revisions(folder, base, head)
    stored, stat_cache = None, {}
    if isinstance(asker, Session):
        org_id = asker.caller.org_id
        if kept := await cache.load_base(asker.pool, org_id, target.id):
            await cache.load_memo(asker.pool, kept)
            readings = partial(cache.load_readings, asker.pool, org_id)
            stored, stat_cache = Stored(kept.repo.generation, kept.state, readings), kept.stat_cache
    with (
        closing(open_local(folder, revisions.base, {})) as old,
        closing(open_local(folder, revisions.head, stat_cache)) as new,
    ):
        scan = await scan_trial(target.id, target.url, old, new, stored, workers)
        files = contents_of(new, (DEFAULT_NAME, WAIVERS_NAME))
        unchanged = await _unchanged(asker, target, scan.changed, old, new)
    repo, unread = prepared(target.name, scan.trial, scan.unreadable, scan.doubtful, files)
    gaps += unread
    if revisions.caveat:
        gaps.append(Gap(kind=GapKind.LIMIT, message=revisions.caveat, repo=target.name))
    return repo, unchanged


async def _unchanged(
    asker: Asker, target: Target, changed: list[str], old: Source, new: Source
) -> list[CoChange]:
    """The files that usually change with these, and did not. A bulk change is like no other."""
    if not 0 < len(changed) <= MAX_PATHS:
        return []
    usual = await asker.ask(companions, CompanionsRequest(repo=str(target.id), paths=changed))
    found = []
    # `changed` holds only the files that a scan reads.
    for file in usual.files:
        with suppress(KeyError, OSError):
            found += [file] if old.blob_id(file.path) == new.blob_id(file.path) else []
    return found
