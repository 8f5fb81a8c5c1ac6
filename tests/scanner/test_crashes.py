import asyncio
import signal
import sys

from graphcore.store import owed
from repomesh_operations.questions.edges import edges
from repomesh_scanner.crashes import DEATHS_BEFORE_ALONE, MAX_DEATHS, CrashGuard
from tests.support.repos import npm

# A server's scanner that takes one request, and is killed if it gets as far as the repository.
SCANNER = """
import asyncio, os, signal, sys
from graphcore.events import ScanRequested
from graphcore.store import open_store
from repomesh_scanner import handlers

class Printing:
    async def publish(self, events):
        print(events[0].reason)

async def main(url, org_id, repo_id):
    handlers.open_source = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
    async with open_store(url) as pool:
        scanner = handlers.Scanner(pool, Printing(), None, is_server=True)
        await scanner.on_requested(ScanRequested(org_id=org_id, repo_id=repo_id, if_owed=True))

asyncio.run(main(*sys.argv[1:]))
"""


async def scanned(mesh):
    mesh.write("lib", npm("lib"))
    mesh.write("app", npm("app", "lib"))
    await mesh.scan()
    return await mesh.repo("app"), await mesh.repo("lib")


async def test_a_repository_that_always_kills_the_scanner_is_given_up(mesh, database_url):
    app, _ = await scanned(mesh)

    async def deliver():
        command = sys.executable, "-c", SCANNER, database_url, str(mesh.org_id), str(app.id)
        process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        return (await process.communicate())[0].decode(), process.returncode

    await owed.owe_scans(mesh.pool, mesh.org_id, [app.id], "push")
    await mesh.pool.execute("insert into unfinished_scans values ($1, $2)", app.id, MAX_DEATHS - 2)

    assert [await deliver(), await deliver()] == [("", -signal.SIGKILL)] * 2
    reason, status = await deliver()
    assert "the scanner dies" in reason and status == 0
    assert await owed.ticket_of(mesh.pool, app.id) is None
    assert len((await mesh.ask(edges)).data) == 1

    await owed.owe_scans(mesh.pool, mesh.org_id, [app.id], "the cure")
    await mesh.scan("app")
    assert await mesh.pool.fetch("table unfinished_scans") == []


async def test_a_suspect_is_scanned_alone_so_that_no_other_is_blamed(mesh):
    app, lib = await scanned(mesh)
    await mesh.pool.execute(
        "insert into unfinished_scans values ($1, $2)", app.id, DEATHS_BEFORE_ALONE
    )
    guard, started = CrashGuard(mesh.pool, 3), asyncio.Event()

    async def scan_lib():
        async with guard.watching(lib.id):
            started.set()

    async with guard.watching(app.id):
        waiting = asyncio.create_task(scan_lib())
        await asyncio.sleep(0.2)
        assert not started.is_set()
        assert await mesh.pool.fetchval("select count(*) from unfinished_scans") == 1
    await waiting

    assert started.is_set()
