"""Feed one subscription from its topic.

FastStream's own loop stops polling while a handler runs, so a long scan would lose its partitions
and hold up every repository behind it. Here polling never stops, handlers run beside it, and an
offset is committed only once everything before it has been handled.
"""

import asyncio
import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from graphcore.bus import Subscription
from graphcore.bus.delivery import deliver
from graphcore.bus.kafka.messages import from_record
from graphcore.bus.mailbox import Mailbox
from graphcore.events import Event
from graphcore.logs import get_logger
from graphcore.serving import metrics
from graphcore.store import Pool

# A partition is paused while this much of it waits in memory.
MAX_WAITING = 2000
MAX_WAITING_BYTES = 8 * 2**20
POLL_MILLISECONDS = 500


@dataclass
class _Partition:
    # The size of each record that is not handled yet, by offset, oldest first.
    waiting: dict[int, int] = field(default_factory=dict)
    next_offset: int = 0
    committed: int | None = None
    is_revoked: bool = False

    @property
    def handled_up_to(self) -> int:
        return next(iter(self.waiting), self.next_offset)

    @property
    def is_full(self) -> bool:
        return len(self.waiting) >= MAX_WAITING or sum(self.waiting.values()) >= MAX_WAITING_BYTES


class Feeder(ConsumerRebalanceListener):  # type: ignore[misc]
    consumer: AIOKafkaConsumer

    def __init__(self, pool: Pool, subscription: Subscription[Any]) -> None:
        self.subscription = subscription
        self._pool = pool
        self._partitions: dict[TopicPartition, _Partition] = {}
        self._mailbox = Mailbox[tuple[_Partition, int, Event]]()
        self._is_stopping = False
        self._handling: set[asyncio.Task[Any] | None] = set()
        self._lag = metrics.LAG.labels(subscription.event.topic)

    async def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        await self.commit()
        for partition in self._partitions.values():
            partition.is_revoked = True
        self._partitions = {}

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        pass

    async def run(self, grace_seconds: float) -> None:
        """Feed until `stop`. Handlers that are running then have some time to finish."""
        async with asyncio.TaskGroup() as group:
            count = self.subscription.concurrency
            workers = [group.create_task(self._work()) for _ in range(count)]
            committer = group.create_task(self._keep_committing())
            while not self._is_stopping:
                await self._poll()
            if busy := [worker for worker in workers if worker in self._handling]:
                await asyncio.wait(busy, timeout=grace_seconds)
            for task in (*workers, committer):
                task.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.commit(), 3)

    def stop(self) -> None:
        self._is_stopping = True

    async def _poll(self) -> None:
        try:
            batches = await self.consumer.getmany(timeout_ms=POLL_MILLISECONDS)
        except KafkaError as error:
            get_logger().warning("cannot read from Kafka", cause=repr(error))
            await asyncio.sleep(1)
            return
        # Noted before anything is awaited, so that no commit or rebalance sees half of it.
        arrived = [
            (self._note(name, record), record) for name in batches for record in batches[name]
        ]
        for partition, record in arrived:
            if event := await from_record(self._pool, self.subscription.event, record):
                item = partition, record.offset, event
                self._mailbox.put(event.repo_id, item, event.correlation_id)
            else:
                partition.waiting.pop(record.offset, None)
        self._regulate()

    def _note(self, name: TopicPartition, record: ConsumerRecord) -> _Partition:
        if (partition := self._partitions.get(name)) is None:
            partition = self._partitions[name] = _Partition()
        partition.waiting[record.offset] = record.serialized_value_size
        partition.next_offset = record.offset + 1
        return partition

    def _regulate(self) -> None:
        lag = 0
        for name in self.consumer.assignment() & self._partitions.keys():
            partition = self._partitions[name]
            if partition.is_full:
                self.consumer.pause(name)
            elif name in self.consumer.paused():
                self.consumer.resume(name)
            unread = (self.consumer.highwater(name) or 0) - partition.next_offset
            lag += len(partition.waiting) + max(0, unread)
        self._lag.set(lag)

    async def _work(self) -> None:
        while not self._is_stopping:
            async with self._mailbox.take(self.subscription.batch_size) as batch:
                if self._is_stopping:
                    return
                self._handling.add(asyncio.current_task())
                # Whoever holds a revoked partition now reads its events again.
                if events := [event for partition, _, event in batch if not partition.is_revoked]:
                    await deliver(self._pool, self.subscription, events, math.inf)
                self._handling.discard(asyncio.current_task())
                for partition, offset, _ in batch:
                    partition.waiting.pop(offset, None)

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(POLL_MILLISECONDS / 1000)
            await self.commit()

    async def commit(self) -> None:
        moved = {n: p for n, p in self._partitions.items() if p.handled_up_to != p.committed}
        offsets = {name: partition.handled_up_to for name, partition in moved.items()}
        # A commit that fails only makes events come again.
        with suppress(KafkaError):
            if offsets:
                await self.consumer.commit(offsets)
            for name, offset in offsets.items():
                moved[name].committed = offset
