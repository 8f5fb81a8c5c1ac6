import pytest

from graphcore.store.snapshots import prover_of
from repomesh_operations.snapshots.fsck import fsck
from tests.support.repos import npm


def requiring(numbers):
    return npm("app", *(f"library-{number}" for number in numbers))


async def test_a_root_amended_part_by_part_is_that_of_the_facts(mesh):
    # Into parts, a few more and fewer, into more parts, and back into one.
    for count in (200, 300, 301, 290, 600, 590, 10, 300):
        mesh.write("app", requiring(range(count)))
        await mesh.scan()

    assert (await mesh.ask(fsck)).damage == []
    async with mesh.pool.acquire() as connection:
        prover = await prover_of(connection, (await mesh.repo("app")).id)
    leaves = [prover._at("uses", index) for index in range(300)]
    assert {leaf.root() for leaf in leaves} == {prover.header.uses.root}
    assert leaves[0].part.parts == 16


async def test_one_more_leaf_rewrites_one_part_of_its_tree(mesh):
    written = "select prefix, xmin::text from tree_parts where tree = 'uses'"
    mesh.write("app", requiring(range(300)))
    await mesh.scan()
    before = set(map(tuple, await mesh.pool.fetch(written)))

    mesh.write("app", requiring(range(301)))
    await mesh.scan()

    assert len(set(map(tuple, await mesh.pool.fetch(written))) - before) == 1


@pytest.mark.parametrize(
    "damage",
    [
        "delete from tree_parts where prefix = 3",
        "update tree_parts set root = sha256(root)",
        "update tree_parts set entries = substring(entries from 49)",
    ],
)
async def test_damaged_parts_are_made_again(mesh, damage):
    mesh.write("app", requiring(range(300)))
    await mesh.scan()
    await mesh.pool.execute(damage)

    mesh.write("app", requiring(range(301)))
    await mesh.scan()

    assert (await mesh.ask(fsck)).damage == []
