"""What each file's linking looked at, in a form that is consulted and amended without decoding."""

from array import array
from bisect import bisect_left, bisect_right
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


class _Column(Struct, array_like=True):
    """Runs of bytes or of numbers, and where each run starts."""

    items: memoryview = _EMPTY
    starts: memoryview = _EMPTY


class _Runs:
    def __init__(self, column: _Column, *, of_numbers: bool = False) -> None:
        self._items = column.items.cast("I") if of_numbers else column.items
        self.starts = column.starts.cast("I")

    def __getitem__(self, number: int) -> memoryview:
        return self._items[self.starts[number] : self.starts[number + 1]]


class Packed(Struct, array_like=True):
    """Each part only grows while it is made. The first record and the first read stand for none."""

    # By position: a node, the number of its record, and the last read of it.
    keys: _Column = msgspec.field(default_factory=_Column)
    records: memoryview = _EMPTY
    last_reads: memoryview = _EMPTY
    # By record: a node's position, its value's digest, and the positions that it read.
    owners: memoryview = _EMPTY
    digests: _Column = msgspec.field(default_factory=_Column)
    reads: _Column = msgspec.field(default_factory=_Column)
    # By read: the one before it of the same node.
    earlier_reads: memoryview = _EMPTY
    # The hash of each key, and the positions in the order of those.
    hashes: memoryview = _EMPTY
    by_hash: memoryview = _EMPTY


def _bytes_of(numbers: "array[int]") -> memoryview:
    return memoryview(numbers).cast("B")


class Packer:
    """Takes nodes and records as they come, so that little is left to do at the end."""

    def __init__(self) -> None:
        self._keys, self._key_starts = bytearray(), array("I", [0])
        self._digests, self._digest_starts = bytearray(), array("I", [0, 0])
        self._reads, self._read_starts = array("I", [0]), array("I", [1, 1])
        self._owners, self._earlier_reads = array("I", [0]), array("I", [0])
        self._hashes, self._records, self._last_reads = array("I"), array("I"), array("I")

    def add(self, keys: Sequence[bytes]) -> None:
        self._keys += b"".join(keys)
        self._key_starts.extend(accumulate(map(len, keys), initial=self._key_starts.pop()))
        self._hashes.extend(map(crc32, keys))
        self._records += (none := array("I", [0]) * len(keys))
        self._last_reads += none

    def record(self, position: int, digest: bytes, reads: list[int]) -> None:
        self._records[position] = len(self._owners)
        self._owners.append(position)
        self._digests += digest
        self._digest_starts.append(len(self._digests))
        last, earlier = self._last_reads, self._earlier_reads
        for number, read in enumerate(reads, len(earlier)):
            earlier.append(last[read])
            last[read] = number
        self._reads.fromlist(reads)
        self._read_starts.append(len(earlier))

    def packed(self) -> Packed:
        """It shares their memory, so nothing more can be added."""
        by_hash = sorted(range(len(self._hashes)), key=self._hashes.__getitem__)
        return Packed(
            keys=_Column(memoryview(self._keys), _bytes_of(self._key_starts)),
            records=_bytes_of(self._records),
            last_reads=_bytes_of(self._last_reads),
            owners=_bytes_of(self._owners),
            digests=_Column(memoryview(self._digests), _bytes_of(self._digest_starts)),
            reads=_Column(_bytes_of(self._reads), _bytes_of(self._read_starts)),
            earlier_reads=_bytes_of(self._earlier_reads),
            hashes=_bytes_of(self._hashes),
            by_hash=_bytes_of(array("I", by_hash)),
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
        self._record_at, self._owners = packed.records.cast("I"), packed.owners.cast("I")
        self._last_reads = packed.last_reads.cast("I")
        self._earlier_reads = packed.earlier_reads.cast("I")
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
        return record[0] if record else bytes(self._digests[self._record_at[position]])

    def reads(self, position: int) -> Sequence[int]:
        record = self._records.get(position)
        return record[1] if record else self._reads[self._record_at[position]]

    def readers(self, position: int) -> Iterable[int]:
        read = self._last_reads[position] if position < self._packed_count else 0
        while read:
            reader = self._owners[bisect_right(self._reads.starts, read) - 1]
            if reader not in self._records:
                yield reader
            read = self._earlier_reads[read]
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
