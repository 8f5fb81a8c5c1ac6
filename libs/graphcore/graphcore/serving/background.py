"""Work that a service does by itself, beside its handlers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from graphcore.logs import get_logger
from graphcore.store import is_outage

Job = Callable[[], Awaitable[object]]


@asynccontextmanager
async def repeating(seconds: float, **jobs: Job) -> AsyncIterator[None]:
    """Run each job again and again, with a pause between. A failure ends only that run."""

    async def repeat(name: str, job: Job) -> None:
        while True:
            try:
                await job()
            except Exception as error:
                if is_outage(error):
                    get_logger().warning("put off by an outage", job=name, cause=repr(error))
                else:
                    get_logger().exception("job failed", job=name)
            await asyncio.sleep(seconds)

    tasks = [asyncio.create_task(repeat(name, job)) for name, job in jobs.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=5)
