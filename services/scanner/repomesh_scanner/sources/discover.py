"""Find the repositories at or below a path."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from repomesh_scanner.patterns import matcher
from repomesh_scanner.sources import SourceError, require_folder, shown_path
from repomesh_scanner.sources.git import Git, is_git
from repomesh_scanner.sources.walk import NEVER_SOURCE

MAX_GROUP_DEPTH = 20

# A folder that has one of these inside is a project, not a group of projects.
_PROJECT_FOLDERS = {"src", ".github"}


@dataclass(frozen=True)
class Found:
    path: Path
    # Names to give it, best first: its folder's, then that behind more and more of its parents'.
    names: tuple[str, ...]
    origin: str | None


def discover(path: Path) -> list[Found]:
    """A repository itself, or each repository in a folder, through any group folders."""
    require_folder(path)
    return [_describe(folder) for folder in _repos(path.resolve(), 0)]


def find_folders(paths: Iterable[Path]) -> list[Found]:
    return [found for path in paths for found in discover(path)]


def is_empty(folder: Path) -> bool:
    """Whether it is known to hold no file, at any depth."""
    errors: list[OSError] = []
    return not any(files for _, _, files in os.walk(folder, onerror=errors.append)) and not errors


def _repos(folder: Path, depth: int) -> Iterator[Path]:
    if _is_group(folder, depth):
        for child in _children(folder)[0]:
            yield from _repos(child, depth + 1)
    else:
        yield folder


def _is_group(folder: Path, depth: int) -> bool:
    folders, files = _children(folder)
    if not folders or depth >= MAX_GROUP_DEPTH or is_git(folder):
        return False
    if any(_holds_git(child, depth + 1) for child in folders):
        return True
    # With no git to go by, a folder is a group unless it looks like a project itself.
    if _has_manifest(folder) or any((folder / name).is_dir() for name in _PROJECT_FOLDERS):
        return False
    return depth == 0 or (not files and all(map(_holds_project, folders)))


def _holds_git(folder: Path, depth: int) -> bool:
    if is_git(folder):
        return True
    if depth >= MAX_GROUP_DEPTH or _has_manifest(folder):
        return False
    return any(_holds_git(child, depth + 1) for child in _children(folder)[0])


def _holds_project(folder: Path) -> bool:
    folders, files = _children(folder)
    return _has_manifest(folder) or (not files and any(map(_has_manifest, folders)))


def _has_manifest(folder: Path) -> bool:
    # Imported here because checkouts are told apart without loading the readers.
    from repomesh_scanner.readers.catalog import COMPONENT_PATTERNS

    return any(map(matcher(COMPONENT_PATTERNS), _children(folder)[1]))


def _children(folder: Path) -> tuple[list[Path], list[str]]:
    """A folder's subfolders and the names of its files, less hidden ones and symlinks."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        # It is then taken for a repository, and its scan reports the cause.
        return [], []
    folders = [
        Path(entry)
        for entry in entries
        if entry.is_dir(follow_symlinks=False) and entry.name not in NEVER_SOURCE
        # An organisation's `.github` repository is hidden by name only.
        if not entry.name.startswith(".") or is_git(Path(entry))
    ]
    files = [e.name for e in entries if e.is_file(follow_symlinks=False) and e.name[0] != "."]
    return folders, files


def _describe(folder: Path) -> Found:
    parts = [shown_path(os.fsencode(part)) for part in folder.parts[1:]] or ["root"]
    parts[-1] = parts[-1].removesuffix(".git") or parts[-1]
    names = tuple("/".join(parts[-length:]) for length in range(1, len(parts) + 1))
    try:
        return Found(folder, names, Git(folder).origin() if is_git(folder) else None)
    except SourceError:
        # Its scan fails in the same way, and reports the cause.
        return Found(folder, names, None)
