"""Read files on all cores."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from repomesh_scanner.scan.readings import (
    Job,
    load_all_readers,
    load_source_readers,
    needs_isolation,
    take_readings,
)

if TYPE_CHECKING:
    from repomesh_scanner.code.language import Language

CHUNK_BYTES = 256 * 1024
FEW_JOBS = 16
# Enough that the workers do not run dry while their results are being linked.
MAX_CHUNKS_AHEAD = 128
# The CPU time after which a worker ends itself. Real files take well under a tenth of it.
MAX_SECONDS = 20
MAX_SECONDS_PER_MIB = 10
_NICENESS = 5

T = TypeVar("T")
_Task = tuple[list[Job], Future[list[bytes]]]


class Workers:
    """A pool of processes, started when first needed and shared by all scans."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count or _cores()
        self._pool: ProcessPoolExecutor | None = None
        self._latest: Future[Any] | None = None
        self._lock = threading.Lock()
        self._closed = False
        # A worker starts as `python -c`, which would import from the current folder: scanned code.
        os.environ["PYTHONSAFEPATH"] = "1"
        _collect_garbage_rarely()
        # A worker waits until a thread here has taken its result, and linking holds the GIL.
        sys.setswitchinterval(min(sys.getswitchinterval(), 0.001))

    def read(self, jobs: Iterable[Job]) -> Iterator[bytes | None]:
        """Each job's reading in order, or None for one that kills its worker.

        The first are under way on return, so a worker starts while the caller gets ready.
        """
        chunks = _chunks(jobs)
        first, is_all = next(chunks, ([], True))
        if is_all and not any(map(needs_isolation, first)):
            # Starting a worker would take longer than reading this little.
            return iter(take_readings(first))
        if is_all and len(first) <= FEW_JOBS:
            return self._read_few(first)
        submitted = ((each, self._submit(each)) for each, _ in chain([(first, False)], chunks))
        running = deque(islice(submitted, max(MAX_CHUNKS_AHEAD, 4 * self._count)))
        return self._results(running, submitted)

    def _read_few(self, jobs: list[Job]) -> Iterator[bytes | None]:
        """Loading their readers is most of the work, so this process takes those that it may."""
        isolated = list(filter(needs_isolation, jobs))
        theirs = self._collect(isolated, self._submit(isolated))
        ours = iter(take_readings([job for job in jobs if not needs_isolation(job)]))
        return (next(theirs if needs_isolation(job) else ours) for job in jobs)

    def _results(self, running: deque[_Task], later: Iterator[_Task]) -> Iterator[bytes | None]:
        while running:
            yield from self._collect(*running.popleft())
            running.extend(islice(later, 1))

    def has_spare(self) -> bool:
        """Whether all that was asked for is done, and there is a core beside the caller's."""
        return self._count > 1 and self._latest is not None and self._latest.done()

    def start_one(self) -> None:
        """Start a process ahead of a scan that is likely to need one."""
        if not self._pool:
            self._submit([])

    def fork(self, languages: Iterable["Language"]) -> None:
        """Start them all as copies of this process, which loads the readers and queries for them.

        Nothing is done where that is unsafe: off Linux, or beside other threads. Whatever this
        process has open, they have too.
        """
        if sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1:
            load_all_readers(languages)
            self._pool = _start_pool(self._count, "fork")
            self._submit([])

    def dismiss(self) -> None:
        """Let the processes end once they are idle. A later scan starts others."""
        with self._lock:
            if self._pool:
                self._pool.shutdown(wait=False)
            self._pool = None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._pool:
                self._pool.shutdown(cancel_futures=True)

    def _submit(self, chunk: list[Job]) -> Future[list[bytes]]:
        return self.run(_take_in_time, chunk)

    def run(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        with self._lock:
            if self._closed:
                raise RuntimeError("the scanner is stopping")
            self._pool = self._pool or _start_pool(self._count)
            try:
                self._latest = self._pool.submit(work, *arguments)
            except BrokenProcessPool:
                self._pool = _start_pool(self._count)
                self._latest = self._pool.submit(work, *arguments)
            return self._latest

    def _collect(self, chunk: list[Job], future: Future[list[bytes]]) -> Iterator[bytes | None]:
        try:
            yield from future.result()
        except BrokenProcessPool:
            yield from _one_by_one(chunk)


def _take_in_time(jobs: list[Job]) -> list[bytes]:
    """Runs in a worker. The signal has no handler, so it stops native code too."""
    mebibytes = sum(len(content) for _, content in jobs) / 2**20
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS + MAX_SECONDS_PER_MIB * mebibytes)
    try:
        return take_readings(jobs)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _one_by_one(jobs: list[Job]) -> Iterator[bytes | None]:
    """A dead worker fails all that its pool was running. Alone, only the culprit fails again."""
    pending = deque(jobs)
    while pending:
        with _start_pool(1) as pool:
            try:
                while pending:
                    yield pool.submit(_take_in_time, [pending.popleft()]).result()[0]
            except BrokenProcessPool:
                yield None


def _chunks(jobs: Iterable[Job]) -> Iterator[tuple[list[Job], bool]]:
    """Yield chunks, each with whether it is small and holds all the jobs."""
    chunk: list[Job] = []
    size, is_first = 0, True
    for job in jobs:
        if size >= CHUNK_BYTES:
            yield chunk, False
            chunk, size, is_first = [], 0, False
        chunk.append(job)
        size += len(job[1])
    if chunk:
        yield chunk, is_first and size < CHUNK_BYTES


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start_pool(count: int, method: str = "spawn") -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context(method), _live_with_parent)


def _collect_garbage_rarely() -> None:
    """A scan makes millions of objects and few cycles. Looking for those is costly."""
    gc.set_threshold(2_000_000)


def _live_with_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Linking is hard to share out, so it goes first when the cores are few.
    os.nice(_NICENESS)
    _collect_garbage_rarely()
    atexit.register(gc.freeze)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    load_source_readers()
