from dataclasses import replace

import pytest

from repomesh_operations.questions.edges import edges
from tests.support.repos import npm


async def paged(mesh, limit, **filters):
    found, offset = [], 0
    while offset is not None:
        page = await mesh.ask(edges, offset=offset, limit=limit, **filters)
        found += [(edge.from_, edge.to) for edge in page.data]
        offset = page.next
    return found


@pytest.mark.parametrize("limit", [1, 2, 4, 100])
async def test_pages_of_any_size_give_every_edge_once_and_in_order(mesh, limit):
    mesh.session = replace(mesh.session, caches={})
    for name, *requires in ("a", "dcba", "b", "ca"):
        mesh.write(name, npm(name, *requires))
    await mesh.scan()
    assert await paged(mesh, limit) == [("c", "a"), ("d", "a"), ("d", "b"), ("d", "c")]

    mesh.write("b", npm("b", dev=["a"]))
    await mesh.scan()

    assert (await paged(mesh, limit))[:2] == [("b", "a"), ("c", "a")]
    assert await paged(mesh, limit, kind="build") == [("b", "a")]
    assert (await mesh.ask(edges, offset=99, limit=limit)).data == []
