"""Hand events to a handler: retry a few times, then keep them as dead letters."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar
from uuid import UUID

import tenacity

from graphcore.bus import E, Subscription
from graphcore.identity.urls import without_credentials
from graphcore.logs import correlated, get_logger
from graphcore.store import Pool, is_outage
from graphcore.store.queries import load_queries

ATTEMPTS = 3

T = TypeVar("T")

_SQL = load_queries(__file__)


async def through_outages(action: Callable[[], Awaitable[T]], patience: float) -> T:
    """Repeat an action while the database or the broker is away, for `patience` seconds."""

    async def attempt() -> T:
        return await action()

    return await tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(is_outage),
        wait=tenacity.wait_exponential(0.1, max=5),
        stop=tenacity.stop_after_delay(patience),
        before_sleep=_log_outage,
        reraise=True,
    )(attempt)


def _log_outage(state: tenacity.RetryCallState) -> None:
    if state.outcome and state.attempt_number % 12 == 2:
        get_logger().warning("waiting out an outage", cause=repr(state.outcome.exception()))


async def deliver(
    pool: Pool, subscription: Subscription[E], events: Sequence[E], patience: float
) -> None:
    """An outage uses up no attempt. It is waited out for `patience` seconds."""
    with correlated(events[0].correlation_id):
        try:
            await tenacity.AsyncRetrying(
                retry=tenacity.retry_if_exception(
                    lambda e: isinstance(e, Exception) and not is_outage(e)
                ),
                wait=tenacity.wait_exponential(0.05),
                stop=tenacity.stop_after_attempt(ATTEMPTS),
                reraise=True,
            )(through_outages, lambda: subscription.handler(events), patience)
        except Exception as error:
            if is_outage(error):
                raise
            if len(events) > 1:
                # One poison event must not take its batch with it.
                for event in events:
                    await deliver(pool, subscription, [event], patience)
                return
            (event,) = events
            get_logger().exception("dead letter", topic=event.topic)
            letter = event.org_id, event.topic, event.model_dump_json()
            await keep_dead_letter(pool, *letter, f"{type(error).__name__}: {error}", patience)


async def keep_dead_letter(
    pool: Pool, org_id: UUID | None, topic: str, event: str, cause: str, patience: float
) -> None:
    # PostgreSQL's text holds neither a NUL nor half a surrogate pair.
    event, cause = (
        text.replace("\0", "\\0").encode(errors="replace").decode()
        for text in (event, without_credentials(cause))
    )
    row = org_id, topic, event, cause
    await through_outages(lambda: pool.execute(_SQL["keep_dead_letter"], *row), patience)
