"""A repository on a plain git server, fetched into a private bare mirror."""

import asyncio
import base64
import fcntl
import os
import re
import shlex
import shutil
import subprocess
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit
from uuid import UUID

from graphcore.hosts import Place
from graphcore.hosts.model import Entry, Tree
from graphcore.hosts.settings import HostConfig
from graphcore.identity.urls import canonical_url, without_credentials
from graphcore.model import Repo
from graphcore.serving.background import repeating
from graphcore.store import Pool, texts
from graphcore.store.queries import load_queries
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.git import Git, is_git
from repomesh_scanner.sources.hosted.texts import keep_texts
from repomesh_scanner.sources.objects import Blobs, CommitSource

FETCH_SECONDS = 1800

_SQL = load_queries(__file__)
_DEFAULT_BRANCH = "refs/mirror/default"
_PLAIN_PATH = re.compile(r"(?:\w+://[^/]+/|[^/:]+:/?)((?:[\w~][\w.~+-]*/)*[\w.~+-]+)/?")
_INHERITED_GIT = ("GIT_SSL_CAINFO", "GIT_SSL_CAPATH")


async def open_mirror(
    pool: Pool, home: Path, repo: Repo, place: Place, rev: str | None, keep: bool = True
) -> CommitSource:
    folder = _folder_of(home, repo.id)
    has_commits = await asyncio.to_thread(_update, folder, _remote(repo, place), place.config, rev)
    git = Git(folder)
    name = rev or (_DEFAULT_BRANCH if has_commits else None)
    # Pinned, since another scan may fetch meanwhile.
    commit = name and await asyncio.to_thread(git.commit_of, name)
    source = CommitSource(git, commit or name)
    earlier = await texts.load_tree(pool, repo.id)
    if keep and commit != earlier.commit:
        sizes = (await asyncio.to_thread(source.listing)).sizes
        tree = Tree(commit, {path: Entry(source.blob_id(path), sizes[path]) for path in sizes})
        blobs = Blobs(git)
        try:
            await keep_texts(pool, repo.id, tree, earlier, blobs.read)
        finally:
            blobs.close()
    return source


def mirror_with(home: Path, repo: Repo, place: Place, commit: str) -> Git:
    """The mirror, fetched only if it lacks the commit, as when another scanner scanned that."""
    folder = _folder_of(home, repo.id)
    if not is_git(folder) or Git(folder).commit_of(commit) is None:
        _update(folder, _remote(repo, place), place.config, commit)
    return Git(folder)


def pruning_mirrors(pool: Pool, home: Path) -> AbstractAsyncContextManager[None]:
    return repeating(600, mirrors=lambda: prune_mirrors(pool, home))


async def prune_mirrors(pool: Pool, home: Path) -> None:
    """Delete the mirrors of removed repositories. Each scanner has its own to delete."""
    for (repo_id,) in await pool.fetch(_SQL["removed"]):
        if (folder := _folder_of(home, repo_id)).exists():
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


def _folder_of(home: Path, repo_id: UUID) -> Path:
    return home.expanduser() / "mirrors" / f"{repo_id}.git"


def _remote(repo: Repo, place: Place) -> str:
    """Always on the configured server. The URL that was given only spells the path."""
    server = urlsplit(place.config.url)
    if given := _PLAIN_PATH.fullmatch(repo.clone_url or ""):
        spelled = f"{server.scheme}://{server.netloc}/{given[1]}"
        if canonical_url(spelled) == repo.url:
            return spelled
    return f"{place.config.url.rstrip('/')}/{quote(place.path)}"


def _update(folder: Path, remote: str, config: HostConfig, rev: str | None) -> bool:
    """Fetch, and return whether the remote has any commit."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    with folder.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)

        def git(*arguments: str) -> bytes:
            return _run(folder, _environment(config), lock.fileno(), arguments)

        # Git inherits the lock, so its own lock files can only be left from a crash.
        for stale in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
            stale.unlink()
        git("init", "-q", "--bare", "--template=")
        everything = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"] if rev else []
        try:
            options = ["-q", "--prune", "--no-tags", "--no-write-fetch-head"]
            git("fetch", *options, "--", remote, f"+HEAD:{_DEFAULT_BRANCH}", *everything)
        except SourceError:
            with suppress(SourceError):
                if not git("ls-remote", "--", remote):
                    git("update-ref", "-d", _DEFAULT_BRANCH)
                    return False
            raise
    return True


def _run(folder: Path, environment: dict[str, str], lock: int, arguments: tuple[str, ...]) -> bytes:
    try:
        done = subprocess.run(
            ["git", "--git-dir=.", *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            pass_fds=(lock,),
            timeout=FETCH_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SourceError(f"git {arguments[0]} took over {FETCH_SECONDS} seconds") from None
    except OSError as error:
        raise SourceError(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        # Lines from the server are left out: it may echo what it was sent.
        lines = done.stderr.decode(errors="replace").splitlines()
        cause = next((line for line in lines if line.startswith("fatal: ")), "")
        raise SourceError(f"git {arguments[0]} failed: {without_credentials(cause[7:300])}")
    return done.stdout


def _environment(config: HostConfig) -> dict[str, str]:
    """The token travels in the environment, since anyone can read a command line."""
    settings = {
        "credential.helper": "",
        # Git would send the token on to wherever it is redirected.
        "http.followRedirects": "false",
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": "120",
        "gc.autoDetach": "false",
        "maintenance.autoDetach": "false",
    }
    if config.token:
        pair = f"{config.username}:{config.token.get_secret_value()}".encode()
        settings["http.extraHeader"] = f"Authorization: Basic {base64.b64encode(pair).decode()}"
    ssh = ["ssh", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10"]
    if config.ssh_key_file:
        ssh += ["-o", "IdentitiesOnly=yes", "-i", str(config.ssh_key_file)]
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _INHERITED_GIT or not name.startswith(("GIT_", "REPOMESH_", "SSH_ASKPASS"))
    }
    for index, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment | {
        "GIT_CONFIG_COUNT": str(len(settings)),
        "GIT_ALLOW_PROTOCOL": urlsplit(config.url).scheme,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_SSH_COMMAND": shlex.join(ssh),
        "LC_ALL": "C",
    }
