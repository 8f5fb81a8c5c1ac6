import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import pytest

from repomesh_api import events
from repomesh_api.server import bind, serving, url_of
from tests.support.cluster import next_event
from tests.support.repos import npm


@pytest.fixture
async def follow(api):
    @asynccontextmanager
    async def follow(role, **headers):
        headers["Authorization"] = f"Bearer {api.tokens[role]}"
        async with client.stream("GET", "/api/v1/events", headers=headers) as stream:
            assert stream.headers["content-type"].startswith("text/event-stream")
            yield stream.aiter_lines()

    with bind("127.0.0.1", 0) as listener:
        async with (
            serving(api.app, listener),
            httpx.AsyncClient(base_url=url_of(listener), timeout=60) as client,
        ):
            yield follow


async def change(mesh, *requires):
    mesh.write("billing", npm("@acme/billing", *requires))
    await mesh.scan("billing")


async def test_a_reader_gets_the_current_edges_then_changes_and_can_resume(follow, mesh):
    async with follow("engineer") as lines:
        name, current = await next_event(lines)
        await change(mesh, "@acme/sdk")
        _, added = await next_event(lines)
    await change(mesh)
    async with follow("engineer", **{"Last-Event-ID": str(added["number"])}) as lines:
        _, retired = await next_event(lines)

    assert (name, sorted(current["repos"].values())) == ("edges", ["sdk", "web"])
    assert (added["number"], retired["number"]) == (current["number"] + 1, current["number"] + 2)
    assert retired["before"] == added["after"] and retired["after"] is None


async def test_another_organisation_hears_nothing(follow, mesh):
    async with follow("outsider") as theirs, follow("engineer") as ours:
        assert (await next_event(theirs))[1]["edges"] == []
        await next_event(ours)
        await change(mesh, "@acme/sdk")
        await next_event(ours)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(next_event(theirs), 0.3)


async def test_more_readers_than_connections_are_all_served(follow, mesh):
    async with AsyncExitStack() as stack:
        count = mesh.pool.get_max_size() * 3
        readers = [await stack.enter_async_context(follow("engineer")) for _ in range(count)]
        await asyncio.gather(*map(next_event, readers))
        await change(mesh, "@acme/sdk")

        heard = await asyncio.gather(*map(next_event, readers))

    assert [event["fromRepo"] for _, event in heard] == ["billing"] * count


async def test_a_revoked_token_ends_its_stream(follow, mesh, monkeypatch):
    monkeypatch.setattr(events, "RECHECK_SECONDS", 0)
    async with follow("engineer") as lines:
        await next_event(lines)
        await mesh.pool.execute("update tokens set revoked_at = now()")
        await change(mesh, "@acme/sdk")

        assert [line async for line in lines] == []


@pytest.mark.parametrize(("role", "after", "status"), [("none", 0, 401), ("engineer", "x", 400)])
async def test_a_bad_request_is_refused_before_the_stream(api, role, after, status):
    assert (await api.send(role, "GET", f"/events?after={after}")).status_code == status
