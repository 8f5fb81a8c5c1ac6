"""On a large first scan, let an idle worker take part of the linking.

The worker links the same readings from the far end: the tests, then the framework rules. It hands
over each result with the records behind it. The scan takes what has come and never waits, so a
worker that is slow or dies changes nothing.
"""

import mmap
import pickle
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import msgspec
from msgspec import Raw, Struct

from graphcore.facts import FileChange
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import is_source
from repomesh_scanner.linking.revision import LINK, encode_value
from repomesh_scanner.linking.tree import KEPT, Node, Tree, added_since, query_named
from repomesh_scanner.roles import role_of
from repomesh_scanner.scan.cached import CachedReadings, CacheKey
from repomesh_scanner.scan.files import UNAVAILABLE, ScanFiles
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources.folder import FolderSource

# With less source than this still to link, the scan ends before the worker is of use.
MIN_BYTES = 3 * 2**20
FRAMEWORK_RULES = ".frameworks.placing:_found_at"
_PARCEL_SECONDS = 0.03
_LENGTH_BYTES = 4
_MANY_READS = 200

Link = Callable[[Tree, ScanFiles, str], FileChange | None]


class _Parcel(Struct, array_like=True):
    # Those that take the worker's next positions.
    nodes: list[Node]
    # A position, its encoded value, and the positions that it read.
    records: list[tuple[int, bytes, list[int]]]
    linked: dict[str, FileChange | None]
    # What linking left in the worker's `ScanFiles`.
    values: list[tuple[bytes, bytes]]
    readings: list[tuple[CacheKey, bytes]]
    blobs: dict[str, str]
    problems: dict[str, str]


_decode = msgspec.msgpack.Decoder(_Parcel).decode


class Sharing(ExitStack):
    """The scan's side. On leaving it, the tree has the records of all that was taken."""

    def __init__(
        self,
        tree: Tree,
        files: ScanFiles,
        workers: Workers | None,
        link: Link,
        paths: Collection[str],
    ) -> None:
        super().__init__()
        self.linked: dict[str, FileChange | None] = {}
        self._tree, self._files, self._link = tree, files, link
        # Last good readings and other sources' bytes are out of a worker's reach.
        is_possible = isinstance(files.source, FolderSource) and not files.before.listed
        self._workers = workers if is_possible else None
        self._unlinked = set(paths if self._workers else ())
        self._jobs: dict[Node, int] = {}
        self._claims: mmap.mmap | None = None
        self._parcels: BinaryIO | None = None
        self._nodes: list[Node] = []
        self._records: list[tuple[int, bytes, list[int]]] = []
        self._kept: dict[Node, bytes] = {}
        if self._workers:
            tree.stored, tree.is_stale = self._stored, lambda _: False
            self.callback(self._add_records)

    def has_linked(self, path: str) -> bool:
        """If not, the worker leaves the file to the caller."""
        self._claim((LINK, path))
        self._unlinked.discard(path)
        return path in self.linked

    def _stored(self, node: Node) -> bytes | None:
        self._claim(node)
        return self._kept.get(node)

    def _claim(self, node: Node) -> None:
        if self._workers and self._workers.has_spare():
            workers, self._workers = self._workers, None
            # With no room for its files or no workers left, the scan only takes longer.
            with suppress(OSError, RuntimeError):
                self._start(workers)
        if self._claims and node in self._jobs:
            self._claims[self._jobs[node]] = 1
        while self._parcels and (parcel := _next_parcel(self._parcels)):
            self._take(parcel)

    def _start(self, workers: Workers) -> None:
        files = self._files
        paths = sorted(filter(is_source, self._unlinked), reverse=True)
        if sum(files.listing.sizes[path] for path in paths) < MIN_BYTES:
            return
        source = isinstance(files.source, FolderSource) and files.source.detached()
        if not source or not files.finish_reading():
            return
        jobs: list[Node] = [(LINK, p) for p in paths if role_of(p) is not Role.PRODUCTION]
        jobs += [(FRAMEWORK_RULES, p) for p in paths if role_of(p) is Role.PRODUCTION]
        self._jobs = {node: number for number, node in enumerate(jobs)}
        tree = self._tree
        claims = bytes(tree.positions.get(node) in tree.values for node in jobs)
        folder = Path(self.enter_context(TemporaryDirectory(prefix="repomesh-")))
        given = (source, files.url, files.listing, files.blobs, dict(files.cached), jobs)
        with (folder / "given").open("wb") as file:
            pickle.dump((*given, _indexes(tree)), file)
        with (folder / "claims").open("w+b", buffering=0) as file:
            file.write(claims)
            self._claims = self.enter_context(mmap.mmap(file.fileno(), 0))
        self.callback(self._claims.write, b"\1" * len(jobs))
        self._parcels = self.enter_context((folder / "parcels").open("w+b", buffering=0))
        workers.run(_help, folder, self._link)

    def _take(self, parcel: _Parcel) -> None:
        files = self._files
        if any(files.blob_id(path) != blob for path, blob in parcel.blobs.items()):
            # A file changed between the two looks at it.
            self._parcels = None
            return
        self._nodes += parcel.nodes
        self._records += parcel.records
        for position, value, _ in parcel.records:
            if (node := self._nodes[position])[0] in KEPT:
                self._kept[node] = value
        self.linked |= parcel.linked
        files.new_values += parcel.values
        files.problems |= parcel.problems | files.problems
        for key, reading in parcel.readings:
            files.keep(key, reading)

    def _add_records(self) -> None:
        tree = self._tree
        places = list(map(tree.positions.__getitem__, self._nodes))
        for position, value, reads in self._records:
            if (place := places[position]) not in tree.reads:
                tree.values[place] = Raw(value)
                tree.reads[place] = list(map(places.__getitem__, reads))


