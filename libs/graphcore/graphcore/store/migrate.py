"""Apply the numbered migrations, forward only and under a lock."""

from pathlib import Path
from typing import TYPE_CHECKING

import asyncpg

from graphcore.errors import RepomeshError
from graphcore.store.queries import load_queries

if TYPE_CHECKING:
    from graphcore.store import Connection

MIGRATIONS = Path(__file__).with_name("migrations")

_SQL = load_queries(__file__)


def known_migrations() -> dict[int, Path]:
    return {int(path.name.partition("_")[0]): path for path in MIGRATIONS.glob("*.sql")}


async def migrate(connection: "Connection") -> None:
    known = known_migrations()
    try:
        if await _applied(connection) == known.keys():
            return
    except asyncpg.UndefinedTableError:
        pass
    async with connection.transaction():
        await connection.execute(_SQL["lock_and_prepare"])
        applied = await _applied(connection)
        if unknown := applied - known.keys():
            raise RepomeshError(
                f"This store has schema version {max(unknown)}, which a newer repomesh wrote. "
                "Upgrade repomesh to open it."
            )
        for number in sorted(known.keys() - applied):
            await connection.execute(known[number].read_text(encoding="utf-8"))
            await connection.execute(_SQL["record"], number)


async def _applied(connection: "Connection") -> set[int]:
    return {row["number"] for row in await connection.fetch(_SQL["applied"])}
