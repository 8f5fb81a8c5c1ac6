"""What one scan leaves for the next."""

import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

import graphcore
from repomesh_scanner.linking.memo import StoredMemo
from repomesh_scanner.reader import CODE_READER, MAX_FILE_BYTES
from repomesh_scanner.sources import Listing, Source

# What readers and linkers take from graphcore.
SHARED_CODE = ("addresses.py", "code", "contracts", "facts", "identity", "vocabulary.py")
# The fields with an entry for each file. A patch holds only the entries that differ.
_TABLES = ("listed", "blobs", "published")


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
    # Every path, with the names of its readers, so that a rescan need not load them all to choose.
    listed: dict[str, str] = {}
    # The outermost folders of copies.
    vendored: list[str] = []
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
    memo: StoredMemo = msgspec.field(default_factory=StoredMemo)
    # In a patch, the paths that have left each table.
    gone: dict[str, list[str]] = {}

    def has_rules_of(self, url: str) -> bool:
        """Whether a scan at this address would find the same in the same files."""
        return (self.version, self.url) == (reader_version(), url)

    def maybe_edited(self, listing: Listing) -> list[str]:
        """Of the files that were looked at, those that the listing does not vouch for."""
        known = listing.blobs.get
        return [path for path, blob in self.blobs.items() if known(path) != blob]

    def may_have_new_code(self, listing: Listing) -> bool:
        return any(CODE_READER in self.listed.get(p, "") for p in self.maybe_edited(listing))

    def surely_holds(self, source: Source, listing: Listing, url: str) -> bool:
        """Whether a repository is plainly as this scan left it. Telling that needs no reader."""
        sizes = listing.sizes
        try:
            return (
                self.has_rules_of(url)
                and not listing.unlisted
                and self.problems.keys() <= self.blobs.keys()
                and sizes.keys() == self.listed.keys()
                and all(
                    sizes.get(path, MAX_FILE_BYTES + 1) <= MAX_FILE_BYTES
                    and source.blob_id(path) == self.blobs[path]
                    for path in self.maybe_edited(listing)
                )
            )
        except OSError:
            return False


def encode_state(state: ScanState, before: ScanState) -> tuple[int, bytes]:
    """Its depth, and the whole state if that is 0, or else a patch to the one that it follows.

    The packed part of the memo is left out.
    """
    amendments = state.memo.amendments
    state = replace(state, memo=StoredMemo(amendments=amendments[-1:]), gone={})
    if amendments:
        for name in _TABLES:
            old, new = getattr(before, name), getattr(state, name)
            if new is old:
                old = new = {}
            setattr(state, name, {p: value for p, value in new.items() if old.get(p) != value})
            state.gone[name] = list(filterfalse(new.__contains__, old))
    return len(amendments), msgspec.msgpack.encode(state)


def decode_state(values: Sequence[bytes]) -> ScanState:
    """From a whole state and its patches, in order."""
    state, *patches = [_decode(value) for value in values] or [ScanState()]
    for patch in patches:
        for name in _TABLES:
            table = getattr(state, name)
            table.update(getattr(patch, name))
            for path in patch.gone[name]:
                del table[path]
            setattr(patch, name, table)
        state.memo.amendments += patch.memo.amendments
        state = replace(patch, memo=state.memo, gone={})
    return state


_decode = msgspec.msgpack.Decoder(ScanState).decode
