"""The whole product in one process, on a real store."""

from graphcore.settings import Settings
from graphcore.store import outbox
from repomesh_cli.scanning import scan_folders
from repomesh_cli.session import Session
from repomesh_operations.graph.names import find_repo
from repomesh_operations.questions.edges import edges
from repomesh_operations.registry.local import local_admin
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.scan.workers import Workers
from tests.support.repos import write_repo


class _KeptWorkers(Workers):
    """Starting a process takes longer than a test's scan, so one serves the whole run."""

    def dismiss(self):
        pass

    def close(self):
        pass


WORKERS = _KeptWorkers(1)


class Mesh:
    def __init__(self, session, folder):
        self.session = session
        self.pool = session.pool
        self.caller = session.caller
        self.org_id = session.caller.org_id
        self.folder = folder

    def write(self, name, files, origin=None):
        # With a `src` folder, it is never taken for a group of repositories.
        (self.folder / name / "src").mkdir(parents=True, exist_ok=True)
        return write_repo(self.folder / name, files, origin)

    async def scan(self, *names, rev=None):
        """Scan these repositories, or else each subfolder."""
        folders = [self.folder / name for name in names] or sorted(self.folder.iterdir())
        run = await scan_folders(self.session, folders, rev, head_start=HeadStart(WORKERS))
        assert await self.pool.fetch("select cause from dead_letters") == []
        return run

    async def ask(self, operation, **fields):
        return await self.session.ask(operation, operation.request(**fields))

    async def repo(self, name):
        return await find_repo(self.pool, self.org_id, name)

    async def edges(self, status="active"):
        """Each (from, to, via) behind the edges of a status."""
        found = (await self.ask(edges, status=status)).data
        return {(edge.from_, edge.to, place.via) for edge in found for place in edge.evidence}

    async def pairs(self, status="active"):
        return {(edge.from_, edge.to) for edge in (await self.ask(edges, status=status)).data}

    async def feed(self, after=0):
        return await outbox.read(self.pool, self.org_id, after)


async def open_mesh(pool, folder, organisation="default"):
    folder.mkdir(parents=True, exist_ok=True)
    session = Session(Settings(workers=1), pool, await local_admin(pool, organisation))
    return Mesh(session, folder)
