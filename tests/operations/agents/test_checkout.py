"""Copies of upstream repositories."""

import asyncio
import json

import pytest

from graphcore.errors import RepomeshError
from repomesh_operations.agents.checkout import checkout_plan
from repomesh_operations.agents.client import AgentClient
from repomesh_operations.agents.copies import place_copies
from repomesh_scanner.sources.discover import discover
from tests.support.agents import PAY, decide, write_shop
from tests.support.api import listening, open_api


async def test_the_command_copies_the_scanned_commit_read_only(repomesh, mesh):
    commit = await write_shop(mesh)
    mesh.write("sdk", {".env": "TOKEN=hunter2"})

    done = await asyncio.to_thread(repomesh, "checkout", "web", "--json", cwd=mesh.folder / "web")

    copy = mesh.folder / ".web.upstream" / "sdk"
    assert json.loads(done.stdout)["copies"] == [
        {"name": "sdk", "path": str(copy), "commit": commit}
    ]
    assert (copy / "index.js").read_text() == PAY and not (copy / ".env").exists()
    assert not any(path.stat().st_mode & 0o222 for path in (copy, *copy.rglob("*")))
    assert [found.names[0] for found in discover(mesh.folder)] == ["sdk", "web"]


async def test_the_client_copies_only_if_asked_and_while_both_teams_agree(
    mesh, tmp_path, monkeypatch
):
    config = tmp_path / "gitconfig"
    config.write_text(f'[url "{mesh.folder}/"]\ninsteadOf = https://git.acme.test/acme/\n')
    workspace, copy = tmp_path / "work", tmp_path / ".work.upstream" / "sdk"
    async with open_api(mesh) as api, listening(api.app) as url:
        await write_shop(mesh)
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
        monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
        token, flipped = (
            api.tokens["read-only"],
            {"crossRepoCheckout": True, "crossRepoContext": False},
        )
        async with (
            AgentClient(url, token, timeout=60) as plain,
            AgentClient(url, token, timeout=60, **flipped) as client,
        ):
            assert [each.name for each in (await client.checkout("web", workspace)).withheld] == [
                "sdk"
            ]
            await decide(mesh, "active")
            await plain.checkout("web", workspace)
            assert not copy.parent.exists()
            assert (await plain.context("web")).block and not (await client.context("web")).block

            assert (await client.checkout("web", workspace)).failed == []
            assert (copy / "index.js").read_text() == PAY and not (copy / ".git").exists()
            with pytest.raises(RepomeshError, match="exists and is no copy"):
                place_copies(await mesh.ask(checkout_plan, id="web"), mesh.folder)

            await decide(mesh, "dismissed")
            await client.checkout("web", workspace)
            assert not copy.exists()
