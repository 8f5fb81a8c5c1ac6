from hashlib import sha256

import pytest

from graphcore.identity import merkle


def test_the_hashes_follow_their_formulas():
    a, b, c = (sha256(b"\0" + leaf).digest() for leaf in (b"a", b"b", b"c"))
    expected = sha256(b"\1" + sha256(b"\1" + a + b).digest() + c).digest()

    assert merkle.root_of([merkle.leaf_hash(leaf) for leaf in (b"a", b"b", b"c")]) == expected
    part = merkle.part_hash(merkle.Place(1, 2, 30, 4), a)
    assert part == sha256(b"\2" + b"\0".join([b"1", b"2", b"30", b"4", a])).digest()
    root = merkle.snapshot_root("h/r", 2, [("aa", 1), ("bb", 0)])
    assert (
        root
        == sha256("\0".join(["snapshot", "h/r", "2", "aa", "1", "bb", "0"]).encode()).hexdigest()
    )


@pytest.mark.parametrize("count", range(1, 12))
def test_a_path_holds_for_its_own_place_only(count):
    leaves = [merkle.leaf_hash(bytes([number])) for number in range(count)]
    root = merkle.root_of(leaves)
    for index, leaf in enumerate(leaves):
        path = merkle.siblings(merkle.levels(leaves), index)
        holds = [at for at in range(count + 2) if merkle.root_from(leaf, at, count, path) == root]
        assert holds == [index]


def test_entries_are_cut_by_their_first_bits():
    entries = [bytes([first]) * 48 for first in (0x00, 0x0F, 0x10, 0xF0, 0xFF)]

    assert merkle.by_prefix(entries, 4) == {0: entries[:2], 1: entries[2:3], 15: entries[3:]}
    assert merkle.by_prefix(entries, 0) == {0: entries}
    assert [merkle.prefix_bits(count) for count in (255, 256, 511, 512, 2**20)] == [0, 4, 4, 5, 10]
