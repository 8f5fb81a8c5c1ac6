"""Work out what a change makes stale, at a cost that follows the change."""

from collections import deque
from collections.abc import Iterable
from itertools import repeat

import msgspec
from msgspec import Raw, Struct

from graphcore.identity.hashes import value_hash
from repomesh_scanner.linking.memo import Memo, Packed, StoredMemo, pack
from repomesh_scanner.linking.tree import KEPT, Node, Tree, query_named

# With a path, the node of a file's facts. The others are kept for the sake of these.
LINK = "link"

encode_value = msgspec.msgpack.Encoder(order="deterministic").encode
_DIGEST_BYTES = 12


class Revision:
    """An earlier scan's memo, held against the tree as it is now."""

    def __init__(self, stored: StoredMemo, tree: Tree, changed_inputs: Iterable[Node]) -> None:
        self._memo = memo = Memo(stored)
        self._tree = tree
        # The paths whose linking looked at something that has a different value now.
        self.stale: set[str] = set()
        # The nodes that did, and whether the value of each node that was asked about differs.
        self._reached: set[int] = set()
        self._verdicts: dict[int, bool] = {}
        self._is_spreading = True
        if len(memo):
            tree.stored, tree.is_stale = self._stored, self._is_stale
            self._spread([at for at in map(memo.position, changed_inputs) if at is not None])
        self._is_spreading = False

    def _spread(self, changed: list[int]) -> None:
        """Run again whatever looked at a change, and go on from those whose value differs."""
        self._verdicts = dict.fromkeys(changed, True)
        pending = deque(changed)
        while pending:
            readers = sorted(set(self._memo.readers(pending.popleft())) - self._reached)
            self._reached.update(readers)
            pending.extend(filter(self._differs, readers))

    def _stored(self, node: Node) -> bytes | None:
        position = self._memo.position(node)
        return None if position is None else self._memo.digest(position)

    def _is_stale(self, node: Node) -> bool:
        position = self._memo.position(node)
        return position is None or self._read_a_change(position)

    def _read_a_change(self, position: int) -> bool:
        if position in self._reached:
            return True
        # A query that is run again may need a kept one before the change has spread that far.
        return self._is_spreading and any(map(self._differs, self._memo.reads(position)))

    def _differs(self, position: int) -> bool:
        verdict = self._verdicts.get(position)
        if verdict is None:
            verdict = self._read_a_change(position) and self._has_new_value(position)
            self._verdicts[position] = verdict
        return verdict

    def _has_new_value(self, position: int) -> bool:
        name, *arguments = node = self._memo.node(position)
        if name == LINK:
            self.stale.add(arguments[0])
            return True
        try:
            value = query_named(name)(self._tree, *arguments)
            return _digest(node, value) != self._memo.digest(position)
        except Exception:
            # Its arguments may mean nothing now. If they do, relinking meets the same failure.
            return True

    def memo(self, unlinked: Iterable[str]) -> StoredMemo:
        """With the records of all that was computed, and none for the paths that are gone."""
        memo, tree = self._memo, self._tree
        if not len(memo):
            return StoredMemo(_packed(records_of(tree)))
        nodes = list(tree.positions)
        gone = (memo.position((LINK, path)) for path in unlinked)
        doubtful = {position for position in gone if position is not None}
        places = []
        for node in nodes:
            if (place := memo.position(node)) is None:
                place = memo.add(node)
                doubtful.update([place] if node[0] != LINK else ())
            places.append(place)
        for position, own in tree.reads.items():
            place, now = places[position], set(map(places.__getitem__, own))
            earlier, node = set(memo.reads(place)), nodes[position]
            digest = b"" if node[0] == LINK else _digest(node, tree.values[position])
            if now != earlier or digest != memo.digest(place):
                memo.record(place, digest, sorted(now))
                doubtful |= earlier - now
        memo.drop_unread(doubtful)
        return memo.stored()


class _Records(Struct, array_like=True):
    # By position.
    keys: list[Raw]
    values: list[Raw]
    reads: list[tuple[int, ...]]
    # The positions of the nodes that have a value, and of those among them that keep it whole.
    queries: list[int]
    kept: set[int]


def records_of(tree: Tree) -> bytes:
    """All that a tree has recorded, encoded in one call so that another process can pack it."""
    nodes = list(tree.positions)
    queries = [position for position in tree.reads if nodes[position][0] != LINK]
    values: list[object] = [None] * len(nodes)
    for position in queries:
        values[position] = tree.values[position]
    reads = list(map(tree.reads.get, range(len(nodes)), repeat(())))
    kept = [position for position in queries if nodes[position][0] in KEPT]
    return encode_value((nodes, values, reads, queries, kept))


def packed_memo(records: bytes) -> bytes:
    return msgspec.msgpack.encode(_packed(records))


def _packed(encoded: bytes) -> Packed:
    records = msgspec.msgpack.decode(encoded, type=_Records)
    digests = [b""] * len(records.keys)
    for position in records.queries:
        digests[position] = _shortened(bytes(records.values[position]), position in records.kept)
    return pack(list(map(bytes, records.keys)), digests, records.reads)


def _digest(node: Node, value: object) -> bytes:
    return _shortened(encode_value(value), node[0] in KEPT)


def _shortened(encoded: bytes, is_kept: bool) -> bytes:
    """The digest of a kept query is its whole value, as is one that a hash would not shorten."""
    if len(encoded) < _DIGEST_BYTES or is_kept:
        return encoded
    return value_hash(encoded)[:_DIGEST_BYTES]
