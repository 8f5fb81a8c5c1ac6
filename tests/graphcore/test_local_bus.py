import asyncio
from uuid import uuid4

from graphcore.bus import Subscription
from graphcore.bus.local import LocalBus
from graphcore.events import RepoChanged, ScanRequested


def requests(*revs):
    return [ScanRequested(org_id=uuid4(), repo_id=uuid4(), rev=rev) for rev in revs]


async def run(pool, handler, events):
    bus = LocalBus(pool)
    async with bus.serving([Subscription(ScanRequested, handler, batch_size=10)]):
        await bus.publish(events)
        await bus.drain()
    rows = await pool.fetch("select event from dead_letters")
    return [ScanRequested.model_validate_json(row["event"]).rev for row in rows]


async def test_a_poison_event_is_kept_and_spares_its_batch(pool):
    handled = set()

    async def handler(events):
        if any(event.rev == "poison" for event in events):
            raise ValueError("cannot")
        handled.update(event.rev for event in events)

    assert await run(pool, handler, requests("a", "poison", "b")) == ["poison"]
    assert handled == {"a", "b"}


async def test_one_kind_can_be_drained_while_what_it_led_to_is_under_way(pool):
    bus, released, handled = LocalBus(pool), asyncio.Event(), []

    async def scan(events):
        await bus.publish([RepoChanged(org_id=uuid4(), repo_id=uuid4())])
        handled.append("request")

    async def resolve(events):
        await released.wait()
        handled.append("change")

    async with bus.serving([Subscription(ScanRequested, scan), Subscription(RepoChanged, resolve)]):
        await bus.publish(requests("a"))
        await bus.drain(ScanRequested)
        assert handled == ["request"]
        released.set()
        await bus.drain()
        assert handled == ["request", "change"]


async def test_an_outage_is_waited_out(pool):
    failures = [ConnectionRefusedError() for _ in range(3)]

    async def handler(events):
        if failures:
            raise failures.pop()

    assert await run(pool, handler, requests("a")) == []
    assert failures == []


async def test_a_push_waits_for_one_repository_of_a_sweep(pool):
    sweep = [r.model_copy(update={"correlation_id": "sweep"}) for r in requests(*"abcde")]
    push = ScanRequested(org_id=sweep[-1].org_id, repo_id=sweep[-1].repo_id, rev="push")
    batches = []

    async def handler(events):
        batches.append([event.rev for event in events])

    await run(pool, handler, [*sweep, push])

    assert batches == [["a"], ["e", "push"], ["b"], ["c"], ["d"]]
