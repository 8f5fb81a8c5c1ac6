"""A commit, read from git's objects."""

import errno
import subprocess
from collections.abc import Iterator

from repomesh_scanner.sources import Listing, SourceError, shown_path
from repomesh_scanner.sources.git import Git

REGULAR_FILE = b"100"  # how git's modes for a file begin, unlike a symlink's or a submodule's


def committed_files(git: Git, commit: str, *options: str) -> Iterator[tuple[str, str, int]]:
    """Each regular file's path and blob id, and with `--long` its size."""
    for row in git.files("ls-tree", "-r", "-z", "--full-tree", *options, commit):
        if row.startswith(REGULAR_FILE):
            meta, _, raw = row.partition(b"\t")
            _, _, blob_id, *size = meta.split()
            yield (
                shown_path(raw),
                blob_id.decode(),
                int(size[0]) if size and size[0].isdigit() else 0,
            )


class Blobs:
    """Reads blobs through one long-lived `git cat-file`."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, blob_id: str) -> bytes:
        self._process = self._process or self._git.start(
            "cat-file", "--batch", stderr=subprocess.DEVNULL
        )
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        stdin.write(f"{blob_id}\n".encode())
        stdin.flush()
        size = stdout.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            self.close()
            raise OSError(errno.ENOENT, "its content is not in this clone")
        return stdout.read(int(size) + 1)[:-1]

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None


class CommitSource:
    def __init__(self, git: Git, rev: str | None) -> None:
        self._git = git
        self._rev = rev
        self._blobs = Blobs(git)
        self._ids: dict[str, str] = {}

    def listing(self) -> Listing:
        commit = self._git.commit_of(self._rev or "HEAD")
        if commit is None:
            if self._rev:
                raise SourceError(f"it has no revision {self._rev!r}")
            if self._git.run("for-each-ref", "--count=1"):
                raise SourceError("its HEAD names no commit; choose a branch with --rev")
            return Listing()
        listing = Listing(commit=commit, blobs=self._ids)
        for path, blob_id, size in committed_files(self._git, commit, "--long"):
            listing.sizes[path] = size
            self._ids[path] = blob_id
        return listing

    def blob_id(self, path: str) -> str:
        return self._ids[path]

    def content(self, path: str) -> bytes:
        return self._blobs.read(self._ids[path])

    def close(self) -> None:
        self._blobs.close()
