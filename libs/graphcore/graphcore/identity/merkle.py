"""The hashes of snapshots. A leaf and an interior node begin with different bytes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256

EMPTY = sha256(b"").digest()
KEY_BYTES = 16
# A power of two, so that each run of this many leaves is a subtree.
_RUN = 64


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


def tree_root(leaves: Sequence[bytes]) -> bytes:
    runs = (leaves[start : start + _RUN] for start in range(0, len(leaves), _RUN))
    roots = [_root_of_run(b"".join(run)) if len(run) == _RUN else _top(run) for run in runs]
    return _top(roots) if roots else EMPTY


@lru_cache(maxsize=1024)
def _root_of_run(packed: bytes) -> bytes:
    """Remembered, since an edit leaves most of a large repository's runs as they were."""
    size = len(EMPTY)
    return _top([packed[start : start + size] for start in range(0, len(packed), size)])


def _top(hashes: Sequence[bytes]) -> bytes:
    *_, top = levels(hashes)
    return top[0]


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
