"""Work out what a change makes stale, at a cost that follows the change."""

from collections import deque
from collections.abc import Iterable

import msgspec

from graphcore.identity.hashes import value_hash
from repomesh_scanner.linking.memo import Memo, Packer, StoredMemo, key_of
from repomesh_scanner.linking.tree import KEPT, Node, Tree, added_since, query_named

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
        # As far as `catch_up` has come.
        self._nodes: list[Node] = []
        self._packer, self._packed_records = Packer(), 0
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

    def catch_up(self) -> None:
        """With no earlier memo, pack the tree's new records while the processor has them cached."""
        if len(self._memo):
            return
        tree, nodes, packer = self._tree, self._nodes, self._packer
        nodes += (met := added_since(tree.positions, len(nodes)))
        packer.add(list(map(key_of, met)))
        for at in added_since(tree.reads, self._packed_records):
            packer.record(at, _digest(nodes[at], tree.values[at]), tree.reads[at])
        self._packed_records = len(tree.reads)

    def memo(self, unlinked: Iterable[str]) -> StoredMemo:
        """With the records of all that was computed, and none for the paths that are gone."""
        memo, tree = self._memo, self._tree
        if not len(memo):
            self.catch_up()
            return StoredMemo(self._packer.packed())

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
            earlier = set(memo.reads(place))
            digest = _digest(nodes[position], tree.values[position])
            if now != earlier or digest != memo.digest(place):
                memo.record(place, digest, sorted(now))
                doubtful |= earlier - now
        memo.drop_unread(doubtful)
        return memo.stored()


def _digest(node: Node, value: object) -> bytes:
    """That of a kept query is its whole value, and so is one that a hash would not shorten."""
    encoded = b"" if node[0] == LINK else encode_value(value)
    if len(encoded) < _DIGEST_BYTES or node[0] in KEPT:
        return encoded
    return value_hash(encoded)[:_DIGEST_BYTES]
