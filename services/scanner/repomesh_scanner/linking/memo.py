"""Remember what each file's linking looked at, and work out what a change makes stale."""

from collections.abc import Collection, Iterable, Set
from itertools import chain

import msgspec
from msgspec import Struct

from graphcore.identity.hashes import value_hash
from repomesh_scanner.linking.tree import KEPT, Node, Tree, query_named

_encode = msgspec.msgpack.Encoder(order="deterministic").encode
_DIGEST_BYTES = 12


class Memo(Struct, array_like=True):
    """Parallel lists: a node, the digest of its value (empty for an input), the nodes it read."""

    nodes: list[Node] = []
    digests: list[bytes] = []
    reads: list[list[int]] = []
    # The positions of the nodes for whose sake the others are kept.
    roots: list[int] = []

    def readers_of(self, inputs: Set[Node]) -> set[Node]:
        """The nodes that looked at any of these, directly or through queries."""
        starts = [position for position, node in enumerate(self.nodes) if node in inputs]
        return {self.nodes[position] for position in self.above(starts).difference(starts)}

    def above(self, positions: Collection[int]) -> set[int]:
        """These positions, and those of all nodes that looked at them."""
        if not positions:
            return set()
        readers: list[list[int]] = [[] for _ in self.nodes]
        for position, reads in enumerate(self.reads):
            for read in reads:
                readers[read].append(position)
        return _reached(positions, readers)

    def without_unneeded(self) -> "Memo":
        needed = _reached(self.roots, self.reads)
        if len(needed) == len(self.nodes):
            return self
        kept = sorted(needed)
        moved = {old: new for new, old in enumerate(kept)}.__getitem__
        return Memo(
            [self.nodes[position] for position in kept],
            [self.digests[position] for position in kept],
            [list(map(moved, self.reads[position])) for position in kept],
            list(map(moved, self.roots)),
        )


def _reached(starts: Collection[int], following: list[list[int]]) -> set[int]:
    reached, frontier = set(starts), set(starts)
    while frontier:
        frontier = set(chain.from_iterable(map(following.__getitem__, frontier))) - reached
        reached |= frontier
    return reached


class Revision:
    """An earlier scan's memo, held against the tree as it is now."""

    def __init__(self, memo: Memo, tree: Tree, changed_inputs: Set[Node]) -> None:
        self._memo = memo
        self._tree = tree
        tree.resume(memo.nodes)
        changed = [at for at in map(self._position, changed_inputs) if at is not None]
        self._verdicts = dict.fromkeys(changed, True)
        # Only these can differ, and after a small edit they are few.
        self._suspects = memo.above(changed)
        tree.stored, tree.is_stale = self._stored, self.is_stale

    def is_stale(self, node: Node) -> bool:
        """Whether anything that the node looked at has a different value now."""
        position = self._position(node)
        return position is None or self._read_a_change(position)

    def _stored(self, node: Node) -> bytes | None:
        position = self._position(node)
        return None if position is None else self._memo.digests[position]

    def _position(self, node: Node) -> int | None:
        """None for a node that the earlier scan did not have."""
        count = len(self._memo.nodes)
        position = self._tree.positions.get(node, count)
        return position if position < count else None

    def _read_a_change(self, position: int) -> bool:
        return any(map(self._differs, self._suspects.intersection(self._memo.reads[position])))

    def _differs(self, position: int) -> bool:
        verdict = self._verdicts.get(position)
        if verdict is None:
            node, digest = self._memo.nodes[position], self._memo.digests[position]
            verdict = self._read_a_change(position) and self._rerun(node) != digest
            self._verdicts[position] = verdict
        return verdict

    def _rerun(self, node: Node) -> bytes | None:
        try:
            return _digest(node, query_named(node[0])(self._tree, *node[1:]))
        except Exception:
            # Its arguments may mean nothing now. If they do, relinking meets the same failure.
            return None

    def memo(self, roots: Iterable[Node]) -> Memo:
        """The records behind these nodes: new where they were computed, else carried over."""
        old, tree = self._memo, self._tree
        starts = set(map(tree.positions.__getitem__, roots))
        nodes = list(tree.positions)
        added = len(nodes) - len(old.nodes)
        new = Memo(nodes, old.digests + [b""] * added, old.reads + [[]] * added, sorted(starts))
        # Only what a node no longer looks at, or a root that is gone, leaves others unneeded.
        has_lost = not starts.issuperset(old.roots)
        for position, reads in tree.reads.items():
            if earlier := new.reads[position]:
                has_lost = has_lost or not set(earlier).issubset(reads)
            new.reads[position] = reads
            if position not in starts:
                new.digests[position] = _digest(nodes[position], tree.values[position])
        return new.without_unneeded() if has_lost else new


def _digest(node: Node, value: object) -> bytes:
    """That of a kept query is its whole value, and so is one that a hash would not shorten."""
    encoded = _encode(value)
    if len(encoded) < _DIGEST_BYTES or node[0] in KEPT:
        return encoded
    return value_hash(encoded)[:_DIGEST_BYTES]
