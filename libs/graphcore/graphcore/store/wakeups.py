"""Wake the readers of the outbox. However many there are, they share one connection."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

import asyncpg

from graphcore.store import Pool

CHANNEL = "repomesh_outbox"
# A connection can die unnoticed, so readers also look by themselves this often.
POLL_SECONDS = 5.0


class Wakeup:
    def __init__(self, org_id: UUID | None) -> None:
        self.org_id = org_id
        self.event = asyncio.Event()

    async def wait(self) -> None:
        """Return once something may have been written since the last return."""
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await self.event.wait()
        self.event.clear()


_listening: dict[Pool, tuple[set[Wakeup], asyncio.Task[None]]] = {}


@contextmanager
def wakeups(pool: Pool, org_id: UUID | None = None) -> Iterator[Wakeup]:
    """For one organisation's changes, or for all."""
    if pool not in _listening:
        readers: set[Wakeup] = set()
        _listening[pool] = readers, asyncio.create_task(_listen(pool, readers))
    readers, listener = _listening[pool]
    readers.add(wakeup := Wakeup(org_id))
    try:
        yield wakeup
    finally:
        readers.remove(wakeup)
        if not readers:
            del _listening[pool]
            listener.cancel()


async def _listen(pool: Pool, readers: set[Wakeup]) -> None:
    def wake(_connection: object, _pid: int, _channel: str, org_id: object) -> None:
        for reader in readers:
            if reader.org_id is None or org_id in (None, str(reader.org_id)):
                reader.event.set()

    while True:
        with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
            async with pool.acquire() as connection:
                await connection.add_listener(CHANNEL, wake)
                try:
                    # Whatever was written before now was not heard.
                    wake(connection, 0, CHANNEL, None)
                    while not connection.is_closed():
                        await asyncio.sleep(1)
                finally:
                    with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
                        await connection.remove_listener(CHANNEL, wake)
        await asyncio.sleep(0.5)
