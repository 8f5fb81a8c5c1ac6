"""The SDK's own client, over both transports."""

import json

import pytest
from mcp import MCPError

from tests.support.agents import REMOVAL, decide, over_http, over_stdio, write_shop
from tests.support.api import listening
from tests.support.command import Command

PAY = "sdk:index.js:pay"
ORDER = "web:server.js:placeOrder"


def calls(base):
    """For each tool: arguments, and what the answer must hold."""
    return {
        "overview": ({"repo": "web"}, "web:POST /orders/checkout"),
        "search": ({"query": "charging cards", "repo": "sdk"}, PAY),
        "symbol": ({"target": PAY}, ORDER),
        "neighbours": ({"repo": "web"}, '"name": "sdk"'),
        "impact": ({"target": PAY}, '"symbol": "placeOrder"'),
        "trace": ({"target": "web:POST /orders/checkout"}, '"relation": "serves"'),
        "uses": ({"package": "@acme/web"}, '"repo": "web"'),
        "check": ({"repo": "sdk", "base": base, "diff": REMOVAL}, '"severity": "breaking"'),
        "order": ({"target": "sdk"}, "@acme/web"),
        "context": ({"target": PAY, "mode": "change-impact"}, ORDER),
    }


async def exercise(client, base):
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == list(calls(base))
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
    for name, (arguments, wanted) in calls(base).items():
        result = await client.call_tool(name, arguments)
        assert not result.is_error, (name, result.content)
        assert wanted in json.dumps(result.structured_content), name


async def refusal(client, name, /, **arguments):
    result = await client.call_tool(name, arguments)
    assert result.is_error, (name, result.content)
    return result.content[0].text


async def shows_source(client):
    result = await client.call_tool("context", {"target": PAY, "mode": "fix"})
    return "body of pay" in result.content[0].text


async def finds_nothing_of_ours(client, base):
    for name, (arguments, _) in calls(base).items():
        text = await refusal(client, name, **arguments)
        assert "_NOT_FOUND" in text and "roundCents" not in text and "placeOrder" not in text


async def is_kept_from_another_teams_text(client, base):
    assert not await shows_source(client)
    assert (await refusal(client, "check", **calls(base)["check"][0])).startswith("FORBIDDEN")


@pytest.fixture
async def shop(api, mesh):
    base = await write_shop(mesh)
    async with listening(api.app) as url:
        yield url, base


async def test_every_tool_over_http_and_its_refusals(shop, api, mesh):
    url, base = shop
    async with over_http(url, api.tokens["engineer"]) as client:
        await exercise(client, base)
        assert await shows_source(client)
        assert PAY in await refusal(client, "impact", target="paay")
        assert PAY in await refusal(client, "symbol", target="charge card")
        assert "The fields are: target" in await refusal(client, "symbol", name="pay")
        assert "budget" in await refusal(client, "context", target="pay", budget=10)
        assert "NUL" in await refusal(client, "search", query="a\0")
        stale = {**calls(base)["check"][0], "diff": REMOVAL.replace("pay(", "other(")}
        assert "does not apply to index.js" in await refusal(client, "check", **stale)
        with pytest.raises(MCPError, match="The tools are: overview"):
            await client.call_tool("blast_radius", {})
    async with over_http(url, api.tokens["outsider"]) as client:
        await finds_nothing_of_ours(client, base)
    async with over_http(url, api.tokens["lead-from"], mode="legacy") as client:
        await is_kept_from_another_teams_text(client, base)
        await decide(mesh, "active")
        assert await shows_source(client)
    assert (await api.http.post("/mcp", headers={"Authorization": "Bearer no"})).status_code == 401


async def test_every_tool_over_stdio_from_an_empty_store_to_a_working_tree(repomesh, mesh):
    async with over_stdio(repomesh) as client:
        for name, (arguments, _) in calls("0" * 40).items():
            assert "repomesh scan" in await refusal(client, name, **arguments), name
        assert "repomesh scan" in await refusal(client, "order")
        await exercise(client, await write_shop(mesh))

        folder = mesh.write("sdk", {"index.js": "export const other = 1;\n"})
        checked = await client.call_tool("check", {"path": str(folder)})

    finding = checked.structured_content["findings"][0]
    assert (finding["severity"], finding["consumers"][0]["repo"]) == ("breaking", "web")


async def test_stdio_to_a_server_has_the_rights_of_its_token(shop, api):
    url, base = shop

    def as_role(role):
        return over_stdio(Command(REPOMESH_URL=url, REPOMESH_TOKEN=api.tokens[role]), mode="legacy")

    async with as_role("lead-from") as client:
        await is_kept_from_another_teams_text(client, base)
    async with as_role("outsider") as client:
        await finds_nothing_of_ours(client, base)


def test_the_printed_configuration_holds_no_secret():
    command = Command(REPOMESH_URL="https://mesh.acme.test", REPOMESH_TOKEN="very-secret")

    printed = command("mcp", "--print-config").stdout

    entries = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    assert entries[0]["mcpServers"]["repomesh"]["env"]["REPOMESH_URL"] == "https://mesh.acme.test"
    assert entries[1]["servers"]["repomesh"]["args"] == ["mcp"] and "very-secret" not in printed
