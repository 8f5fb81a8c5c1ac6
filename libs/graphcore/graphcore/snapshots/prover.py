"""Cut proofs from one snapshot."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from graphcore.identity import merkle
from graphcore.snapshots import records
from graphcore.snapshots.proofs import Absent, Header, Inclusion, PartPath, Proof
from graphcore.snapshots.records import TREES, TreeName


class Prover:
    def __init__(self, header: Header, stored: Iterable[bytes]) -> None:
        self.header = header
        files = list(map(records.leaves_of, stored))
        # In each tree's order: every leaf's entry, and the leaf.
        self._sorted = {
            tree: sorted(
                (records.entry_of(*leaf), leaf[1]) for file in files for leaf in file[tree]
            )
            for tree in TREES
        }
        self._parts: dict[TreeName, list[merkle.Part]] = {}

    def under(self, tree: TreeName, key: str) -> list[Inclusion]:
        return [self._at(tree, index) for index in self._span(tree, key)]

    def absence(self, key: str) -> Proof | None:
        """The uses on both sides of where the key would stand, and each gap. None if it is used."""
        span = self._span("uses", key)
        if span:
            return None
        beside = [i for i in (span.start - 1, span.start) if 0 <= i < self.header.uses.count]
        gaps = [i for i, (_, leaf) in enumerate(self._sorted["files"]) if records.is_gap(leaf)]
        return Proof(
            format="repomesh-proof/1",
            claim=Absent(kind="absent", repo=self.header.url, key=key),
            snapshots=[self.header],
            leaves=[*(self._at("uses", i) for i in beside), *(self._at("files", i) for i in gaps)],
        )

    def _span(self, tree: TreeName, key: str) -> range:
        start, leaves = merkle.key_hash(key), self._sorted[tree]
        return range(bisect_left(leaves, (start,)), bisect_left(leaves, (start + b"\xff" * 33,)))

    def _at(self, tree: TreeName, index: int) -> Inclusion:
        if tree not in self._parts:
            entries = [entry for entry, _ in self._sorted[tree]]
            cut = merkle.by_prefix(entries, merkle.prefix_bits(len(entries)))
            self._parts[tree] = list(map(merkle.part_of, cut.values()))
        parts = self._parts[tree]
        places = merkle.places_of(parts)
        place = places[bisect_right(places, index, key=lambda each: each.start) - 1]
        own = records.unpack(parts[place.position].entries)
        upper = _siblings(merkle.part_hashes(parts), place.position)
        return Inclusion(
            url=self.header.url,
            index=index,
            leaf=self._sorted[tree][index][1].decode(),
            siblings=_siblings([entry[merkle.KEY_BYTES :] for entry in own], index - place.start),
            part=PartPath(**place._asdict(), siblings=upper),
        )


def _siblings(hashes: list[bytes], index: int) -> list[str]:
    return [node.hex() for node in merkle.siblings(merkle.levels(hashes), index)]
