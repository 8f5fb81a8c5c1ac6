"""Work that waits for a handler, kept apart by repository."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


class Mailbox(Generic[T]):
    """One key's items go out in order and to one taker at a time. A slow key delays no other.

    Causes take turns, so a push waits for one repository of a sweep and not for all of them.
    """

    def __init__(self) -> None:
        self._waiting: dict[Hashable, deque[T]] = {}
        self._taken: set[Hashable] = set()
        # The keys of each cause. Some may have gone out since, in another cause's turn.
        self._turns: OrderedDict[Hashable, deque[Hashable]] = OrderedDict()
        self._offered = asyncio.Semaphore(0)

    def put(self, key: Hashable, item: T, cause: Hashable) -> None:
        self._waiting.setdefault(key, deque()).append(item)
        self._offer(key, cause)

    @asynccontextmanager
    async def take(self, most: int) -> AsyncIterator[list[T]]:
        key = await self._next_key()
        items = self._waiting[key]
        self._taken.add(key)
        try:
            yield [items.popleft() for _ in range(min(most, len(items)))]
        finally:
            self._taken.remove(key)
            if items:
                self._offer(key, key)
            else:
                del self._waiting[key]

    def _offer(self, key: Hashable, cause: Hashable) -> None:
        self._turns.setdefault(cause, deque()).append(key)
        self._offered.release()

    async def _next_key(self) -> Hashable:
        while True:
            await self._offered.acquire()
            cause, keys = self._turns.popitem(last=False)
            key = keys.popleft()
            if keys:
                self._turns[cause] = keys
            if key in self._waiting and key not in self._taken:
                return key
