"""Work that waits for a handler, kept apart by repository."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


class Mailbox(Generic[T]):
    """One key's items go out in order and to one taker at a time. A slow key delays no other."""

    def __init__(self) -> None:
        # A key stays here while it is taken, even with nothing waiting.
        self._waiting: dict[Hashable, deque[T]] = {}
        self._ready: asyncio.Queue[Hashable] = asyncio.Queue()

    def put(self, key: Hashable, item: T) -> None:
        if key not in self._waiting:
            self._waiting[key] = deque()
            self._ready.put_nowait(key)
        self._waiting[key].append(item)

    @asynccontextmanager
    async def take(self, most: int) -> AsyncIterator[list[T]]:
        key = await self._ready.get()
        items = self._waiting[key]
        try:
            yield [items.popleft() for _ in range(min(most, len(items)))]
        finally:
            if items:
                self._ready.put_nowait(key)
            else:
                del self._waiting[key]
