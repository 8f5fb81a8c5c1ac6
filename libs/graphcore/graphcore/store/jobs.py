"""Work that one service does while a caller waits. The event names it, and the store holds it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec
import tenacity

from graphcore.bus import Bus
from graphcore.errors import RepomeshError
from graphcore.events import Job
from graphcore.logs import get_logger
from graphcore.store import Pool, is_outage
from graphcore.store.queries import load_queries

T = TypeVar("T")

_SQL = load_queries(__file__)


class JobFailedError(RepomeshError):
    """The service took the job and could not do it."""


async def await_job(
    pool: Pool, bus: Bus, job: Job, request: object, result: type[T], seconds: float
) -> T:
    """Raises `TimeoutError` if no service finishes it in time."""
    await pool.execute(_SQL["submit"], job.job_id, job.org_id, msgspec.msgpack.encode(request))

    async def outcome() -> tuple[bytes, str | None] | None:
        row = await pool.fetchrow(_SQL["outcome"], job.job_id)
        return (row[0], row[1]) if row else None

    try:
        await bus.publish([job])
        async with asyncio.timeout(seconds):
            found: tuple[bytes, str | None] | None = await tenacity.AsyncRetrying(
                retry=tenacity.retry_if_result(lambda row: row is None),
                wait=tenacity.wait_exponential(0.01, max=0.5, exp_base=1.3),
            )(outcome)
    finally:
        await pool.execute(_SQL["forget"], job.job_id)
    assert found
    value, failure = found
    if failure is not None:
        raise JobFailedError(failure)
    return msgspec.msgpack.decode(value, type=result)


async def do_job(
    pool: Pool, job: Job, request: type[T], work: Callable[[T], Awaitable[object]]
) -> None:
    """A failure goes to the caller, who is the one to try again, and makes no dead letter."""
    asked = await pool.fetchval(_SQL["request"], job.job_id, job.org_id)
    if asked is None:
        return
    value, failure = None, None
    try:
        value = msgspec.msgpack.encode(await work(msgspec.msgpack.decode(asked, type=request)))
    except Exception as error:
        if is_outage(error):
            raise
        get_logger().exception("job failed", topic=job.topic)
        failure = type(error).__name__
    await pool.execute(_SQL["finish"], job.job_id, value, failure)
