"""Scan the first folders while a new store, which can hold nothing of them, is being created."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repomesh_scanner.scan.cached import CachedReadings
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources import Listing, Source, SourceError
from repomesh_scanner.sources.local import open_local

if TYPE_CHECKING:
    from repomesh_scanner.scan.changes import Changes
    from repomesh_scanner.scan.files import ScanFiles


class Begun(NamedTuple):
    files: "ScanFiles"
    changes: "Future[Changes]"
    # The command usually ends after the last, so freeing its memory would only delay that.
    is_last: bool


@dataclass(frozen=True)
class HeadStart:
    workers: Workers
    # By folder, in the order in which they will be done.
    begun: dict[bytes, Begun] = field(default_factory=dict)
    _linking: ThreadPoolExecutor = field(default_factory=partial(ThreadPoolExecutor, 1))

    def begin(self, urls: Mapping[Path, str]) -> None:
        """Each folder comes with the address that it is expected to be registered under."""
        from repomesh_scanner.code.languages import is_source, language_of
        from repomesh_scanner.scan.examine import examined
        from repomesh_scanner.scan.files import ScanFiles

        listed = dict(_listed(urls))
        code = {
            folder: {path: size for path, size in listing.sizes.items() if is_source(path)}
            for folder, (_, listing) in listed.items()
        }
        languages = Counter(language_of(path) for sizes in code.values() for path in sizes)
        self.workers.fork([language for language, files in languages.items() if files > 1])
        # The largest first, so that the last, which is resolved with a core idle, is soon done.
        order = sorted(code, key=lambda folder: -sum(code[folder].values()))
        for folder in order:
            source, listing = listed[folder]
            with suppress(SourceError):
                files = ScanFiles(source, urls[folder], ScanState(), CachedReadings(), listing)
                files.start_reading(self.workers)
                changes = self._linking.submit(examined, files, self.workers)
                self.begun[bytes(folder)] = Begun(files, changes, folder == order[-1])

    def close(self) -> None:
        self._linking.shutdown(wait=False, cancel_futures=True)
        self.workers.close()


def _listed(folders: Iterable[Path]) -> Iterator[tuple[Path, tuple[Source, Listing]]]:
    for folder in folders:
        # Its scan fails in the same way, and reports the cause.
        with suppress(SourceError):
            source = open_local(folder, None, {})
            yield folder, (source, source.listing())
