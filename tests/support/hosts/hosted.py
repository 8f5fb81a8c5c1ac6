"""The product in one process, with git hosts configured."""

from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

import httpx
import pytest

from graphcore.bus import Subscription, each
from graphcore.events import RepoChanged, ScanRequested
from graphcore.hosts import Hosts
from graphcore.hosts.settings import HostSettings
from repomesh_api.app import create_app
from repomesh_cli.wiring import local_services
from repomesh_operations.core.operation import Runtime
from repomesh_operations.hosting.onboard import onboard_from_host
from repomesh_operations.hosting.sweep import sweep
from repomesh_operations.questions.status import status
from tests.support.mesh import Mesh


class Hosted(Mesh):
    def __init__(self, mesh, hosts, bus, published):
        super().__init__(replace(mesh.session, hosts=hosts), mesh.folder)
        self.bus = bus
        self.published = published
        self.runtime = Runtime(mesh.pool, bus, hosts=hosts)

    async def onboard(self, url):
        return await self.ask(onboard_from_host, url=url)

    async def rescan(self, name):
        repo = await self.repo(name)
        await self.session.handle([ScanRequested(org_id=self.org_id, repo_id=repo.id)])
        assert await self.pool.fetch("select cause from dead_letters") == []
        return await self.repo(name)

    async def sweep(self):
        await sweep(self.runtime)
        await self.bus.drain()

    async def deliver(self, *deliveries, host="main"):
        """Send webhooks, and return the reply to the last once all that they set off is done."""
        transport = httpx.ASGITransport(create_app(self.runtime))
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
            for headers, body in deliveries:
                reply = await client.post(f"/webhooks/{host}", content=body, headers=headers)
        await self.bus.drain()
        return reply

    async def states(self):
        rows = await self.pool.fetch("select name, state from repos where org_id = $1", self.org_id)
        return dict(map(tuple, rows))

    async def gaps(self):
        return {gap.repo: gap.message for gap in (await self.ask(status)).gaps}


def config_of(host, **more):
    fields = {"kind": host.kind, "url": host.url, "token": host.token}
    return fields | {"webhook_secret": host.secret, **more}


@asynccontextmanager
async def hosted(mesh, **configs):
    published = []

    async def record(event):
        published.append(event)

    observers = [Subscription(kind, each(record)) for kind in (ScanRequested, RepoChanged)]
    async with (
        aclosing(Hosts(HostSettings(hosts=configs), mesh.folder.parent / "home")) as hosts,
        local_services(mesh.pool, mesh.session.settings, observers, hosts=hosts) as bus,
    ):
        yield Hosted(mesh, hosts, bus, published)


only_github = pytest.mark.parametrize("host", ["github"], indirect=True)
only_gitlab = pytest.mark.parametrize("host", ["gitlab"], indirect=True)
