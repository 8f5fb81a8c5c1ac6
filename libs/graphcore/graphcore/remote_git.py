"""Run git in a repository of our own making, where it may talk to a server."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from graphcore.errors import RepomeshError
from graphcore.identity.urls import without_credentials


class GitError(RepomeshError):
    """Git could not start, failed, or ran out of time."""


def run_git(
    arguments: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    seconds: int,
    locks: Sequence[int] = (),
) -> str:
    """Its output. It asks nobody for a password, and holds the open `locks` while it lives."""
    command = arguments[2 if arguments[0] == "-c" else 0]
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env={**environment, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            pass_fds=locks,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git {command} took over {seconds} seconds") from None
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        # Lines from the server are left out: it may echo what it was sent.
        lines = done.stderr.decode(errors="replace").splitlines()
        cause = next((line[7:] for line in lines if line.startswith(("fatal: ", "error: "))), "")
        raise GitError(f"git {command} failed: {without_credentials(cause)[:300]}")
    return done.stdout.decode(errors="replace").strip()
