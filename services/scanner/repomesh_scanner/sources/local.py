"""Choose how to read a repository on this machine."""

from pathlib import Path

from repomesh_scanner.sources import Source, SourceError
from repomesh_scanner.sources.folder import FolderSource, StatCache
from repomesh_scanner.sources.git import Git, is_git
from repomesh_scanner.sources.objects import CommitSource


def open_local(folder: Path, rev: str | None, known: StatCache) -> Source:
    try:
        if not folder.is_dir():
            raise SourceError("its folder is gone; if the repository is too, `repomesh remove` it")
    except OSError as error:
        raise SourceError(f"its folder cannot be read: {error.strerror}") from error
    git = Git(folder) if is_git(folder) else None
    if git is None and rev:
        raise SourceError("it is a plain folder, which has no revisions")
    if git and (rev or not git.has_work_tree):
        return CommitSource(git, rev)
    return FolderSource(folder, git, known)
