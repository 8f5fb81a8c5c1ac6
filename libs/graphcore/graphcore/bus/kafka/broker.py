"""Connect to Kafka, create the topics, publish, and bind subscriptions."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiokafka.errors import KafkaError
from faststream import AckPolicy
from faststream.kafka import KafkaBroker, Topic

from graphcore.bus import Subscription
from graphcore.bus.kafka.consumer import Feeder
from graphcore.bus.kafka.messages import to_message
from graphcore.bus.kafka.settings import BusSettings
from graphcore.errors import RepomeshError
from graphcore.events import Event, event_types
from graphcore.store import Pool

# How many messages may be unconfirmed, and for how long.
WINDOW = 500
PUBLISH_SECONDS = 8
# How long running handlers get at shutdown. Docker and Kubernetes are set to wait longer.
GRACE_SECONDS = 20


class KafkaBus:
    def __init__(self, broker: KafkaBroker, pool: Pool, settings: BusSettings) -> None:
        self._broker = broker
        self._pool = pool
        self._settings = settings

    async def publish(self, events: Sequence[Event]) -> None:
        """Return once the broker has them all. A broker that is away is a `ConnectionError`."""
        for start in range(0, len(events), WINDOW):
            window = events[start : start + WINDOW]
            messages = [await to_message(self._pool, event) for event in window]
            try:
                async with asyncio.timeout(PUBLISH_SECONDS):
                    sent = [
                        await self._broker.publish(
                            message.body,
                            self._settings.prefix + event.topic,
                            key=str(event.repo_id).encode(),
                            headers=message.headers,
                            correlation_id=event.correlation_id[:200],
                            no_confirm=True,
                        )
                        for event, message in zip(window, messages, strict=True)
                    ]
                    await asyncio.gather(*sent)
            except (KafkaError, TimeoutError) as error:
                raise ConnectionError(f"Kafka took no message: {error!r}") from error

    async def check(self) -> None:
        await self._broker.config.broker_config.admin_client.describe_cluster()

    async def create_topics(self) -> None:
        admin = self._broker.config.broker_config.admin
        copies = min(3, len((await admin.client.describe_cluster())["brokers"]))
        present = set(await admin.client.list_topics())
        missing = [
            Topic(name, num_partitions=self._settings.partitions, replication_factor=copies)
            for topic in event_types()
            if (name := self._settings.prefix + topic) not in present
        ]
        for result in await admin.create_topics(missing) if missing else ():
            if result.error:
                raise RepomeshError(f"Cannot create the topic {result.topic}: {result.error}")

    @asynccontextmanager
    async def serving(
        self, service: str, subscriptions: Iterable[Subscription[Any]]
    ) -> AsyncIterator[None]:
        """The replicas of one service share each topic's events."""
        feeders = [Feeder(self._pool, subscription) for subscription in subscriptions]
        await asyncio.gather(*(self._join(service, feeder) for feeder in feeders))
        async with asyncio.TaskGroup() as group:
            for feeder in feeders:
                group.create_task(feeder.run(GRACE_SECONDS))
            yield
            for feeder in feeders:
                feeder.stop()

    async def _join(self, service: str, feeder: Feeder) -> None:
        prefix, topic = self._settings.prefix, feeder.subscription.event.topic
        session = int(self._settings.session_seconds * 1000)
        subscriber = self._broker.subscriber(
            Topic(prefix + topic, declare=False),
            group_id=f"{prefix}repomesh.{service}.{topic}",
            ack_policy=AckPolicy.MANUAL,
            auto_offset_reset="earliest",
            session_timeout_ms=session,
            heartbeat_interval_ms=min(1000, session // 6),
            listener=feeder,
        )
        await subscriber.start()
        feeder.consumer = subscriber.consumer


@asynccontextmanager
async def open_kafka(pool: Pool, settings: BusSettings) -> AsyncIterator[KafkaBus]:
    broker = KafkaBroker(
        settings.servers(),
        security=settings.security(),
        client_id="repomesh",
        acks="all",
        max_batch_size=256 * 1024,
        # Its own logger prints coloured text, whatever the process has set up.
        logger=logging.getLogger(__name__),
    )
    bus = KafkaBus(broker, pool, settings)
    try:
        try:
            await broker.start()
            await bus.create_topics()
        except KafkaError as error:
            raise RepomeshError(f"Cannot connect to Kafka: {error}") from error
        yield bus
    finally:
        # Leaving a group takes a broker, and there may be none.
        with suppress(TimeoutError, KafkaError):
            await asyncio.wait_for(broker.stop(), 5)
