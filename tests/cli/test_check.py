import asyncio
import json
import os
import subprocess
from pathlib import Path
from uuid import uuid4

import pytest
import yaml

from graphcore.bus.kafka.broker import open_kafka
from graphcore.bus.kafka.settings import BusSettings
from repomesh_api.app import create_app
from repomesh_cli.wiring import local_services
from repomesh_operations.access.tokens import create_token
from repomesh_operations.client import Client
from repomesh_operations.core.operation import Runtime
from repomesh_resolver.handlers import Resolver
from tests.support.api import listening
from tests.support.checks import APP, BROKEN, KIT, RENAMED, brief, checked, python, shop
from tests.support.command import PROGRAM, Command
from tests.support.repos import commit, git, write_files

RECIPES = Path(__file__).parents[2] / "examples/ci"


async def test_the_exit_status_follows_the_severities(mesh, repomesh):
    await shop(mesh, "<2")
    kit = mesh.folder / "kit"
    write_files(kit, RENAMED)

    shown = repomesh("check", "--base", "main", cwd=kit / "kit", exits=1).stdout
    assert "breaking: export kit.pay is removed" in shown and "app.py:5  @acme/shop  <2" in shown
    repomesh("check", kit, "--base", "main", "--fail-on", "never")
    assert "--fail-on takes" in repomesh("check", "--base=x", "--fail-on=x", exits=2).stderr

    write_files(kit, python("kit", version="2.0.0"))
    (finding,) = repomesh.json("check", kit, "--base", "main")["findings"]
    assert (finding["severity"], finding["consumers"][0]["repo"]) == ("upgrade-needed", "app")
    repomesh("check", kit, "--base", "main", "--fail-on", "unknown,upgrade-needed", exits=1)


async def test_each_repository_of_a_folder_can_have_its_own_branch(mesh, repomesh):
    await shop(mesh)
    for name, files in {"kit": RENAMED, "app": {"app.py": APP.replace("pay", "charge")}}.items():
        git(mesh.folder / name, "checkout", "-q", "-b", f"{name}-rename")
        write_files(mesh.folder / name, files)
        commit(mesh.folder / name)
        git(mesh.folder / name, "checkout", "-q", "main")
    command = ("check", mesh.folder, "--base", "main", "--head", "kit=kit-rename")

    repomesh(*command, exits=1)
    repomesh(*command, "--head", "app=app-rename")


async def test_a_plain_folder_is_a_gap_beside_checkouts_and_an_error_alone(mesh, repomesh):
    await shop(mesh)
    write_files(mesh.folder / "kit", RENAMED)
    write_files(mesh.folder / "notes", {"plans/todo.txt": "rename pay"})

    result = repomesh("check", "--base", "main", cwd=mesh.folder, exits=1)
    assert "export kit.pay is removed" in result.stdout
    assert "warning: notes: it is a plain folder" in result.stderr

    alone = repomesh("check", "--base", "main", cwd=mesh.folder / "notes", exits=2)
    assert "notes is a plain folder" in alone.stderr


def github_step():
    steps = yaml.safe_load((RECIPES / "github-actions.yml").read_text())["jobs"]["check"]["steps"]
    return next(step["run"] for step in steps if step.get("name") == "Check")


def gitlab_step():
    return yaml.safe_load((RECIPES / "gitlab-ci.yml").read_text())["repomesh"]["script"][0]


@pytest.mark.parametrize("step", [github_step, gitlab_step])
async def test_a_recipe_sends_a_server_facts_and_needs_no_store(mesh, tmp_path, step):
    await shop(mesh)
    kit, home, bodies = mesh.folder / "kit", tmp_path / "home", []
    base = git(kit, "rev-parse", "HEAD")
    write_files(kit, {"kit/__init__.py": KIT.replace("pay", "charge").replace("pass", "0xFACADE")})
    commit(kit)

    async with local_services(mesh.pool, mesh.session.settings) as bus:
        app = create_app(Runtime(mesh.pool, bus))

        async def recording(scope, receive, send):
            async def record():
                bodies.append((message := await receive()).get("body", b""))
                return message

            await app(scope, record, send)

        async with listening(recording) as url:
            token = (await mesh.ask(create_token, read_only=True)).token
            env = Command(REPOMESH_URL=url, REPOMESH_TOKEN=token, REPOMESH_HOME=home).env
            env["PATH"] = f"{PROGRAM.parent}{os.pathsep}{env['PATH']}"
            env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = base
            run = await asyncio.to_thread(
                subprocess.run, step(), shell=True, cwd=kit, env=env, capture_output=True
            )

    assert run.returncode == 1, run.stderr
    assert "| `app` | `app.py:5` | `@acme/shop` |" in (kit / "repomesh.md").read_text()
    (result,) = json.loads((kit / "repomesh.sarif").read_text())["runs"][0]["results"]
    assert result["level"] == "error"
    assert b"kit.charge" in b"".join(bodies) and b"FACADE" not in b"".join(bodies)
    assert not home.exists()


async def test_a_resolver_answers_over_kafka(mesh, kafka):
    await shop(mesh)
    token = (await mesh.ask(create_token, read_only=True)).token
    settings = BusSettings(url=kafka.url, prefix=f"{uuid4().hex}.", partitions=1)

    async with (
        open_kafka(mesh.pool, settings) as bus,
        bus.serving("resolver", Resolver(mesh.pool, bus).subscriptions()),
        listening(create_app(Runtime(mesh.pool, bus))) as url,
        Client(url, token, timeout=60) as client,
    ):
        assert brief(await checked(mesh, client, kit=RENAMED)) == BROKEN
