"""Two organisations with teams, people and repositories, behind the real application."""

from contextlib import asynccontextmanager

import httpx

from repomesh_api.app import create_app
from repomesh_api.server import bind, serving, url_of
from repomesh_cli.wiring import local_services
from repomesh_operations.access.members import join_team
from repomesh_operations.access.teams import create_team
from repomesh_operations.access.tokens import create_token
from repomesh_operations.core.operation import Runtime
from repomesh_operations.registry.repos import edit_repo
from tests.support.mesh import open_mesh
from tests.support.repos import npm

ROLES = {
    "engineer": {"shop": "ENGINEER", "platform": "ENGINEER"},
    "lead-from": {"shop": "LEAD"},
    "lead-to": {"platform": "LEAD"},
    "lead-both": {"shop": "LEAD", "platform": "LEAD"},
}


async def populate(mesh):
    """`web` (team shop) depends on `sdk` (team platform). Returns a token for each role."""
    index = {"index.js": "export function pay() {}\n"}
    mesh.write("sdk", npm("@acme/sdk") | index, "https://git.acme.test/acme/sdk")
    mesh.write("web", npm("@acme/web", "@acme/sdk", "@acme/missing"))
    mesh.write("billing", npm("@acme/billing"))
    await mesh.scan()
    for team in ("shop", "platform", "spare"):
        await mesh.ask(create_team, name=team)
    for repo, team in {"web": "shop", "billing": "shop", "sdk": "platform"}.items():
        await mesh.ask(edit_repo, id=repo, team=team)
    for member, roles in ROLES.items():
        for team, role in roles.items():
            await mesh.ask(join_team, team=team, member=member, role=role)
    holders = {member: {"member": member} for member in ROLES}
    holders |= {"admin": {"admin": True}, "read-only": {"read_only": True}}
    tokens = {role: (await mesh.ask(create_token, **how)).token for role, how in holders.items()}
    other = await open_mesh(mesh.pool, mesh.folder.with_name("elsewhere"), "other")
    other.write("rival", npm("rival", "@acme/sdk", "@rival/wanted"))
    await other.scan()
    return tokens | {"outsider": (await other.ask(create_token, admin=True)).token, "none": None}


class Api:
    def __init__(self, app, tokens):
        self.app = app
        self.tokens = tokens
        self.http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test")

    async def send(self, role, method, path, body=None, **options):
        token = self.tokens.get(role, role)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return await self.http.request(
            method, f"/api/v1{path}", json=body, headers=headers, **options
        )

    async def __call__(self, role, method, path, body=None, *, status=None, **options):
        """The reply's JSON, or for a refusal its code, once all that it set off is done."""
        response = await self.send(role, method, path, body, **options)
        assert response.status_code == status if status else response.is_success, response.text
        await self.app.state.runtime.bus.drain()
        if response.is_error:
            return response.json()["error"]["code"]
        return response.json() if response.content else None

    async def edges(self, dependent="web", target="sdk"):
        reply = await self("engineer", "GET", f"/repositories/{dependent}/dependencies")
        return [edge for edge in reply["dependsOn"] if (edge["repo"] or {}).get("name") == target]

    async def statuses(self, dependent="web", target="sdk"):
        return {(e["kind"], e["source"]): e["status"] for e in await self.edges(dependent, target)}


@asynccontextmanager
async def listening(app):
    """Serve an application on loopback, and yield its URL."""
    with bind("127.0.0.1", 0) as listener:
        async with serving(app, listener):
            yield url_of(listener)


async def checkpoint(runtime):
    """Copy every table. Returns a function that puts the rows back."""
    query = "select tablename from pg_tables where schemaname = 'public'"
    tables = [name for (name,) in await runtime.pool.fetch(query)]
    copies = "".join(f"create table saved.{name} as table {name};" for name in tables)
    await runtime.pool.execute(f"create schema saved; {copies}")
    script = "begin; set local session_replication_role = replica;"
    for name in tables:
        script += f"delete from {name};"
        script += f"insert into {name} overriding system value table saved.{name};"

    async def restore():
        await runtime.bus.drain()
        await runtime.pool.execute(f"{script} commit")
        runtime.caches.clear()

    return restore


@asynccontextmanager
async def open_api(mesh):
    tokens = await populate(mesh)
    async with local_services(mesh.pool, mesh.session.settings) as bus:
        yield Api(create_app(Runtime(mesh.pool, bus)), tokens)
