"""The hashes of snapshots. A leaf, an interior node and a part begin with different bytes.

A tree is cut into parts by the first bits of its keys' hashes, so that a leaf that comes or goes
moves the leaves of its own part only.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple

EMPTY = sha256(b"").digest()
KEY_BYTES = 16
# A tree with fewer leaves is one part.
_MIN_CUT = 256


class Part(NamedTuple):
    size: int
    root: bytes
    # Sorted and packed: for each leaf, the hash of its key and then its own.
    entries: bytes


class Place(NamedTuple):
    """Where a part stands among the parts, and which of the tree's leaves it holds."""

    position: int
    parts: int
    start: int
    size: int


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def key_hash(key: str) -> bytes:
    """What leaves are sorted by."""
    return sha256(key.encode()).digest()[:KEY_BYTES]


def levels(leaves: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    """Each level of the tree, from the leaves' hashes up. An odd last node moves up as it is."""
    level = leaves
    yield level
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=False)
        level = [_parent(left, right) for left, right in pairs] + list(level[len(level) & ~1 :])
        yield level


def prefix_bits(count: int) -> int:
    """It gives about as many parts as each has leaves."""
    return count.bit_length() // 2 if count >= _MIN_CUT else 0


def by_prefix(entries: Sequence[bytes], bits: int) -> dict[int, Sequence[bytes]]:
    """Cut sorted entries by their first bits."""
    cut, start = {}, 0
    while start < len(entries):
        prefix = _prefix(entries[start], bits)
        end = bisect_left(entries, prefix + 1, start, key=lambda entry: _prefix(entry, bits))
        cut[prefix], start = entries[start:end], end
    return cut


def _prefix(entry: bytes, bits: int) -> int:
    return int.from_bytes(entry[:4]) >> (32 - bits)


def part_of(entries: Sequence[bytes]) -> Part:
    return Part(len(entries), root_of([entry[KEY_BYTES:] for entry in entries]), b"".join(entries))


def places_of(parts: Sequence[Part]) -> list[Place]:
    starts = accumulate((part.size for part in parts), initial=0)
    return [Place(at, len(parts), next(starts), part.size) for at, part in enumerate(parts)]


def part_hash(place: Place, root: bytes) -> bytes:
    return sha256(b"\2%d\0%d\0%d\0%d\0%b" % (*place, root)).digest()


def part_hashes(parts: Sequence[Part]) -> list[bytes]:
    return list(map(part_hash, places_of(parts), (part.root for part in parts)))


def root_of(hashes: Sequence[bytes]) -> bytes:
    *_, top = levels(hashes)
    return top[0] if top else EMPTY


def siblings(tree: Iterable[Sequence[bytes]], index: int) -> list[bytes]:
    """The hashes that lead from a leaf to the root, lowest first."""
    beside = ((level, (index >> height) ^ 1) for height, level in enumerate(tree))
    return [level[position] for level, position in beside if position < len(level)]


def root_from(leaf: bytes, index: int, count: int, path: Sequence[bytes]) -> bytes | None:
    """The root that a path leads to, or None if it does not fit that place in a tree that size."""
    if not 0 <= index < count:
        return None
    node, rest = leaf, list(path)
    while count > 1:
        if index ^ 1 < count:
            if not rest:
                return None
            node = _parent(rest.pop(0), node) if index & 1 else _parent(node, rest.pop(0))
        index, count = index // 2, (count + 1) // 2
    return None if rest else node


def snapshot_root(url: str, gaps: int, trees: Iterable[tuple[str, int]]) -> str:
    """From each tree's root in hex and its number of leaves."""
    parts = [str(part) for tree in trees for part in tree]
    return sha256("\0".join(("snapshot", url, str(gaps), *parts)).encode()).hexdigest()


def chain_id(parent: str | None, root: str, commit: str | None, dirty: bool) -> str:
    parts = ("chain", parent or "", root, commit or "", "dirty" if dirty else "clean")
    return sha256("\0".join(parts).encode()).hexdigest()


def _parent(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()
