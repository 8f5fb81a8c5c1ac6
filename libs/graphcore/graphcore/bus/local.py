"""The bus of a single process."""

import asyncio
import math
from collections import Counter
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
        # By topic, the deliveries that are waiting or under way.
        self._pending: Counter[str] = Counter()
        self._handled = asyncio.Event()

    async def publish(self, events: Sequence[Event]) -> None:
        for event in events:
            for queue in self._queues.get(event.topic, ()):
                self._pending[event.topic] += 1
                queue.put(event.repo_id, event, event.correlation_id)

    async def drain(self, kind: type[Event] | None = None) -> None:
        """Wait until the events of a kind are handled, or else all, with all that they led to."""
        while self._pending[kind.topic] if kind else self._pending.total():
            self._handled.clear()
            await self._handled.wait()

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
            self._pending[subscription.event.topic] -= len(batch)
            self._handled.set()
