"""PostgreSQL, the only store."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg

from graphcore.errors import RepomeshError
from graphcore.store.migrate import migrate

if TYPE_CHECKING:
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Pool = asyncpg.Pool
    Connection = asyncpg.pool.PoolConnectionProxy

_OUTAGES = (
    ConnectionError,
    asyncpg.PostgresConnectionError,
    asyncpg.CannotConnectNowError,
    asyncpg.AdminShutdownError,
    asyncpg.CrashShutdownError,
    asyncpg.TooManyConnectionsError,
)


async def _connect(*arguments: Any, **options: Any) -> "asyncpg.Connection[Any]":
    try:
        return await asyncpg.connect(*arguments, **options)  # type: ignore[no-any-return]
    except OSError as error:
        # A missing socket, a name that does not resolve and a time-out are outages too.
        raise ConnectionError(str(error) or "timed out") from error


async def _without_jit(connection: "asyncpg.Connection[Any]") -> None:
    """It costs these short queries more than it saves. PgBouncer refuses it at start-up."""
    await connection.execute("set jit = off")


async def _keep_session(_: object) -> None:
    """Locks and settings here end with their transaction, so a reset is a wasted round trip."""


@asynccontextmanager
async def open_store(
    url: str, max_connections: int = 10, *, migrated: bool = True
) -> AsyncIterator[Pool]:
    """Connect, and bring the schema up to date."""
    try:
        pool = await asyncpg.create_pool(
            url,
            connect=_connect,
            init=_without_jit,
            reset=_keep_session,
            min_size=1,
            max_size=max_connections,
            server_settings={"application_name": "repomesh"},
        )
    except ValueError as error:
        # Its text may quote part of a password.
        raise RepomeshError("REPOMESH_DATABASE_URL is not a valid postgresql:// URL.") from error
    except (OSError, asyncpg.PostgresError) as error:
        raise RepomeshError(f"Cannot connect to PostgreSQL: {error}") from error
    try:
        if migrated:
            async with pool.acquire() as connection:
                await migrate(connection)
        yield pool
    finally:
        pool.terminate()


@asynccontextmanager
async def transaction(pool: Pool) -> AsyncIterator[Connection]:
    async with pool.acquire() as connection, connection.transaction():
        yield connection


@asynccontextmanager
async def snapshot(pool: Pool) -> AsyncIterator[Connection]:
    """A connection whose queries all see one state of the store."""
    async with (
        pool.acquire() as connection,
        connection.transaction(isolation="repeatable_read", readonly=True),
    ):
        yield connection


async def copy_rows(connection: Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    """Load rows that give every column, in the table's order. They are sent as they are made."""
    rest = iter(rows)
    if first := next(rest, None):
        await connection.copy_records_to_table(table, records=chain([first], rest))


def is_outage(error: BaseException) -> bool:
    """Whether a failure says that the database is away, rather than that the work is wrong."""
    if isinstance(error, asyncpg.InterfaceError):
        return "closed" in str(error) or "released back to the pool" in str(error)
    return isinstance(error, _OUTAGES)
