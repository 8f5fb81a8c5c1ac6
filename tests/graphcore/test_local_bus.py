from uuid import uuid4

from graphcore.bus import Subscription
from graphcore.bus.local import LocalBus
from graphcore.events import ScanRequested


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


async def test_an_outage_is_waited_out(pool):
    failures = [ConnectionRefusedError() for _ in range(3)]

    async def handler(events):
        if failures:
            raise failures.pop()

    assert await run(pool, handler, requests("a")) == []
    assert failures == []
