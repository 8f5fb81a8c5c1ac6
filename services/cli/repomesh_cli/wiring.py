"""Run the services in this process."""

from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager, closing
from typing import Any

from graphcore.bus import Subscription
from graphcore.bus.local import LocalBus
from graphcore.hosts import Hosts
from graphcore.settings import Settings
from graphcore.store import Pool
from repomesh_resolver.handlers import Resolver
from repomesh_scanner.handlers import Scanner
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.scan.workers import Workers

# How long a command waits for a database that went away.
PATIENCE_SECONDS = 20.0


@asynccontextmanager
async def local_services(
    pool: Pool,
    settings: Settings,
    observers: Iterable[Subscription[Any]] = (),
    patience: float = PATIENCE_SECONDS,
    hosts: Hosts | None = None,
    head_start: HeadStart | None = None,
    is_server: bool = False,
    infers: bool = True,
) -> AsyncIterator[LocalBus]:
    bus = LocalBus(pool, patience)
    own_hosts = Hosts()
    head_start = head_start or HeadStart(Workers(settings.workers))
    with closing(head_start.workers) as workers:
        services = (
            Scanner(pool, bus, workers, hosts or own_hosts, is_server, begun=head_start.begun),
            Resolver(pool, bus),
        )
        subscriptions = [each for service in services for each in service.subscriptions()]
        if infers:
            # Imported here because a scan, which asks no model, should not wait for it.
            from repomesh_inferrer.handlers import Inferrer

            subscriptions += Inferrer(pool, bus).subscriptions()
        async with aclosing(own_hosts), bus.serving([*subscriptions, *observers]):
            yield bus
