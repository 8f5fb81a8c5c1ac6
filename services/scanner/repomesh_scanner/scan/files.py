"""A repository's files during one scan: their blob ids, their readings and their problems."""

from collections import deque
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, cast

from graphcore.facts import FileChange
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import is_source
from repomesh_scanner.reader import LOWEST_LIMIT, MAX_FILE_BYTES, Reader, T, Unreadable
from repomesh_scanner.readers.deploy import own_file
from repomesh_scanner.roles import role_of
from repomesh_scanner.scan.cached import Abandoned, CachedReadings, CacheKey
from repomesh_scanner.scan.readings import (
    Job,
    decode_reading,
    is_of_one_line,
    reader_named,
    take_reading,
    unreadable,
)
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Listing, Source

MAX_PATH_BYTES = 2000

# In place of a blob id. The next scan tries a file that was unavailable again.
UNAVAILABLE = ""
_TOO_LARGE = "too large"


# A file's place in the order of reading.
Turn = tuple[bool, bool, str]


class NotReadYet(BaseException):
    """No failure, so that no linker handles it. The file's turn has not come."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn


def turn_of(path: str) -> Turn:
    """What linking looks at most is read first, so that it seldom has to wait."""
    return is_source(path), role_of(path) is not Role.PRODUCTION, path


@cache
def _readers_named(names: str) -> tuple[Reader[Any], ...]:
    return tuple(map(reader_named, names.split()))


class ScanFiles:
    def __init__(
        self,
        source: Source,
        url: str,
        before: ScanState,
        cached: CachedReadings,
        listing: Listing | None = None,
    ) -> None:
        self.url = url
        self.listing = listing or source.listing()
        self.cached = cached
        self.blobs_read: set[str] = set()
        # What is still to be stored, which another thread may take while the scan goes on.
        self.new_readings: deque[tuple[CacheKey, bytes]] = deque()
        self.new_values: deque[tuple[bytes, bytes]] = deque()
        # Likewise, the files of a first scan that can be published already.
        self.new_files: deque[FileChange] = deque()
        # Of each linked file, unless it turns out to have a problem.
        self.digests: dict[str, bytes] = {}
        self.blobs: dict[str, str] = {}
        self.problems: dict[str, str] = {}
        self.last_good: dict[str, str] = {}
        self.one_line: set[str] = set()
        self.source = source
        self.before = before
        self.is_being_read = False
        self._causes: dict[str, str] = {}
        self._arriving: Iterator[tuple[CacheKey, bytes | None]] = iter(())
        # The readings that killed their worker.
        self._fatal: set[CacheKey] = set()
        self._decoded: dict[tuple[str, Reader[Any]], Any] = {}
        self.has_same_rules = before.has_rules_of(url)
        # As in `ScanState`.
        self.listed: dict[str, str] = {}
        self._sizes = self._known_files()
        self._leave_out_skipped()
        self.came_or_went = self._sizes.keys() ^ before.listed.keys()
        # The files to read and link even if nothing that they look at has changed.
        self.new = self._choose_readers()
        # Asking for a later file that is still to be read raises `NotReadYet` instead of waiting.
        self.last_turn: Turn | None = None

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._sizes)

    @property
    def component_patterns(self) -> tuple[str, ...]:
        from repomesh_scanner.readers.catalog import COMPONENT_PATTERNS

        return COMPONENT_PATTERNS

    def readers_of(self, path: str) -> tuple[Reader[Any], ...]:
        return _readers_named(self.listed.get(path, ""))

    def _choose_readers(self) -> list[str]:
        """For the paths that the last scan did not choose for. Returns those that have any."""
        chosen = self.before.listed if self.has_same_rules else {}
        if self.has_same_rules and not self.came_or_went:
            self.listed = chosen
            return []
        # Imported here because it loads every reader, and an edit needs few.
        from repomesh_scanner.readers.catalog import readers_for

        names = cache(lambda readers: " ".join(reader.name for reader in readers))
        self.listed = {p: chosen[p] if p in chosen else names(readers_for(p)) for p in self._sizes}
        return [path for path, readers in self.listed.items() if readers and path not in chosen]

    def identify(self) -> None:
        """Find the blob id of each file that is read, or that the last scan looked at."""
        before = self.before
        unsure = before.maybe_edited(self.listing) if self.has_same_rules else list(before.blobs)
        vouched = dict(before.blobs)
        for path in (*unsure, *self.came_or_went):
            vouched.pop(path, None)
        self.blobs = vouched | self.blobs
        for path in (*self.new, *filter(self.__contains__, unsure)):
            self.blob_id(path)

    def edited(self) -> set[str]:
        """Among the files whose blob id is known so far. One that is unavailable may be."""
        earlier = self.before.blobs.get
        return {path for path, blob in self.blobs.items() if blob != earlier(path) or not blob}

    def _known_files(self) -> dict[str, int]:
        sizes, unlisted = dict(self.listing.sizes), self.listing.unlisted
        for path in [path for path in sizes if len(path) > MAX_PATH_BYTES // 4]:
            if len(path.encode()) > MAX_PATH_BYTES:
                del sizes[path]
                unlisted[path[:200] + "/"] = f"a path is over {MAX_PATH_BYTES} bytes"
        # Only a complete listing removes a file.
        for folder, cause in unlisted.items():
            for path in self.before.listed:
                if path.startswith(folder) and path not in sizes:
                    sizes[path] = 0
                    self._lose(path, cause)
        return sizes

    def _leave_out_skipped(self) -> None:
        name = own_file.FILE_NAME
        if name not in self:
            return
        content = self.content(name)
        own = None if content is None else own_file.read(content)
        if isinstance(own, own_file.OwnFile):
            from pathspec import GitIgnoreSpec  # slow to load

            skipped = set(GitIgnoreSpec.from_lines(own.skip).match_files(self._sizes))
        else:
            # While the list cannot be read, what it left out stays out.
            skipped = self._sizes.keys() - (self.before.listed or self._sizes).keys()
        self._sizes = {p: size for p, size in self._sizes.items() if p == name or p not in skipped}

    def __contains__(self, path: str) -> bool:
        return path in self._sizes

    def blob_id(self, path: str) -> str:
        if path not in self.blobs:
            readers = self.readers_of(path) if self._sizes[path] > LOWEST_LIMIT else ()
            limit = max((reader.max_bytes for reader in readers), default=MAX_FILE_BYTES)
            if self._sizes[path] > limit:
                self._lose(path, f"it is over {limit / 2**20:g} MiB", _TOO_LARGE)
            else:
                try:
                    self.blobs[path] = self.source.blob_id(path)
                except OSError as error:
                    self._lose(path, str(error.strerror))
        return self.blobs[path]

    def content(self, path: str) -> bytes | None:
        if path not in self or self.blob_id(path) in (UNAVAILABLE, _TOO_LARGE):
            return None
        try:
            return self.source.content(path)
        except OSError as error:
            self._lose(path, str(error.strerror))
            return None

    def _lose(self, path: str, cause: str, mark: str = UNAVAILABLE) -> None:
        self.blobs[path] = mark
        self._causes[path] = cause

    def start_reading(self, workers: Workers) -> None:
        """Have the workers take every reading of a new blob that is not cached.

        Asking for one waits only for that, so linking goes on while the rest are read.
        """
        queued: set[CacheKey] = set()
        waiting: deque[CacheKey] = deque()

        paths = sorted(filter(self.listed.get, {*self.new, *self.edited()}), key=turn_of)
        self.cached.load(self.blobs[path] for path in paths if path in self.blobs)

        def jobs() -> Iterator[Job]:
            for path in paths:
                keys = [(self.blob_id(path), name) for name in self.listed[path].split()]
                new = [key for key in keys if key not in self.cached and key not in queued]
                if new and (content := self.content(path)) is not None:
                    queued.update(new)
                    waiting.extend(new)
                    yield from ((name, content) for _, name in new)

        self.is_being_read = True
        self._arriving = ((waiting.popleft(), value) for value in workers.read(jobs()))

    def finish_reading(self) -> bool:
        """Wait for every reading. False if one killed its worker, and would kill another."""
        self._wait_for(None)
        return not self._fatal

    def _wait_for(self, wanted: CacheKey | None) -> None:
        while wanted not in self.cached and wanted not in self._fatal:
            try:
                key, value = next(self._arriving, (None, None))
            except Exception as error:
                raise Abandoned(error) from error
            if key is None:
                return
            if value is None:
                self._fatal.add(key)
            else:
                self.keep(key, value)

    def keep(self, key: CacheKey, reading: bytes) -> None:
        self.cached[key] = reading
        self.blobs_read.add(key[0])
        self.new_readings.append((key, reading))

    def reading(self, path: str, reader: Reader[T]) -> T | None:
        if (path, reader) not in self._decoded:
            self._decoded[path, reader] = self._best(path, reader) if path in self else None
        return cast("T | None", self._decoded[path, reader])

    def forget_decoded(self, path: str | None = None) -> None:
        """Free one file's decoded readings, or all. They are large, and can be had again."""
        if path is None:
            self._decoded.clear()
        else:
            for reader in self.readers_of(path):
                self._decoded.pop((path, reader), None)

    def _best(self, path: str, reader: Reader[T]) -> T | None:
        current = self._decode(path, reader, self._current(path, reader))
        if not isinstance(current, Unreadable):
            return current
        self.problems.setdefault(path, current.reason)
        blob = self.before.last_good.get(path) or self.before.blobs.get(path, UNAVAILABLE)
        self.cached.load([blob])
        if value := self.cached.get((blob, reader.name)):
            earlier = self._decode(path, reader, value)
            if not isinstance(earlier, Unreadable):
                self.last_good[path] = blob
                return earlier
        return None

    def _decode(self, path: str, reader: Reader[T], value: bytes) -> T | Unreadable:
        if is_of_one_line(value):
            self.one_line.add(path)
        return decode_reading(reader, value)

    def _current(self, path: str, reader: Reader[Any]) -> bytes:
        key = (self.blob_id(path), reader.name)
        self.cached.load_one(key[0], self.blobs.values())
        if key[0] not in (UNAVAILABLE, _TOO_LARGE) and reader in self.readers_of(path):
            if self.last_turn and key not in self.cached and turn_of(path) > self.last_turn:
                raise NotReadYet(turn_of(path))
            self._wait_for(key)
        if key in self._fatal:
            self._lose(path, "the process that read it died or ran out of time")
        if key not in self.cached:
            if (content := self.content(path)) is None:
                return unreadable(self._causes[path])
            self.keep(key, take_reading(reader, content))
        return self.cached[key]
