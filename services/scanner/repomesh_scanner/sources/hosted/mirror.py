"""A private bare copy of a repository on a plain git server.

It holds env and config files, so it lasts for one scan or one reading of history and no longer.
"""

import asyncio
import base64
import fcntl
import os
import re
import shlex
import shutil
import tempfile
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from graphcore.hosts import Place
from graphcore.hosts.settings import HostConfig
from graphcore.identity.urls import canonical_url
from graphcore.model import Repo
from graphcore.remote_git import GitError, run_git
from graphcore.serving.background import repeating
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.git import Git

FETCH_SECONDS = 1800

_WANTED = "refs/mirror/wanted"
_EVERYTHING = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_PLAIN_NAME = re.compile(r"\w[\w./-]*")
_PLAIN_PATH = re.compile(r"(?:\w+://[^/]+/|[^/:]+:/?)((?:[\w~][\w.~+-]*/)*[\w.~+-]+)/?")
_INHERITED_GIT = ("GIT_SSL_CAINFO", "GIT_SSL_CAPATH")


class Mirror:
    def __init__(self, home: Path, repo: Repo, place: Place) -> None:
        self._remote = _remote(repo, place)
        self._environment = _environment(place.config)
        parent = _folder_of_mirrors(home)
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        prune_mirrors(home)
        # With the parent locked, no pruning sees the new folder before that is locked too.
        guard = _lock(parent)
        try:
            self._folder = Path(tempfile.mkdtemp(dir=parent))
            self._lock = _lock(self._folder)
        finally:
            os.close(guard)
        self.git = Git(self._folder)

    def head(self) -> str | None:
        """The commit of the server's default branch. None for a repository that has no commit."""
        self._run("init", "-q", "--bare", "--template=")
        listed = self._run("ls-remote", "--", self._remote, "HEAD")
        if found := re.search(r"(?m)^([0-9a-f]+)\tHEAD$", listed):
            return found[1]
        if self._run("ls-remote", "--", self._remote):
            raise SourceError("its default branch does not exist; choose one on its host")
        return None

    def fetch(self, rev: str, depth: int) -> str:
        """Fetch a revision with at least so many generations of commits, and return its commit."""
        self._run("init", "-q", "--bare", "--template=")
        fetch = ("fetch", "-q", "--no-tags", "--no-write-fetch-head")
        if _PLAIN_NAME.fullmatch(rev):
            with suppress(SourceError):
                self._run(*fetch, f"--depth={depth}", "--", self._remote, f"+{rev}:{_WANTED}")
                if commit := self.git.commit_of(_WANTED):
                    return commit
        # A server cannot be asked for a short hash or `main~2`, and some serve no shallow copy.
        self._run(*fetch, "--", self._remote, *_EVERYTHING)
        if commit := self.git.commit_of(rev):
            return commit
        raise SourceError(f"it has no revision {rev!r}")

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        os.close(self._lock)

    def _run(self, *arguments: str) -> str:
        try:
            return run_git(arguments, self._folder, self._environment, FETCH_SECONDS, [self._lock])
        except GitError as error:
            raise SourceError(str(error)) from error


def pruning_mirrors(home: Path) -> AbstractAsyncContextManager[None]:
    return repeating(600, mirrors=lambda: asyncio.to_thread(prune_mirrors, home))


def prune_mirrors(home: Path) -> None:
    """Delete the mirrors that killed scanners left: those whose lock nobody holds."""
    if not (parent := _folder_of_mirrors(home)).is_dir():
        return
    guard = _lock(parent)
    try:
        for folder in parent.iterdir():
            with suppress(BlockingIOError, FileNotFoundError):
                os.close(_lock(folder, fcntl.LOCK_NB))
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.close(guard)


def _folder_of_mirrors(home: Path) -> Path:
    return home / "mirrors"


def _lock(folder: Path, options: int = 0) -> int:
    """A descriptor that holds the folder's lock until it is closed."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | options)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _remote(repo: Repo, place: Place) -> str:
    """Always on the configured server. The URL that was given only spells the path."""
    server = urlsplit(place.config.url)
    if given := _PLAIN_PATH.fullmatch(repo.clone_url or ""):
        spelled = f"{server.scheme}://{server.netloc}/{given[1]}"
        if canonical_url(spelled) == repo.url:
            return spelled
    return f"{place.config.url.rstrip('/')}/{quote(place.path)}"


def _environment(config: HostConfig) -> dict[str, str]:
    """The token travels in the environment, since anyone can read a command line."""
    settings = {
        "credential.helper": "",
        # Git would send the token on to wherever it is redirected.
        "http.followRedirects": "false",
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": "120",
        "maintenance.auto": "false",
        # One pack is quicker to write and to delete than a file for each object.
        "fetch.unpackLimit": "1",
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
        "GIT_DIR": ".",
        "GIT_SSH_COMMAND": shlex.join(ssh),
    }
