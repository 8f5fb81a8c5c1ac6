import asyncio
from contextlib import aclosing

from graphcore.store import outbox
from tests.support.repos import npm


async def test_changes_are_numbered_and_carry_both_states(mesh):
    mesh.write("lib", npm("lib"))
    mesh.write("app", npm("app", "lib"))
    await mesh.scan()
    mesh.write("app", npm("app"))
    await mesh.scan()

    added, retired = await mesh.feed()

    assert (added.number, added.from_repo, added.to_repo, added.before) == (1, "app", "lib", None)
    assert (retired.number, retired.before, retired.after) == (2, added.after, None)


async def test_an_expired_cursor_gets_the_current_edges(mesh):
    mesh.write("lib", npm("lib"))
    mesh.write("app", npm("app", "lib"))
    await mesh.scan()
    await mesh.pool.execute("delete from outbox")

    current = await mesh.feed(after=0)

    assert (current.number, len(current.edges)) == (1, 1)


async def test_a_follower_hears_a_scan(mesh):
    mesh.write("lib", npm("lib"))
    mesh.write("app", npm("app", "lib"))
    async with aclosing(outbox.follow(mesh.pool, mesh.org_id, None)) as feed:
        assert (await anext(feed)).edges == []
        waiting = asyncio.ensure_future(anext(feed))
        await mesh.scan()

        assert (await waiting).to_repo == "lib"
