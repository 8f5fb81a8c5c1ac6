"""Hand events to a handler: retry a few times, then keep them as dead letters."""

from collections.abc import Awaitable, Callable, Sequence

import tenacity

from graphcore.bus import E, Subscription
from graphcore.identity.urls import without_credentials
from graphcore.logs import get_logger
from graphcore.store import Pool, is_outage
from graphcore.store.queries import load_queries

ATTEMPTS = 3

_SQL = load_queries(__file__)


async def deliver(
    pool: Pool, subscription: Subscription[E], events: Sequence[E], patience: float
) -> None:
    """An outage of the database uses up no attempt. It is waited out for `patience` seconds."""

    async def through_outages(action: Callable[[], Awaitable[object]]) -> None:
        async for attempt in tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(is_outage),
            wait=tenacity.wait_exponential(0.1, max=5),
            stop=tenacity.stop_after_delay(patience),
            reraise=True,
        ):
            with attempt:
                await action()

    try:
        await tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(
                lambda e: isinstance(e, Exception) and not is_outage(e)
            ),
            wait=tenacity.wait_exponential(0.05),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            reraise=True,
        )(through_outages, lambda: subscription.handler(events))
    except Exception as error:
        if is_outage(error):
            raise
        if len(events) > 1:
            # One poison event must not take its batch with it.
            for event in events:
                await deliver(pool, subscription, [event], patience)
            return
        (event,) = events
        cause = without_credentials(f"{type(error).__name__}: {error}")
        get_logger().exception(
            "dead letter", topic=event.topic, correlation_id=event.correlation_id
        )
        row = (event.org_id, event.topic, event.model_dump_json(), cause)
        await through_outages(lambda: pool.execute(_SQL["keep_dead_letter"], *row))
