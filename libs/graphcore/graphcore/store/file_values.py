"""Files' symbols and local edges, each stored once in a repository under its hash."""

from collections.abc import Sequence
from uuid import UUID

from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


async def load(
    connection: Connection, repo_id: UUID, hashes: Sequence[bytes]
) -> dict[bytes, bytes]:
    return {row[0]: row[1] for row in await connection.fetch(_SQL["some"], repo_id, hashes)}


async def load_all(connection: Connection, repo_id: UUID) -> dict[str, bytes]:
    """By hash in hexadecimal, as records name them."""
    return {row[0].hex(): row[1] for row in await connection.fetch(_SQL["all"], repo_id)}


async def save(
    store: Pool | Connection, repo_id: UUID, hashes: Sequence[bytes], values: Sequence[bytes]
) -> None:
    await store.execute(_SQL["save"], repo_id, hashes, values)
