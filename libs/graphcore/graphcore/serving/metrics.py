"""What a running service reports to Prometheus. Commands never load this."""

import time
from collections.abc import Sequence
from dataclasses import replace

from prometheus_client import Counter, Gauge, Histogram

from graphcore.bus import E, Subscription
from graphcore.events import ScanRequested
from graphcore.logs import get_logger

_SECONDS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800)

LAG = Gauge("repomesh_consumer_lag", "Events of this replica's partitions not handled", ["topic"])
EVENTS = Counter("repomesh_events", "Events given to a handler", ["topic", "outcome"])
HANDLER_SECONDS = Histogram("repomesh_handler_seconds", "Time a batch", ["topic"], buckets=_SECONDS)
SCAN_SECONDS = Histogram("repomesh_scan_seconds", "Time from start to published", buckets=_SECONDS)
WEBHOOKS = Counter("repomesh_webhooks", "Webhook deliveries", ["outcome"])
# Read from the store at each scrape, and so the same on every replica.
STORED = {
    "dead_letters": Gauge("repomesh_dead_letters", "Dead letters kept"),
    "outbox_lag": Gauge("repomesh_outbox_lag", "Edge changes not yet on Kafka"),
    "owed_scans": Gauge("repomesh_owed_scans", "Repositories waiting for a scan or a retry"),
    "stale_repos": Gauge("repomesh_stale_repos", "Repositories whose last scan failed"),
}


def observed(subscription: Subscription[E]) -> Subscription[E]:
    """The same subscription, with each batch timed, counted and logged."""
    topic = subscription.event.topic

    async def handle(events: Sequence[E]) -> None:
        started = time.monotonic()
        try:
            await subscription.handler(events)
        except Exception:
            EVENTS.labels(topic, "failed").inc(len(events))
            raise
        seconds = time.monotonic() - started
        EVENTS.labels(topic, "handled").inc(len(events))
        HANDLER_SECONDS.labels(topic).observe(seconds)
        if topic == ScanRequested.topic:
            SCAN_SECONDS.observe(seconds)
        fields = {"repo_id": events[0].repo_id, "events": len(events), "seconds": round(seconds, 3)}
        get_logger().info("handled", topic=topic, **fields)

    return replace(subscription, handler=handle)
