"""List a folder that git does not track."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from repomesh_scanner.reader import decode_text
from repomesh_scanner.sources import shown_path

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

NEVER_SOURCE = {".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".tox"}

# The ignore files in force, nearest first, each with its folder.
_Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]


def walk(root: Path, unlisted: dict[str, str]) -> Iterator[str]:
    """Yield the paths that no `.gitignore` excludes, noting folders that cannot be listed."""
    from pathspec import GitIgnoreSpec  # slow to load, and most scans are of checkouts

    pending: list[tuple[str, _Ignores]] = [("", ())]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(root / folder)}
            if (file := entries.get(".gitignore")) and file.is_file(follow_symlinks=False):
                lines = decode_text(Path(file).read_bytes()).splitlines()
                ignores = ((folder, GitIgnoreSpec.from_lines(lines)), *ignores)
        except (OSError, ValueError) as error:
            if not folder and isinstance(error, OSError):
                raise
            cause = error.strerror if isinstance(error, OSError) else "its .gitignore is malformed"
            unlisted[shown_path(os.fsencode(folder))] = str(cause)
            continue
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            path = f"{folder}{name}/" if is_folder else folder + name
            if name in NEVER_SOURCE or (ignores and _is_ignored(path, ignores)):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                yield path


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    verdicts = (spec.check_file(path.removeprefix(folder)).include for folder, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
