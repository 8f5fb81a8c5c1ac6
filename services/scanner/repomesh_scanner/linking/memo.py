"""Remember what each file's linking looked at, and work out what a change makes stale."""

from collections.abc import Iterable, Set

import msgspec
import rustworkx
from msgspec import Struct

from graphcore.identity.hashes import value_hash
from repomesh_scanner.linking.tree import KEPT, Node, Tree, run_query

_encode = msgspec.msgpack.Encoder(order="deterministic").encode


class Memo(Struct, array_like=True):
    """Parallel lists: a node, the digest of its value (empty for an input), the nodes it read."""

    nodes: list[Node] = []
    digests: list[bytes] = []
    reads: list[list[int]] = []

    def readers_of(self, inputs: Set[Node]) -> set[Node]:
        """The nodes that looked at any of these, directly or through queries."""
        if not inputs:
            return set()
        graph: rustworkx.PyDiGraph[Node, None] = rustworkx.PyDiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from_no_data([(a, b) for a, reads in enumerate(self.reads) for b in reads])
        starts = (position for position, node in enumerate(self.nodes) if node in inputs)
        return {
            self.nodes[found] for start in starts for found in rustworkx.ancestors(graph, start)
        }


class Revision:
    """An earlier scan's memo, held against the tree as it is now."""

    def __init__(self, memo: Memo, tree: Tree, changed_inputs: Set[Node]) -> None:
        self._memo = memo
        self._tree = tree
        self._changed_inputs = changed_inputs
        self._index = {node: position for position, node in enumerate(memo.nodes)}
        self._verdicts: dict[int, bool] = {}
        tree.stored, tree.is_stale = self._stored, self.is_stale

    def is_stale(self, node: Node) -> bool:
        """Whether anything that the node looked at has a different value now."""
        position = self._index.get(node)
        return position is None or self._read_a_change(position)

    def _stored(self, node: Node) -> bytes | None:
        return self._memo.digests[self._index[node]] if node in self._index else None

    def _read_a_change(self, position: int) -> bool:
        return any(map(self._differs, self._memo.reads[position]))

    def _differs(self, position: int) -> bool:
        verdict = self._verdicts.get(position)
        if verdict is None:
            node, digest = self._memo.nodes[position], self._memo.digests[position]
            if digest:
                verdict = self._read_a_change(position) and self._rerun(node) != digest
            else:
                verdict = node in self._changed_inputs
            self._verdicts[position] = verdict
        return verdict

    def _rerun(self, node: Node) -> bytes | None:
        try:
            return _digest(node, run_query(self._tree, node))
        except Exception:
            # Its arguments may mean nothing now. If they do, relinking meets the same failure.
            return None

    def memo(self, roots: Iterable[Node]) -> Memo:
        """The records behind these nodes: new where they were computed, else carried over."""
        old, tree = self._memo, self._tree
        new = Memo(list(roots))
        root_count = len(new.nodes)
        positions = {node: position for position, node in enumerate(new.nodes)}
        reads: Iterable[Node]
        for position, node in enumerate(new.nodes):  # grows as reads are discovered
            if node in tree.reads:
                reads = tree.reads[node]
                digest = _digest(node, tree.values[node]) if position >= root_count else b""
            elif (before := self._index.get(node)) is not None:
                reads = [old.nodes[read] for read in old.reads[before]]
                digest = old.digests[before]
            else:
                reads, digest = (), b""
            for read in reads:
                if read not in positions:
                    positions[read] = len(new.nodes)
                    new.nodes.append(read)
            new.digests.append(digest)
            new.reads.append([positions[read] for read in reads])
        return new


def _digest(node: Node, value: object) -> bytes:
    """That of a kept query is its whole value."""
    return _encode(value) if node[0] in KEPT else value_hash(_encode(value))[:12]
