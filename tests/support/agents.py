"""A small organisation for the questions that agents ask, and the SDK's client."""

import sys
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from repomesh_operations.access.teams import create_team
from repomesh_operations.decisions.dependencies import dependencies
from repomesh_operations.decisions.edges import decide_edge
from repomesh_operations.registry.repos import edit_repo
from tests.support.repos import commit, npm

PAY = """import { roundCents } from "./money.js";

/** Charges a card through the gateway. */
export function pay(amount) {
  return roundCents(amount) + "body of pay";
}
"""
SDK = {
    "index.js": PAY,
    "money.js": "export function roundCents(amount) {\n  return Math.round(amount);\n}\n",
    "test/pay.test.js": 'import { pay } from "../index.js";\npay(1);\n',
}
WEB = {
    "server.js": """import express from "express";
import { pay } from "@acme/sdk";

const app = express();

export function placeOrder(request, response) {
  response.send(pay(request.body.total));
}

app.post("/orders/checkout", placeOrder);
""",
}
REMOVAL = "--- a/index.js\n+++ b/index.js\n@@ -4 +4 @@\n" + (
    "-export function pay(amount) {\n+export function charge(amount) {\n"
)


async def write_shop(mesh):
    """`web` calls `pay` of `sdk`. Returns the commit of `sdk`."""
    mesh.write("web", npm("@acme/web", "@acme/sdk", "express") | WEB)
    sdk = commit(mesh.write("sdk", npm("@acme/sdk") | SDK, "https://git.acme.test/acme/sdk"))
    await mesh.scan()
    return sdk


async def part_teams(mesh):
    await mesh.ask(create_team, name="platform")
    await mesh.ask(edit_repo, id="sdk", team="platform")


async def decide(mesh, status):
    """As an ADMIN, and so for both teams."""
    edge = (await mesh.ask(dependencies, id="web")).depends_on[0]
    await mesh.ask(decide_edge, id="web", edge_id=str(edge.id), status=status, reason="because")


def over_stdio(command, **options):
    arguments = ["-m", "repomesh_cli", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=command.env)
    return Client(server, **options)


@asynccontextmanager
async def over_http(url, token, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=300) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), **options) as client,
    ):
        yield client
