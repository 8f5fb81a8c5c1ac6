"""Serve an application over HTTP."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from graphcore.errors import RepomeshError
from graphcore.serving.background import repeating
from repomesh_api.loopback import guarded

# How long open requests get to finish.
GRACE_SECONDS = 3


def bind(host: str, port: int) -> socket.socket:
    """Take the port now, so that a taken one fails before any work. Port 0 picks a free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise RepomeshError(f"Cannot listen on {host}:{port}: {error.strerror}") from error


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process, which may run other services too."""
        yield


async def _collect(generation: int) -> None:
    """For a scan's sake the collector seldom runs unasked, so a server's garbage would pile up."""
    gc.collect(generation)


@asynccontextmanager
async def serving(app: ASGIApp, listener: socket.socket) -> AsyncIterator[None]:
    """Serve until the block ends, then let open requests finish."""
    config = uvicorn.Config(
        guarded(app, listener),
        # Its warnings go wherever the process sends those of libraries.
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    # What is loaded by now stays, and need not be looked through again.
    gc.freeze()
    try:
        async with (
            repeating(5, young=partial(_collect, 1)),
            repeating(300, old=partial(_collect, 2)),
        ):
            yield
    finally:
        gc.unfreeze()
        server.should_exit = True
        await task
