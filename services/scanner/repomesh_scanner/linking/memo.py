"""What each file's linking looked at, in a form that is consulted and amended without decoding."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import accumulate, chain
from zlib import crc32

import msgspec
from msgspec import Struct

from repomesh_scanner.linking.tree import Node

# Each amendment is read by every later scan, and packing costs as much as the memo is large.
MAX_AMENDMENTS = 32
MAX_AMENDED_SHARE = 1 / 4

key_of = msgspec.msgpack.Encoder().encode
_decode_key = msgspec.msgpack.Decoder(Node).decode
_EMPTY = memoryview(b"")
_NO_NUMBERS = array("I")


def _packed(numbers: Iterable[int]) -> memoryview:
    return memoryview(array("I", numbers).tobytes())


class _Column(Struct, array_like=True):
    """A run of bytes or of numbers for each node, and where each run starts."""

    items: memoryview = _EMPTY
    starts: memoryview = _EMPTY

    @classmethod
    def of(cls, runs: "Sequence[bytes] | Sequence[array[int]]") -> "_Column":
        return cls(memoryview(b"".join(runs)), _packed(accumulate(map(len, runs), initial=0)))


class _Runs:
    def __init__(self, column: _Column, *, of_numbers: bool = False) -> None:
        self._items = column.items.cast("I") if of_numbers else column.items
        self._starts = column.starts.cast("I")

    def __getitem__(self, position: int) -> memoryview:
        return self._items[self._starts[position] : self._starts[position + 1]]


class Packed(Struct, array_like=True):
    """By position: a node, its value's digest, the nodes that it read, and those that read it."""

    keys: _Column = msgspec.field(default_factory=_Column)
    digests: _Column = msgspec.field(default_factory=_Column)
    reads: _Column = msgspec.field(default_factory=_Column)
    readers: _Column = msgspec.field(default_factory=_Column)
    # The hash of each key, and the positions in the order of those.
    hashes: memoryview = _EMPTY
    by_hash: memoryview = _EMPTY


class Packer:
    """Takes nodes and records as they come, so that little is left to do at the end."""

    def __init__(self) -> None:
        self._keys: list[bytes] = []
        self._hashes = array("I")
        self._digests: list[bytes] = []
        self._reads: list[array[int]] = []
        self._readers: list[array[int]] = []

    def add(self, keys: Sequence[bytes]) -> None:
        self._keys += keys
        self._hashes.extend(map(crc32, keys))
        self._digests += [b""] * len(keys)
        self._reads += [_NO_NUMBERS] * len(keys)
        self._readers += [_NO_NUMBERS[:] for _ in keys]

    def record(self, position: int, digest: bytes, reads: list[int]) -> None:
        self._digests[position], self._reads[position] = digest, array("I", reads)
        for read in reads:
            self._readers[read].append(position)

    def packed(self) -> Packed:
        by_hash = sorted(range(len(self._keys)), key=self._hashes.__getitem__)
        return Packed(
            keys=_Column.of(self._keys),
            digests=_Column.of(self._digests),
            reads=_Column.of(self._reads),
            readers=_Column.of(self._readers),
            hashes=_packed(self._hashes),
            by_hash=_packed(by_hash),
        )


class Amendment(Struct, array_like=True):
    """What one scan changed."""

    # The keys of new nodes, which take the next positions.
    added: list[bytes] = []
    records: dict[int, tuple[bytes, list[int]]] = {}
    dropped: list[int] = []


class StoredMemo(Struct, array_like=True):
    packed: Packed = msgspec.field(default_factory=Packed)
    amendments: list[Amendment] = []


