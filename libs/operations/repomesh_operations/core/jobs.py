"""Have a service do some work, and wait for it."""

from typing import TypeVar

from graphcore.events import Job
from graphcore.store.jobs import await_job
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Runtime

T = TypeVar("T")


async def ask_service(
    runtime: Runtime,
    job: Job,
    request: object,
    result: type[T],
    seconds: float = 240,
    service: str = "resolver",
) -> T:
    try:
        return await await_job(runtime.pool, runtime.bus, job, request, result, seconds)
    except TimeoutError:
        message = f"No {service} answered in {seconds} s. See that one is running."
        raise RefusalError(503, f"NO_{service.upper()}", message) from None
