"""`repomesh up`."""

import asyncio
import math
import socket
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from repomesh_api.app import create_app
from repomesh_api.dashboard.signing_in import sign_in_link
from repomesh_api.server import bind, serving, url_of
from repomesh_api.triggers import triggering
from repomesh_cli.output import note
from repomesh_cli.session import open_session
from repomesh_cli.watching import watching
from repomesh_cli.wiring import local_services
from repomesh_inferrer.handlers import Inferrer
from repomesh_operations.core.operation import Runtime
from repomesh_operations.graph.components import load_graphs
from repomesh_resolver.housekeeping import keeping_house
from repomesh_scanner.sources.hosted.mirror import pruning_mirrors


def up(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Repositories, or folders of them, to watch.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8420,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run all services in one process, until interrupted. Each PATH is scanned, then watched."""
    with bind(host, port) as listener, suppress(KeyboardInterrupt):
        uvloop.run(_run(paths or [], listener))


async def _run(paths: list[Path], listener: socket.socket) -> None:
    async with AsyncExitStack() as stack:
        session = await stack.enter_async_context(open_session())
        services = local_services(
            session.pool,
            session.settings,
            patience=math.inf,
            hosts=session.hosts,
            # Other machines may scan their folders into a store that is not the embedded one.
            is_server=bool(session.settings.database_url),
        )
        bus = await stack.enter_async_context(services)
        if paths:
            await stack.enter_async_context(watching(session, paths))
        await Inferrer(session.pool, bus).resume()
        runtime = Runtime(session.pool, bus, hosts=session.hosts)
        await load_graphs(runtime)
        await stack.enter_async_context(triggering(runtime))
        await stack.enter_async_context(keeping_house(session.pool))
        await stack.enter_async_context(pruning_mirrors(session.settings.home))
        app, url = create_app(runtime), url_of(listener)
        await stack.enter_async_context(serving(app, listener))
        link = sign_in_link(app, url, session.caller)
        note(f"Serving on {url}. Open the dashboard with this one-time link: {link}")
        await asyncio.Future()