class Memo:
    """A graph of nodes. An input has no digest and no reads."""

    def __init__(self, stored: StoredMemo) -> None:
        packed = stored.packed
        self._stored = stored
        self._keys, self._digests = _Runs(packed.keys), _Runs(packed.digests)
        self._reads = _Runs(packed.reads, of_numbers=True)
        self._readers = _Runs(packed.readers, of_numbers=True)
        self._hashes, self._by_hash = packed.hashes.cast("I"), packed.by_hash.cast("I")
        self._packed_count = len(self._hashes)
        self._added: list[bytes] = []
        self._added_at: dict[bytes, int] = {}
        self._records: dict[int, tuple[bytes, list[int]]] = {}
        self._amended_readers: dict[int, set[int]] = defaultdict(set)
        self._dropped: set[int] = set()
        for amendment in stored.amendments:
            for key in amendment.added:
                self._add(key)
            for position, record in amendment.records.items():
                self._record(position, *record)
            self._dropped.update(amendment.dropped)
        self._amendment = Amendment()

    def __len__(self) -> int:
        return self._packed_count + len(self._added)

    def position(self, node: Node) -> int | None:
        key = key_of(node)
        found = self._added_at.get(key)
        if found is None:
            found = self._packed_position(key)
        return None if found in self._dropped else found

    def _packed_position(self, key: bytes) -> int | None:
        hashed, order = crc32(key), self._by_hash
        for position in order[bisect_left(order, hashed, key=self._hashes.__getitem__) :]:
            if self._hashes[position] != hashed:
                break
            if self._keys[position] == key:
                return position
        return None

    def node(self, position: int) -> Node:
        return _decode_key(self._key(position))

    def _key(self, position: int) -> bytes:
        added = position - self._packed_count
        return bytes(self._keys[position]) if added < 0 else self._added[added]

    def digest(self, position: int) -> bytes:
        record = self._records.get(position)
        return record[0] if record else bytes(self._digests[position])

    def reads(self, position: int) -> Sequence[int]:
        record = self._records.get(position)
        return record[1] if record else self._reads[position]

    def readers(self, position: int) -> Iterable[int]:
        if position < self._packed_count:
            yield from (each for each in self._readers[position] if each not in self._records)
        yield from self._amended_readers.get(position, ())

    def readers_of(self, inputs: Set[Node]) -> set[Node]:
        """The nodes that looked at any of these, directly or through queries."""
        frontier = {at for at in map(self.position, inputs) if at is not None}
        reached: set[int] = set()
        while frontier:
            frontier = set(chain.from_iterable(map(self.readers, frontier))) - reached
            reached |= frontier
        return set(map(self.node, reached))

    def add(self, node: Node) -> int:
        self._amendment.added.append(key := key_of(node))
        return self._add(key)

    def _add(self, key: bytes) -> int:
        position = self._added_at[key] = len(self)
        self._added.append(key)
        self._records[position] = (b"", [])
        return position

    def record(self, position: int, digest: bytes, reads: list[int]) -> None:
        self._amendment.records[position] = (digest, reads)
        self._record(position, digest, reads)

    def _record(self, position: int, digest: bytes, reads: list[int]) -> None:
        for read in self._records.get(position, (b"", []))[1]:
            self._amended_readers[read].discard(position)
        self._records[position] = (digest, reads)
        for read in reads:
            self._amended_readers[read].add(position)

    def drop_unread(self, positions: Iterable[int]) -> None:
        """Drop those of these nodes that none reads, and then what only they read."""
        pending = set(positions)
        while pending:
            position = pending.pop()
            if position not in self._dropped and next(iter(self.readers(position)), None) is None:
                pending.update(self.reads(position))
                self.record(position, b"", [])
                self._dropped.add(position)
                self._amendment.dropped.append(position)

    def stored(self) -> StoredMemo:
        """With one more amendment, or packed anew once they are many or large."""
        amendments = [*self._stored.amendments, self._amendment]
        amended = sum(len(each.added) + len(each.records) for each in amendments)
        if len(amendments) <= MAX_AMENDMENTS and amended <= self._packed_count * MAX_AMENDED_SHARE:
            return StoredMemo(self._stored.packed, amendments)
        kept = [position for position in range(len(self)) if position not in self._dropped]
        moved = {old: new for new, old in enumerate(kept)}.__getitem__
        packer = Packer()
        packer.add(list(map(self._key, kept)))
        for new, old in enumerate(kept):
            packer.record(new, self.digest(old), list(map(moved, self.reads(old))))
        return StoredMemo(packer.packed())
