"""The files of hosted repositories, and their code and README text, kept by blob id."""

import asyncio
import zlib
from collections.abc import Mapping
from uuid import UUID

import msgspec

from graphcore.hosts.model import Entry, Tree
from graphcore.store import Connection, Pool, transaction
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)
_BATCH = 500


async def load_tree(store: Pool | Connection, repo_id: UUID) -> Tree:
    row = await store.fetchrow(_SQL["tree"], repo_id)
    if row is None:
        return Tree()
    entries = msgspec.msgpack.decode(zlib.decompress(row["value"]), type=dict[str, Entry])
    return Tree(row["commit"], entries)


async def load_text(store: Pool | Connection, repo_id: UUID, blob_id: str) -> bytes | None:
    """A blob's text if it is kept, with its secrets taken out."""
    value = await store.fetchval(_SQL["text"], repo_id, blob_id)
    return None if value is None else zlib.decompress(value)


def compress(text: bytes) -> bytes:
    return zlib.compress(text, 3)


async def save(pool: Pool, repo_id: UUID, tree: Tree, compressed: Mapping[str, bytes]) -> None:
    """Replace a repository's tree, add texts to it, and drop those that it no longer has."""
    value = await asyncio.to_thread(compress, msgspec.msgpack.encode(tree.entries))
    # A tree with holes is no base for the next one.
    commit = None if tree.unlisted else tree.commit
    rows = sorted(compressed.items())
    async with transaction(pool) as connection:
        await connection.execute(_SQL["save_tree"], repo_id, commit, value)
        blobs = [entry.blob_id for entry in tree.entries.values()]
        await connection.execute(_SQL["drop_other_texts"], repo_id, blobs)
        for start in range(0, len(rows), _BATCH):
            columns = zip(*rows[start : start + _BATCH], strict=True)
            await connection.execute(_SQL["save_texts"], repo_id, *columns)
