"""Scan the first folders while a new store, which can hold nothing of them, is being created."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repomesh_scanner.scan.cached import CachedReadings
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.local import open_local

if TYPE_CHECKING:
    from repomesh_scanner.scan.changes import Changes
    from repomesh_scanner.scan.files import ScanFiles


class Begun(NamedTuple):
    files: "ScanFiles"
    changes: "Future[Changes]"


@dataclass(frozen=True)
class HeadStart:
    workers: Workers
    # By folder.
    begun: dict[bytes, Begun] = field(default_factory=dict)
    _linking: ThreadPoolExecutor = field(default_factory=partial(ThreadPoolExecutor, 1))

    def begin(self, folder: Path, url: str) -> None:
        """`url` is the address that the folder is expected to be registered under."""
        from repomesh_scanner.scan.examine import examined
        from repomesh_scanner.scan.files import ScanFiles

        # Its scan fails in the same way, and reports the cause.
        with suppress(SourceError):
            files = ScanFiles(open_local(folder, None, {}), url, ScanState(), CachedReadings())
            files.start_reading(self.workers)
            changes = self._linking.submit(examined, files, self.workers)
            self.begun[bytes(folder)] = Begun(files, changes)

    def close(self) -> None:
        self._linking.shutdown(wait=False, cancel_futures=True)
        self.workers.close()