def _indexes(tree: Tree) -> dict[Node, object]:
    """The queries that have gone through many files, which the worker need not run again."""
    return {
        node: tree.values[position]
        for node, position in tree.positions.items()
        if len(tree.reads.get(position, ())) >= _MANY_READS
        if node[0] not in (LINK, FRAMEWORK_RULES)
    }


def _next_parcel(file: BinaryIO) -> _Parcel | None:
    """None until one has been written whole."""
    if not (header := file.read(_LENGTH_BYTES)):
        return None
    body = file.read(length := int.from_bytes(header)) if len(header) == _LENGTH_BYTES else b""
    if body and len(body) == length:
        return _decode(body)
    file.seek(-len(header) - len(body), 1)
    return None


def _help(folder: Path, link: Link) -> None:
    """Runs in a worker."""
    with (folder / "given").open("rb") as given:
        source, url, listing, blobs, readings, jobs, indexes = pickle.load(given)
    files = ScanFiles(source, url, ScanState(), CachedReadings(), listing)
    files.cached.update(readings)
    files.blobs = blobs
    tree = Tree(files)
    tree.values = {tree.positions[node]: value for node, value in indexes.items()}
    with (folder / "claims").open("rb") as claimed, (folder / "parcels").open("ab") as parcels:
        claims = mmap.mmap(claimed.fileno(), 0, access=mmap.ACCESS_READ)
        left = (node for number, node in enumerate(jobs) if not claims[number])
        for parcel in _parcels(tree, files, link, left):
            body = msgspec.msgpack.encode(parcel)
            parcels.write(len(body).to_bytes(_LENGTH_BYTES) + body)
            parcels.flush()


def _parcels(tree: Tree, files: ScanFiles, link: Link, jobs: Iterator[Node]) -> Iterator[_Parcel]:
    nodes: list[Node] = []
    records, blobs = 0, len(files.blobs)
    while True:
        linked, due = {}, time.monotonic() + _PARCEL_SECONDS
        for name, path in jobs:
            if name == LINK:
                linked[path] = tree.evaluate((LINK, path), link, tree, files, path)
            else:
                query_named(name)(tree, path)
            if time.monotonic() > due:
                break
        # A file that could not be had is the scan's to find and report.
        if len(tree.reads) == records or UNAVAILABLE in files.blobs.values():
            tree.forget()
            return
        nodes += (met := added_since(tree.positions, len(nodes)))
        yield _Parcel(
            met,
            [
                (at, b"" if nodes[at][0] == LINK else encode_value(tree.values[at]), tree.reads[at])
                for at in added_since(tree.reads, records)
            ],
            linked,
            list(files.new_values),
            list(files.new_readings),
            {path: files.blobs[path] for path in added_since(files.blobs, blobs)},
            files.problems,
        )
        records, blobs = len(tree.reads), len(files.blobs)
        files.new_values.clear()
        files.new_readings.clear()
