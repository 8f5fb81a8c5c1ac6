from hashlib import sha256

import pytest

from graphcore.identity import merkle


def test_the_hashes_follow_their_formulas():
    a, b, c = (sha256(b"\0" + leaf).digest() for leaf in (b"a", b"b", b"c"))
    expected = sha256(b"\1" + sha256(b"\1" + a + b).digest() + c).digest()

    assert merkle.tree_root([merkle.leaf_hash(leaf) for leaf in (b"a", b"b", b"c")]) == expected
    root = merkle.snapshot_root("h/r", 2, [("aa", 1), ("bb", 0)])
    assert (
        root
        == sha256("\0".join(["snapshot", "h/r", "2", "aa", "1", "bb", "0"]).encode()).hexdigest()
    )


@pytest.mark.parametrize("count", range(1, 12))
def test_a_path_holds_for_its_own_place_only(count):
    leaves = [merkle.leaf_hash(bytes([number])) for number in range(count)]
    root = merkle.tree_root(leaves)
    for index, leaf in enumerate(leaves):
        path = merkle.siblings(merkle.levels(leaves), index)
        holds = [at for at in range(count + 2) if merkle.root_from(leaf, at, count, path) == root]
        assert holds == [index]


@pytest.mark.parametrize("count", [63, 64, 65, 128, 129, 200, 64 * 65 + 1])
def test_a_root_from_remembered_runs_is_that_of_the_whole_tree(count):
    leaves = [merkle.leaf_hash(b"%d" % number) for number in range(count)]
    for edited in (leaves, [*leaves[:40], leaves[0], *leaves[41:]], leaves[1:]):
        assert [merkle.tree_root(edited)] == list(merkle.levels(edited))[-1]
