"""Handlers are plain async functions of events. A bus binds them to a transport."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from graphcore.events import Event

E = TypeVar("E", bound=Event)


class Bus(Protocol):
    async def publish(self, events: Sequence[Event]) -> None: ...


@dataclass(frozen=True)
class Subscription(Generic[E]):
    """Delivery is at least once and in any order, so the handler must be idempotent.

    A batch holds events of one repository.
    """

    event: type[E]
    handler: Callable[[Sequence[E]], Awaitable[None]]
    batch_size: int = 1
    concurrency: int = 1


def each(handler: Callable[[E], Awaitable[None]]) -> Callable[[Sequence[E]], Awaitable[None]]:
    """Adapt a handler of one event."""

    async def handle(events: Sequence[E]) -> None:
        for event in events:
            await handler(event)

    return handle


def newest(handler: Callable[[E], Awaitable[None]]) -> Callable[[Sequence[E]], Awaitable[None]]:
    """Adapt a handler that acts on the present state, so that one run answers a whole batch."""
    return lambda events: handler(events[-1])
