import asyncio

import pytest

from graphcore.errors import RepomeshError
from graphcore.store import open_store
from graphcore.store.migrate import MIGRATIONS


async def test_processes_that_start_together_migrate_once(databases):
    async def applied(url):
        async with open_store(url) as pool:
            return await pool.fetchval("select count(*) from migrations")

    async with databases.new(migrated=False) as url:
        counts = await asyncio.gather(*(applied(url) for _ in range(3)))

    assert counts == [len(list(MIGRATIONS.glob("*.sql")))] * 3


async def test_a_newer_store_is_refused(pool, database_url):
    await pool.execute("insert into migrations (number) values (9999)")

    with pytest.raises(RepomeshError, match="newer repomesh"):
        async with open_store(database_url):
            pass
