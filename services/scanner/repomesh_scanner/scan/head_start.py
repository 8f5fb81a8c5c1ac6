"""What a command can do for its scans while its store starts, or is created."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from repomesh_scanner.scan.cached import CachedReadings
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import SourceError
from repomesh_scanner.sources.local import open_local

if TYPE_CHECKING:
    from repomesh_scanner.scan.files import ScanFiles


@dataclass(frozen=True)
class HeadStart:
    workers: Workers
    # By folder, the files that are already being read. Their addresses are not known yet.
    begun: "dict[bytes, ScanFiles]" = field(default_factory=dict)

    def begin(self, folders: Iterable[Path]) -> None:
        """Only for a new store, which can hold no readings."""
        from repomesh_scanner.scan.files import ScanFiles

        for folder in folders:
            # Its scan fails in the same way, and reports the cause.
            with suppress(SourceError):
                files = ScanFiles(open_local(folder, None, {}), "", ScanState(), CachedReadings())
                files.start_reading(self.workers)
                self.begun[bytes(folder)] = files
