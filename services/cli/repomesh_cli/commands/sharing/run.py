"""`repomesh run`."""

import asyncio
import signal
import socket
from contextlib import AsyncExitStack, aclosing, closing
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

import typer
import uvloop
from starlette.applications import Starlette

from graphcore.bus import Subscription
from graphcore.bus.kafka.broker import KafkaBus, open_kafka
from graphcore.bus.kafka.settings import BusSettings
from graphcore.errors import RepomeshError
from graphcore.hosts import Hosts
from graphcore.logs import get_logger, log_libraries_as_json
from graphcore.serving.background import repeating
from graphcore.serving.health import health_routes
from graphcore.serving.metrics import observed
from graphcore.settings import Settings
from graphcore.store import Pool, open_store
from repomesh_api.server import bind, serving, url_of
from repomesh_cli.session import database_url

SCANS_AT_ONCE = 6


class Service(StrEnum):
    API = "api"
    SCANNER = "scanner"
    RESOLVER = "resolver"
    INFERRER = "inferrer"


PORTS = {service: 8420 + index for index, service in enumerate(Service)}


def run(
    service: Service,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="By default 8420 to 8423, in the order of SERVICE."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run one service on Kafka (REPOMESH_BUS_URL), until it is told to stop.

    Each serves /healthz, /readyz and /metrics; the api's /metrics needs an operator's token.
    Run as many of each as you like.
    """
    settings, hosts, bus_settings = Settings(), Hosts(), BusSettings()
    _ = hosts.shared, bus_settings.security()  # Bad settings fail before anything starts.
    log_libraries_as_json()
    with _listen(service, host, port) as listener, database_url(settings) as url:
        uvloop.run(_run(service, url, hosts, bus_settings, listener))


def _listen(service: Service, host: str, port: int | None) -> socket.socket:
    try:
        return bind(host, PORTS[service] if port is None else port)
    except RepomeshError:
        if port is not None or service is Service.API:
            raise
        # A second replica on one machine.
        return bind(host, 0)


async def _run(
    service: Service, url: str, hosts: Hosts, bus_settings: BusSettings, listener: socket.socket
) -> None:
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(aclosing(hosts))
        pool = await stack.enter_async_context(open_store(url))
        bus = await stack.enter_async_context(open_kafka(pool, bus_settings))
        if service is Service.API:
            app = await _start_api(stack, pool, bus, hosts)
        else:
            app = Starlette(routes=health_routes(pool, {"kafka": bus.check}))
            subscriptions = await _start_worker(service, stack, pool, bus, hosts)
            await stack.enter_async_context(bus.serving(service, map(observed, subscriptions)))
        await stack.enter_async_context(serving(app, listener))
        stopping = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        get_logger().info("started", service=service, url=url_of(listener))
        await stopping.wait()
    get_logger().info("stopped", service=service)


async def _start_api(stack: AsyncExitStack, pool: Pool, bus: KafkaBus, hosts: Hosts) -> Starlette:
    from repomesh_api.app import create_app
    from repomesh_api.triggers import triggering
    from repomesh_operations.core.operation import Runtime
    from repomesh_operations.graph.components import load_graphs

    runtime = Runtime(pool, bus, hosts=hosts)
    await load_graphs(runtime)
    await stack.enter_async_context(triggering(runtime))
    # Kafka is no part of its readiness: questions are answered, and pushes kept, without it.
    return create_app(runtime)


async def _start_worker(
    service: Service, stack: AsyncExitStack, pool: Pool, bus: KafkaBus, hosts: Hosts
) -> list[Subscription[Any]]:
    """Each service loads only its own code."""
    if service is Service.SCANNER:
        from repomesh_scanner.handlers import Scanner
        from repomesh_scanner.scan.workers import Workers
        from repomesh_scanner.sources.hosted.mirror import pruning_mirrors

        await stack.enter_async_context(pruning_mirrors(hosts.home))
        workers = stack.enter_context(closing(Workers(Settings().workers)))
        return Scanner(pool, bus, workers, hosts, True, SCANS_AT_ONCE).subscriptions()
    if service is Service.INFERRER:
        from repomesh_inferrer.handlers import Inferrer

        return Inferrer(pool, bus).subscriptions()
    from graphcore.bus.relay import relay
    from repomesh_resolver.handlers import Resolver
    from repomesh_resolver.housekeeping import keeping_house

    await stack.enter_async_context(repeating(1, relay=partial(relay, pool, bus)))
    await stack.enter_async_context(keeping_house(pool))
    return Resolver(pool, bus).subscriptions()
