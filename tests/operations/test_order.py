from repomesh_operations.questions.order.operation import order
from tests.support.repos import npm


async def planned(mesh, target=None):
    await mesh.scan()
    reply = await mesh.ask(order, target=target)
    return [[[r.package for r in group] for group in part] for part in (reply.waves, reply.cycles)]


async def test_a_target_gives_it_and_what_is_downstream(mesh):
    for name, *requires in ("a", "ba", "cb", "dab", "ea"):
        mesh.write(f"repo-{name}", npm(name, *requires))

    assert await planned(mesh) == [[["a"], ["b", "e"], ["c", "d"]], []]
    assert await planned(mesh, "repo-b") == await planned(mesh, "b") == [[["b"], ["c", "d"]], []]


async def test_a_cycle_is_reported_and_what_follows_it_still_waits(mesh):
    for name, *requires in ("ab", "ba", "cb"):
        mesh.write(name, npm(name, *requires))

    assert await planned(mesh) == [[["a", "b"], ["c"]], [["a", "b"]]]


async def test_a_dev_dependency_blocks_nothing(mesh):
    mesh.write("a", npm("a", dev=["b"]))
    mesh.write("b", npm("b", "a"))

    assert await planned(mesh) == [[["a"], ["b"]], []]


async def test_a_consumer_of_another_major_version_closes_no_cycle(mesh):
    mesh.write("a", npm("a", "b"))
    mesh.write("b", npm("b", "a", version="2.0.0"))

    assert await planned(mesh) == [[["a"], ["b"]], []]


async def test_packages_of_one_repo_are_ordered_apart(mesh):
    mesh.write("mono", {f"{n}/package.json": npm(n, *r)["package.json"] for n, *r in ("a", "cb")})
    mesh.write("b", npm("b", "a"))

    assert await planned(mesh) == [[["a"], ["b"], ["c"]], []]
