"""Find the commits of a checkout that people name, such as the two that a check compares."""

from dataclasses import dataclass
from pathlib import Path

from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.git import Git, is_git

_DEEPEN = "Fetch it with `git fetch --unshallow origin`, or clone with full history"


@dataclass(frozen=True)
class Revisions:
    base: str
    # None for the working tree.
    head: str | None
    # Set if the base had to be taken as it stands.
    caveat: str | None = None


def find_revisions(folder: Path, base: str, head: str | None) -> Revisions:
    """The base is where the head forked from it: what it gained since is not the head's doing."""
    git = _git_in(folder)
    named, tip = _commit(git, base), _commit(git, head or "HEAD")
    head_commit = tip if head or not git.has_work_tree else None
    fork = named if named == tip else git.run("merge-base", named, tip).decode().strip()
    if not fork:
        cause = "the clone is too shallow to show" if _is_shallow(git) else "no commit shows"
        caveat = f"{cause} where the head forked from {base}, so the two are compared as they stand"
        return Revisions(named, head_commit, caveat)
    # A head that is named and lies behind the base is a step back.
    return Revisions(named if head and fork == tip else fork, head_commit)


def require_revision(folder: Path, rev: str) -> None:
    _commit(_git_in(folder), rev)


def _git_in(folder: Path) -> Git:
    if not is_git(folder):
        raise SourceError("it is a plain folder, which has no revisions. Give a git checkout.")
    return Git(folder)


def _commit(git: Git, rev: str) -> str:
    if commit := git.commit_of(rev):
        return commit
    if _is_shallow(git):
        raise SourceError(
            f"this shallow clone has no revision {rev!r}. {_DEEPEN} "
            "(`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)."
        )
    if git.commit_of(f"origin/{rev}"):
        raise SourceError(f"it has no revision {rev!r}. Did you mean 'origin/{rev}'?")
    raise SourceError(
        f"it has no revision {rev!r}. Name a branch, tag or commit, after `git fetch` if it is new."
    )


def _is_shallow(git: Git) -> bool:
    return git.run("rev-parse", "--is-shallow-repository").strip() == b"true"
