"""One real PostgreSQL for the run, and an empty database in it for each test."""

from contextlib import asynccontextmanager
from uuid import uuid4

import asyncpg
import pytest
from hypothesis import HealthCheck, settings

from graphcore.store import open_store
from repomesh_cli.embedded.server import embedded_postgres
from tests.support.command import Command
from tests.support.mesh import open_mesh

pytest_plugins = ["tests.support.parts.fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Databases:
    def __init__(self, url):
        self._url = url
        self._has_template = False

    def url_of(self, name):
        return self._url.replace("/postgres?", f"/{name}?")

    async def _execute(self, statement):
        connection = await asyncpg.connect(self._url)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    @asynccontextmanager
    async def new(self, *, migrated=True):
        """Yield the URL of a database with no rows."""
        if not self._has_template:
            await self._execute("alter system set fsync = off")
            await self._execute("select pg_reload_conf()")
            await self._execute("create database migrated")
            async with open_store(self.url_of("migrated")):
                self._has_template = True
        name = f"test_{uuid4().hex}"
        template = "migrated" if migrated else "template0"
        await self._execute(f"create database {name} template {template}")
        try:
            yield self.url_of(name)
        finally:
            await self._execute(f"drop database {name} with (force)")


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    with embedded_postgres(tmp_path_factory.mktemp("home")) as url:
        yield Databases(url)


@pytest.fixture
async def database_url(databases):
    async with databases.new() as url:
        yield url


@pytest.fixture
async def pool(database_url):
    async with open_store(database_url) as pool:
        yield pool


@pytest.fixture
async def mesh(pool, tmp_path):
    """A folder of repositories and an organisation to scan it into, in this process."""
    return await open_mesh(pool, tmp_path / "repos")


@pytest.fixture
def repomesh(database_url):
    """The real command, as a process, on the test's database."""
    return Command(REPOMESH_DATABASE_URL=database_url)
