"""A checkout or a plain folder, read as it stands."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import islice
from operator import attrgetter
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

_SPARSE_FILE = b"S " + REGULAR_FILE
_stamp: Callable[[os.stat_result], Stamp] = attrgetter(
    "st_size", "st_ino", "st_mtime_ns", "st_ctime_ns"
)


class FolderSource:
    def __init__(self, folder: Path, git: Git | None, known: StatCache) -> None:
        self._folder = folder
        self._root = f"{folder}/"
        self._git = git
        self._known = known
        self._commit: str | None = None
        self._settled_before = time.time_ns() - SETTLING_NANOSECONDS
        self._stamps: dict[str, Stamp] = {}
        # The system's names for the paths that are shown otherwise.
        self._names: dict[str, str] = {}
        self._hashed: dict[str, str] = {}
        self._learned: StatCache = {}
        # The file that was hashed last, whose bytes are often wanted next.
        self._last_read = "", b""
        self._is_linked = {"": False}
        # A sparse checkout tracks files that are not on disk. They come from git's objects.
        self._sparse: dict[str, str] = {}
        self._blobs = Blobs(git) if git else None

    def listing(self) -> Listing:
        self._commit = self._git.commit_of("HEAD") if self._git else None
        listing = Listing(commit=self._commit)
        try:
            found = self._tracked(self._git) if self._git else walk(self._folder, listing.unlisted)
            names = list(islice(found, MAX_FILES + 1))
        except OSError as error:
            raise SourceError(f"its folder cannot be listed: {error.strerror}") from error
        if len(names) > MAX_FILES:
            raise SourceError(TOO_MANY_FILES)
        self._list_files(names, listing)
        listing.sizes = {path: stamp[0] for path, stamp in self._stamps.items()}
        stamp_of = self._stamps.get
        self._hashed = {p: blob for p, (stamp, blob) in self._known.items() if stamp_of(p) == stamp}
        self._sparse = {p: blob for p, blob in self._sparse.items() if p not in listing.sizes}
        listing.sizes |= dict.fromkeys(self._sparse, 0)
        listing.blobs = self._hashed | self._sparse
        return listing

    def _tracked(self, git: Git) -> Iterator[str]:
        for row in git.files("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"):
            raw = row[2:] if row.startswith(b"? ") else row.partition(b"\t")[2]
            if row.startswith(_SPARSE_FILE):
                self._sparse[shown_path(raw)] = row.split()[2].decode()
            yield os.fsdecode(raw)

    def _list_files(self, names: Iterable[str], listing: Listing) -> None:
        for name in names:
            try:
                status = os.lstat(self._root + name)
                # Git still lists the files of a folder that has been replaced by a symlink.
                if stat.S_ISREG(status.st_mode) and not (self._git and self._is_in_link(name)):
                    self._stamps[name if name.isascii() else self._shown(name)] = _stamp(status)
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
                    folder = name[: name.rfind("/") + 1]
                    listing.unlisted[shown_path(os.fsencode(folder))] = str(error.strerror)

    def _shown(self, name: str) -> str:
        self._names[path := shown_path(os.fsencode(name))] = name
        return path

    def _is_in_link(self, name: str) -> bool:
        folder = name.rpartition("/")[0]
        if folder not in self._is_linked:
            is_link = stat.S_ISLNK(os.lstat(self._root + folder).st_mode)
            self._is_linked[folder] = is_link or self._is_in_link(folder)
        return self._is_linked[folder]

    def blob_id(self, path: str) -> str:
        if path in self._sparse:
            return self._sparse[path]
        if path not in self._hashed:
            self._last_read = path, self._read(path)
            self._hashed[path] = blob_id(self._last_read[1])
            if (stamp := self._stamps[path])[3] < self._settled_before:
                self._learned[path] = (stamp, self._hashed[path])
        return self._hashed[path]

    def newer_stat_cache(self) -> StatCache | None:
        """What the next scan may take as known, if that is more than this one could."""
        if not self._learned:
            return None
        stamp_of = self._stamps.get
        return {p: old for p, old in self._known.items() if stamp_of(p) == old[0]} | self._learned

    def content(self, path: str) -> bytes:
        if self._blobs and path in self._sparse:
            return self._blobs.read(self._sparse[path])
        if self._last_read[0] == path:
            return self._last_read[1]
        content = self._read(path)
        # Readings are cached by blob id, so other bytes must never pass under it.
        if blob_id(content) != self.blob_id(path):
            raise OSError(errno.EAGAIN, "it changed during the scan")
        return content

    def _read(self, path: str) -> bytes:
        size, name = self._stamps[path][0], self._names.get(path, path)
        descriptor = os.open(self._root + name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        with os.fdopen(descriptor, "rb") as file:
            return file.read(size + 1)

    def committed(self) -> dict[str, str] | None:
        """The blob id of each file in the listing's commit, if it has one."""
        if not self._git or not self._commit:
            return None
        return {path: blob for path, blob, _ in committed_files(self._git, self._commit)}

    def differs_from(
        self, committed: dict[str, str], looked_at: Iterable[str], is_read: Callable[[str], object]
    ) -> bool:
        """In a file that the scan looked at, or would have."""
        gone = committed.keys() - self._stamps.keys() - self._sparse.keys()
        hashed = filter(self._hashed.__contains__, looked_at)
        return any(self._hashed[p] != committed.get(p) for p in hashed) or any(map(is_read, gone))

    def detached(self) -> "FolderSource | None":
        """A copy that another process can read from, unless some files are only in git."""
        twin = copy(self)
        twin._git, twin._blobs, twin._last_read = None, None, ("", b"")
        return None if self._sparse else twin

    def close(self) -> None:
        if self._blobs:
            self._blobs.close()
