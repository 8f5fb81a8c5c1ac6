"""The bus of a single process."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from graphcore.bus import Subscription
from graphcore.bus.delivery import deliver
from graphcore.bus.mailbox import Mailbox
from graphcore.events import Event
from graphcore.store import Pool


class LocalBus:
    def __init__(self, pool: Pool, patience: float = math.inf) -> None:
        self._pool = pool
        self._patience = patience
        self._queues: dict[str, list[Mailbox[Event]]] = {}
        self._pending = 0
        self._idle = asyncio.Event()
        self._idle.set()

    async def publish(self, events: Sequence[Event]) -> None:
        for event in events:
            for queue in self._queues.get(event.topic, ()):
                self._pending += 1
                self._idle.clear()
                queue.put(event.repo_id, event, event.correlation_id)

    async def drain(self) -> None:
        """Wait until every event, and every event that it led to, has been handled."""
        await self._idle.wait()

    @asynccontextmanager
    async def serving(self, subscriptions: Iterable[Subscription[Any]]) -> AsyncIterator[None]:
        try:
            async with asyncio.TaskGroup() as group:
                workers = []
                for subscription in subscriptions:
                    queue = Mailbox[Event]()
                    self._queues.setdefault(subscription.event.topic, []).append(queue)
                    for _ in range(subscription.concurrency):
                        workers.append(group.create_task(self._work(subscription, queue)))
                yield
                for worker in workers:
                    worker.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _work(self, subscription: Subscription[Any], queue: Mailbox[Event]) -> None:
        while True:
            async with queue.take(subscription.batch_size) as batch:
                await deliver(self._pool, subscription, batch, self._patience)
            self._pending -= len(batch)
            if not self._pending:
                self._idle.set()
