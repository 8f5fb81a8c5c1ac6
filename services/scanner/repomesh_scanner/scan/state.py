"""What one scan leaves for the next."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

import graphcore
from repomesh_scanner.reader import MAX_FILE_BYTES
from repomesh_scanner.sources import Listing, Source

# What readers and linkers take from graphcore.
SHARED_CODE = ("addresses.py", "code", "contracts", "facts", "identity", "vocabulary.py")


@cache
def reader_version() -> str:
    """A digest of the code that readings and facts come from, so no change can go unversioned."""
    shared = Path(graphcore.__file__).parent
    digest = hashlib.sha256()
    for part in (Path(__file__).parent.parent, *(shared / name for name in SHARED_CODE)):
        for file in (part, *sorted(part.rglob("*.*"))):
            if "__pycache__" not in file.parts and file.is_file():
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


class ScanState(Struct):
    version: str = ""
    url: str = ""
    paths: list[str] = []
    # The blob id of each file that was looked at, or a mark for one that could not be had.
    blobs: dict[str, str] = {}
    # For a file that is unreadable now, the blob id that was last read well.
    last_good: dict[str, str] = {}
    problems: dict[str, str] = {}
    stale: set[str] = set()
    # A digest of what was published for each file.
    published: dict[str, bytes] = {}
    # A digest of each `Afresh` that was published.
    afresh: dict[str, bytes] = {}
    # An encoded `Memo`, decoded only if something changed.
    memo: bytes = b""

    def has_rules_of(self, url: str) -> bool:
        """Whether a scan at this address would find the same in the same files."""
        return (self.version, self.url) == (reader_version(), url)

    def surely_holds(self, source: Source, listing: Listing, url: str) -> bool:
        """Whether a repository is plainly as this scan left it. Telling that needs no reader."""
        sizes = listing.sizes
        try:
            return (
                self.has_rules_of(url)
                and not listing.unlisted
                and self.problems.keys() <= self.blobs.keys()
                and sorted(sizes) == self.paths
                and all(
                    path in sizes and sizes[path] <= MAX_FILE_BYTES and source.blob_id(path) == blob
                    for path, blob in self.blobs.items()
                )
            )
        except OSError:
            return False


def encode_state(state: ScanState) -> bytes:
    return msgspec.msgpack.encode(state)


def decode_state(value: bytes | None) -> ScanState:
    return msgspec.msgpack.decode(value, type=ScanState) if value else ScanState()
