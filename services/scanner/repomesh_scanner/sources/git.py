"""Run git on a repository that is not trusted."""

import os
import subprocess
import tempfile
from pathlib import Path

from graphcore.identity.urls import canonical_url, without_credentials
from graphcore.limits import MAX_FILES, TOO_MANY_FILES
from repomesh_scanner.sources import SourceError


def is_git(folder: Path) -> bool:
    """Whether a folder is a checkout or a bare repository."""

    def has(name: str) -> bool:
        return os.access(folder / name, os.F_OK)

    return has(".git") or (has("HEAD") and has("objects"))


class Git:
    """Only plumbing that runs no filter, hook, monitor or transport of the repository's config."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.has_work_tree = (folder / ".git").exists()
        # Naming both overrides `core.worktree`, and lets git read another user's checkout.
        place = ["--git-dir=.git", "--work-tree=."] if self.has_work_tree else ["--git-dir=."]
        self._command = ["git", *place, "-c", "core.fsmonitor=false", "--no-replace-objects"]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        # With no protocol allowed, a partial clone cannot start a transport for a missing blob.
        self._environment = {**inherited, "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}

    def start(self, *arguments: str, stderr: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                [*self._command, *arguments],
                cwd=self.folder,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except OSError as error:
            raise SourceError(f"cannot run git: {error.strerror}") from error

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Exit status 1 is git's "nothing found", and gives no output."""
        process = self.start(*arguments)
        output, errors = process.communicate(stdin)
        _check(arguments[0], process.returncode, errors)
        return output

    def files(self, *arguments: str) -> list[bytes]:
        """The rows of a `-z` listing. Trees can repeat, so a tiny repository can list billions."""
        chunks, count = [], 0
        with tempfile.TemporaryFile() as errors:
            with self.start(*arguments, stderr=errors.fileno()) as process:
                assert process.stdout
                while chunk := process.stdout.read(2**20):
                    chunks.append(chunk)
                    if (count := count + chunk.count(b"\0")) > MAX_FILES:
                        process.kill()
                        raise SourceError(TOO_MANY_FILES)
            errors.seek(0)
            _check(arguments[0], process.returncode, errors.read())
        return b"".join(chunks).split(b"\0")[:-1]

    def commit_of(self, rev: str) -> str | None:
        name = f"{rev}^{{commit}}"
        return (
            self.run("rev-parse", "-q", "--verify", "--end-of-options", name).decode().strip()
            or None
        )

    def origin(self) -> str | None:
        """The canonical URL of `origin`, or of the only remote."""
        entries = self.run("config", "-z", "--get-regexp", r"^remote\..*\.url$").split(b"\0")
        remotes = dict(
            os.fsdecode(entry).partition("\n")[::2] for entry in reversed(entries) if entry
        )
        name = "remote.origin.url" if len(remotes) != 1 else next(iter(remotes))
        if name not in remotes:
            return None
        # This applies `insteadOf` shorthands and contacts nobody.
        remote = name.removeprefix("remote.").removesuffix(".url")
        return canonical_url(remotes[name]) or canonical_url(
            os.fsdecode(self.run("ls-remote", "--get-url", "--", remote))
        )


def _check(command: str, status: int, errors: bytes) -> None:
    if status not in (0, 1):
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise SourceError(f"git {command} failed: {without_credentials(cause)}")
