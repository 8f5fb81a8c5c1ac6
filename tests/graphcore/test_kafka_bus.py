import asyncio
from uuid import uuid4

import pytest

from graphcore.bus import Subscription
from graphcore.bus.kafka import consumer
from graphcore.bus.kafka.asyncapi import asyncapi_document
from graphcore.bus.kafka.broker import open_kafka
from graphcore.bus.kafka.settings import BusSettings
from graphcore.errors import RepomeshError
from graphcore.events import ScanFailed, event_types
from tests.support.cluster import eventually

SLOW, OTHER = uuid4(), uuid4()


def event(reason, repo_id=OTHER):
    return ScanFailed(
        org_id=uuid4(), repo_id=repo_id, scan_id=uuid4(), base_generation=0, reason=reason
    )


class Handler:
    """It holds the events of one repository until it is released."""

    def __init__(self):
        self.started, self.done = [], []
        self.release = asyncio.Event()
        self.subscriptions = [Subscription(ScanFailed, self, concurrency=2)]

    async def __call__(self, events):
        (event,) = events
        self.started.append(event.reason)
        if event.repo_id == SLOW:
            await self.release.wait()
        self.done.append(event.reason)


@pytest.fixture
def settings(kafka):
    return BusSettings(url=kafka.url, prefix=f"{uuid4().hex}.", partitions=1, session_seconds=3)


async def test_an_event_too_large_for_a_message_arrives_whole(pool, settings):
    handler, large = Handler(), "x" * 3_000_000
    async with open_kafka(pool, settings) as bus:
        # Published before anyone listens, which a new group must not miss.
        await bus.publish([event(large), event("small")])
        async with bus.serving("test", handler.subscriptions):
            await eventually(lambda: len(handler.done) == 2)

    assert handler.done == [large, "small"]


async def test_a_long_handler_keeps_its_partition_and_delays_no_other_repo(
    pool, settings, monkeypatch
):
    handler = Handler()
    async with open_kafka(pool, settings) as bus:
        subscribe = bus._broker.subscriber
        monkeypatch.setattr(
            type(bus._broker),
            "subscriber",
            lambda _, *topics, **options: subscribe(*topics, **options, max_poll_interval_ms=1500),
        )
        async with bus.serving("test", handler.subscriptions):
            await bus.publish([event("slow", SLOW), event("first")])
            await eventually(lambda: handler.done)
            await asyncio.sleep(2.5)
            await bus.publish([event("second")])
            await eventually(lambda: len(handler.done) == 2)
            handler.release.set()

    assert handler.started == ["slow", "first", "second"] and "slow" in handler.done


async def test_nothing_is_committed_past_an_event_that_was_not_finished(
    pool, settings, monkeypatch
):
    monkeypatch.setattr("graphcore.bus.kafka.broker.GRACE_SECONDS", 0)
    first, second = Handler(), Handler()
    async with open_kafka(pool, settings) as bus, bus.serving("test", first.subscriptions):
        await bus.publish([event("before"), event("cut short", SLOW), event("after")])
        await eventually(lambda: len(first.done) == 2)

    second.release.set()
    async with open_kafka(pool, settings) as bus, bus.serving("test", second.subscriptions):
        await eventually(lambda: len(second.done) >= 2)

    assert sorted(second.done) == ["after", "cut short"]


async def test_reading_pauses_while_too_much_waits(pool, settings, monkeypatch):
    monkeypatch.setattr(consumer, "MAX_WAITING", 3)
    handler = Handler()
    async with open_kafka(pool, settings) as bus, bus.serving("test", handler.subscriptions):
        await bus.publish([event("slow", SLOW)] * 3)
        await eventually(lambda: consumer.metrics.LAG.labels("scan.failed")._value.get() == 3)
        await bus.publish([event("later")])
        await asyncio.sleep(1)
        assert handler.done == []

        handler.release.set()
        await eventually(lambda: "later" in handler.done)


async def test_tls_and_scram(pool, settings, kafka):
    handler = Handler()
    fields = {"url": kafka.secure_url, "prefix": settings.prefix, "partitions": 1}
    good = fields | {
        "ca_file": kafka.certificate,
        "username": "repomesh",
        "password": kafka.password,
    }
    async with (
        open_kafka(pool, BusSettings(**good)) as bus,
        bus.serving("test", handler.subscriptions),
    ):
        await bus.publish([event("secure")])
        await eventually(lambda: handler.done)

    for wrong in ({"password": "hunter2"}, {"ca_file": None}):
        with pytest.raises(RepomeshError, match="Cannot connect to Kafka") as refusal:
            async with open_kafka(pool, BusSettings(**good | wrong)):
                pass
        assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("url", [None, "amqp://broker", "kafka://me:hunter2@broker:9092"])
def test_a_bad_address_is_refused_without_being_shown(url):
    with pytest.raises(RepomeshError, match="Set REPOMESH_BUS_URL") as refusal:
        BusSettings(url=url).servers()

    assert "hunter2" not in str(refusal.value)


def test_the_asyncapi_document_describes_every_topic_as_it_is_sent():
    document = asyncapi_document("acme.")

    assert {channel["address"] for channel in document["channels"].values()} == {
        f"acme.{topic}" for topic in event_types()
    }
    described = document["components"]["schemas"]["ScanFailed"]["properties"]
    assert described.keys() == event("any").model_dump().keys()
