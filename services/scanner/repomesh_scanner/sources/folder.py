"""A checkout or a plain folder, read as it stands."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from graphcore.identity.hashes import blob_id
from graphcore.limits import MAX_FILES, TOO_MANY_FILES
from repomesh_scanner.sources import Listing, SourceError, shown_path
from repomesh_scanner.sources.git import Git
from repomesh_scanner.sources.objects import REGULAR_FILE, Blobs, committed_files
from repomesh_scanner.sources.walk import walk

# Size, inode, and the times of modification and of change.
Stamp = tuple[int, int, int, int]
StatCache = dict[str, tuple[Stamp, str]]

# A file changed this recently could change again without its times moving.
SETTLING_NANOSECONDS = 2 * 10**9


class FolderSource:
    def __init__(self, folder: Path, git: Git | None, known: StatCache) -> None:
        # What the next scan may take as known.
        self.stat_cache: StatCache = {}
        self._folder = folder
        self._root = os.fsencode(folder) + b"/"
        self._git = git
        self._known = known
        self._commit: str | None = None
        self._settled_before = time.time_ns() - SETTLING_NANOSECONDS
        self._files: dict[str, tuple[bytes, Stamp]] = {}
        self._hashed: dict[str, str] = {}
        # The file that was hashed last, whose bytes are often wanted next.
        self._last_read = "", b""
        self._real_folders = {b"": True}
        # A sparse checkout tracks files that are not on disk. They come from git's objects.
        self._sparse: dict[str, str] = {}
        self._blobs = Blobs(git) if git else None

    def listing(self) -> Listing:
        self._commit = self._git.commit_of("HEAD") if self._git else None
        listing = Listing(commit=self._commit)
        try:
            found = self._tracked(self._git) if self._git else walk(self._folder, listing.unlisted)
            paths = list(islice(found, MAX_FILES + 1))
        except OSError as error:
            raise SourceError(f"its folder cannot be listed: {error.strerror}") from error
        if len(paths) > MAX_FILES:
            raise SourceError(TOO_MANY_FILES)
        for raw in paths:
            self._list_file(raw, listing)
        self._sparse = {p: blob for p, blob in self._sparse.items() if p not in listing.sizes}
        listing.sizes |= dict.fromkeys(self._sparse, 0)
        return listing

    def _tracked(self, git: Git) -> Iterator[bytes]:
        for row in git.files("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"):
            if row.startswith(b"? "):
                yield row[2:]
                continue
            meta, _, raw = row.partition(b"\t")
            if meta.startswith(b"S " + REGULAR_FILE):
                self._sparse[shown_path(raw)] = meta.split()[2].decode()
            yield raw

    def _list_file(self, raw: bytes, listing: Listing) -> None:
        folder = raw.rpartition(b"/")[0]
        try:
            status = os.lstat(self._root + raw)
            if stat.S_ISREG(status.st_mode) and self._is_real(folder):
                path = shown_path(raw)
                listing.sizes[path] = status.st_size
                stamp = (status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
                self._files[path] = (raw, stamp)
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
                listing.unlisted[shown_path(folder and folder + b"/")] = str(error.strerror)

    def _is_real(self, folder: bytes) -> bool:
        """Git still lists the files of a folder that has been replaced by a symlink."""
        if folder not in self._real_folders:
            is_link = stat.S_ISLNK(os.lstat(self._root + folder).st_mode)
            self._real_folders[folder] = not is_link and self._is_real(folder.rpartition(b"/")[0])
        return self._real_folders[folder]

    def blob_id(self, path: str) -> str:
        if path in self._sparse:
            return self._sparse[path]
        stamp = self._files[path][1]
        known = self._known.get(path)
        if known and known[0] == stamp:
            found = known[1]
        else:
            self._last_read = path, self._read(path)
            found = blob_id(self._last_read[1])
        self._hashed[path] = found
        if stamp[3] < self._settled_before:
            self.stat_cache[path] = (stamp, found)
        return found

    def content(self, path: str) -> bytes:
        if self._blobs and path in self._sparse:
            return self._blobs.read(self._sparse[path])
        if self._last_read[0] == path:
            return self._last_read[1]
        content = self._read(path)
        # Readings are cached by blob id, so other bytes must never pass under it.
        if blob_id(content) != (self._hashed.get(path) or self.blob_id(path)):
            raise OSError(errno.EAGAIN, "it changed during the scan")
        return content

    def _read(self, path: str) -> bytes:
        raw, (size, *_) = self._files[path]
        descriptor = os.open(self._root + raw, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        with os.fdopen(descriptor, "rb") as file:
            return file.read(size + 1)

    def is_dirty(self, is_read: Callable[[str], object]) -> bool:
        """Whether a file that the scan looked at, or would have, differs from the commit's."""
        if not self._git or not self._commit:
            return True
        committed = {path: blob for path, blob, _ in committed_files(self._git, self._commit)}
        gone = committed.keys() - self._files.keys() - self._sparse.keys()
        return not self._hashed.items() <= committed.items() or any(map(is_read, gone))

    def close(self) -> None:
        if self._blobs:
            self._blobs.close()
