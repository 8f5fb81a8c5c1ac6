"""Put read-only copies of upstream repositories beside a workspace, on the agent's machine."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from graphcore.errors import RepomeshError
from graphcore.identity.urls import canonical_url
from graphcore.model import Model
from graphcore.remote_git import run_git
from repomesh_operations.agents.checkout import CheckoutPlan, LeftOut, Upstream

# Lists the copies in a folder. Nothing else in it is ever replaced or deleted.
MARKER = ".repomesh-checkout"
FETCH_SECONDS = 600

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class Copy(Model):
    name: str
    path: str
    commit: str | None


class CheckedOut(Model):
    copies: list[Copy] = []
    withheld: list[LeftOut] = []
    failed: list[LeftOut] = []


def beside(workspace: Path) -> Path:
    """Hidden, so that a scan of the folder around it takes no copy for a repository."""
    workspace = workspace.resolve()
    return workspace.parent / f".{workspace.name}.upstream"


def fetch(repo: Upstream, folder: Path) -> str | None:
    """Fill a folder from the git host, with this machine's own credentials. Returns the commit."""
    if repo.url.startswith("local://"):
        raise RepomeshError("it has no origin, and its folder is not on this machine")
    url = repo.clone_url if canonical_url(repo.clone_url or "") == repo.url else None
    wanted = repo.commit if re.fullmatch("[0-9a-f]{40,64}", repo.commit or "") else "HEAD"
    # A hook that runs this has the variables of its own repository set.
    inherited = {k: v for k, v in os.environ.items() if k != "GIT_INDEX_FILE"}
    with tempfile.TemporaryDirectory() as objects:
        environment = inherited | {"GIT_DIR": objects, "GIT_WORK_TREE": str(folder)}

        def git(*arguments: str) -> str:
            return run_git(arguments, folder, environment, FETCH_SECONDS)

        git("init", "-q", "--template=")
        git("fetch", "-q", "--depth=1", "--", url or f"https://{repo.url}", str(wanted))
        # A link could lead out of the copy, and so becomes a plain file.
        git("-c", "core.symlinks=false", "read-tree", "--reset", "-u", "FETCH_HEAD")
        return git("rev-parse", "FETCH_HEAD")


def place_copies(
    plan: CheckoutPlan, into: Path, fill: Callable[[Upstream, Path], str | None] = fetch
) -> CheckedOut:
    """Copies that are no longer allowed are deleted. One that cannot be had keeps its old state."""
    into = into.resolve()
    marker = into / MARKER
    earlier = set(marker.read_text().split()) if marker.exists() else set()
    repos = {re.sub(r"^\.", "%2E", quote(repo.name, safe="@+")): repo for repo in plan.allowed}
    if taken := sorted(name for name in repos.keys() - earlier if os.path.lexists(into / name)):
        raise RepomeshError(f"{into / taken[0]} exists and is no copy. Choose another folder.")
    if repos or earlier:
        into.mkdir(parents=True, exist_ok=True)
        for each in into.iterdir():
            if each.name in earlier - repos.keys():
                _remove(each)
        marker.write_text("".join(f"{name}\n" for name in repos))
    copies, failed = [], []
    for name, repo in repos.items():
        try:
            commit = _replace(into / name, repo, fill)
            copies.append(Copy(name=repo.name, path=str(into / name), commit=commit))
        except (RepomeshError, OSError) as error:
            failed.append(LeftOut(name=repo.name, reason=str(error)))
    return CheckedOut(copies=copies, withheld=plan.withheld, failed=failed)


def _replace(
    folder: Path, repo: Upstream, fill: Callable[[Upstream, Path], str | None]
) -> str | None:
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        fresh = Path(scratch, "copy")
        fresh.mkdir()
        commit = fill(repo, fresh)
        _remove(folder)
        fresh.rename(folder)
    for path in (*folder.rglob("*"), folder):
        path.chmod(path.stat().st_mode & ~_WRITABLE)
    return commit


def _remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        for inner, _, _ in os.walk(folder):
            Path(inner).chmod(0o700)
        shutil.rmtree(folder)
