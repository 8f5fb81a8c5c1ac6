"""Run a command's operations on the store, or on a server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from graphcore.bus import Bus
from graphcore.errors import RepomeshError
from graphcore.events import Event, Job
from graphcore.hosts import Hosts
from graphcore.settings import Settings
from graphcore.store import Pool, open_store
from graphcore.store.repos import unannounced_changes
from repomesh_cli.embedded.server import embedded_postgres
from repomesh_cli.output import note
from repomesh_operations.core.fields import MAX_PAGE, PageRequest
from repomesh_operations.core.operation import Asker, Caller, Operation, Reply, Request, Runtime
from repomesh_operations.registry.local import local_admin

REMOTE_SECONDS = 300.0
_PAGES_AT_ONCE = 4

T = TypeVar("T")
Paged = TypeVar("Paged", bound=PageRequest)


@contextmanager
def database_url(settings: Settings) -> Iterator[str]:
    if settings.database_url:
        yield settings.database_url
    else:
        with embedded_postgres(settings.home, settings.postgres_bin) as url:
            yield url


@dataclass(frozen=True)
class Session:
    settings: Settings
    pool: Pool
    caller: Caller
    hosts: Hosts = field(default_factory=Hosts)
    # Set by a command that asks many questions, to share what they load.
    caches: dict[object, Any] | None = None

    async def ask(self, operation: Operation[Request, Reply], request: Request) -> Reply:
        """Run an operation, and return once all that it set off is done."""
        outbox = _Collector(self)
        caches = {} if self.caches is None else self.caches
        reply = await operation(
            self.caller, request, Runtime(self.pool, outbox, caches, self.hosts)
        )
        await self.handle(outbox.events)
        return reply

    async def handle(self, events: list[Event]) -> None:
        if events and self.settings.database_url and self.settings.bus_url:
            from graphcore.bus.kafka.broker import open_kafka
            from graphcore.bus.kafka.settings import BusSettings

            # The services that run on this store do the work.
            async with open_kafka(self.pool, BusSettings()) as kafka:
                await kafka.publish(events)
        elif events:
            # Questions publish nothing, and should not pay for loading the services.
            from repomesh_cli.wiring import local_services

            async with local_services(self.pool, self.settings, hosts=self.hosts) as bus:
                await bus.publish(events)
                await bus.drain()


class _Collector(Bus):
    def __init__(self, session: Session) -> None:
        self.events: list[Event] = []
        self._session = session

    async def publish(self, events: Sequence[Event]) -> None:
        self.events += (event for event in events if not isinstance(event, Job))
        # The operation waits for these.
        await self._session.handle([event for event in events if isinstance(event, Job)])


@asynccontextmanager
async def open_session(settings: Settings | None = None) -> AsyncIterator[Session]:
    settings = settings or Settings()
    if settings.url:
        note("warning: this command works on the store, not on the server at REPOMESH_URL")
    with database_url(settings) as url:
        async with open_store(url) as pool, aclosing(Hosts()) as hosts:
            session = Session(settings, pool, await local_admin(pool, settings.organisation), hosts)
            await session.handle([*await unannounced_changes(pool)])
            yield session


def open_asker() -> AbstractAsyncContextManager[Asker]:
    """The server at `REPOMESH_URL`, or else the store."""
    settings = Settings()
    if not settings.url:
        return open_session(settings)
    if not settings.token:
        raise RepomeshError("REPOMESH_URL is set, so REPOMESH_TOKEN must hold a token for it.")
    from repomesh_operations.client import Client

    return Client(settings.url, settings.token, timeout=REMOTE_SECONDS)


def result_of(work: Awaitable[T]) -> T:
    """`asyncio.run` takes the `repr` of its task's result twice, which is slow for a large one."""
    results: list[T] = []

    async def run() -> None:
        results.append(await work)

    asyncio.run(run())
    return results[0]


def ask(operation: Operation[Request, Reply], request: Request) -> Reply:
    async def run() -> Reply:
        async with open_asker() as asker:
            return await asker.ask(operation, request)

    return result_of(run())


def ask_all(operation: Operation[Paged, Any], request: Paged) -> list[Any]:
    """The `data` of every page."""
    return [item for page in ask_pages(operation, request) for item in page.data]


def ask_pages(operation: Operation[Request, Any], request: Request) -> list[Any]:
    async def run() -> list[Any]:
        async with open_asker() as asker:
            if isinstance(asker, Session):
                asker = replace(asker, caches={})

            async def page_at(offset: int) -> Any:
                window = {"offset": offset, "limit": MAX_PAGE}
                return await asker.ask(operation, request.model_copy(update=window))

            pages = [await page_at(0)]
            while (offset := pages[-1].next) is not None:
                # The database works on one page while another is put together here.
                offsets = range(offset, offset + _PAGES_AT_ONCE * MAX_PAGE, MAX_PAGE)
                for page in await asyncio.gather(*map(page_at, offsets)):
                    if pages[-1].next is not None:
                        pages.append(page)
        return pages

    return result_of(run())
