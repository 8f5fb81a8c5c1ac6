"""The deployment files, as far as they can be run with no container engine."""

import asyncio
import subprocess
import sys
from contextlib import ExitStack
from uuid import uuid4

import asyncpg
import httpx
import pytest
import yaml

from tests.support.cluster import eventually, next_event
from tests.support.command import Command
from tests.support.parts.compose import PASSWORDS, ROOT, compose, on_loopback, read_compose
from tests.support.parts.programs import free_port
from tests.support.parts.servers import Postgres
from tests.support.repos import npm

SERVICES = ("api", "scanner", "resolver", "inferrer")


@pytest.mark.parametrize("missing", PASSWORDS)
def test_compose_has_no_default_secret(missing):
    done = read_compose(**{name: value for name, value in PASSWORDS.items() if name != missing})

    assert done.returncode != 0 and missing in done.stderr


def test_compose_checks_every_service_and_publishes_only_the_api_on_loopback():
    services = compose()["services"]

    assert services.keys() == {*SERVICES, "kafka", "postgres", "redis"}
    assert all("healthcheck" in service for service in services.values())
    published = [
        (n, p["host_ip"]) for n, service in services.items() for p in service.get("ports", ())
    ]
    assert published == [("api", "127.0.0.1")]


@pytest.mark.parametrize("service", SERVICES)
def test_kubernetes_runs_the_commands_that_compose_does(service):
    deployment, *_ = yaml.safe_load_all((ROOT / f"deploy/kubernetes/{service}.yaml").read_text())
    (container,) = deployment["spec"]["template"]["spec"]["containers"]

    assert container["args"] == compose()["services"][service]["command"]


class Container:
    """A service of the Compose file as a process. Only its addresses differ."""

    def __init__(self, name, addresses, hosts_env, folder):
        service, port = compose()["services"][name], str(free_port())
        self.url = f"http://127.0.0.1:{port}"
        environment = {k: on_loopback(v, addresses) for k, v in service["environment"].items()}
        self.command = Command(**environment | hosts_env, REPOMESH_HOME=folder / name)
        program, *arguments = (
            {"0.0.0.0": "127.0.0.1", "8420": port}.get(word, word) for word in service["command"]
        )
        assert program == "repomesh"
        self.log = folder / f"{name}.log"
        with self.log.open("w") as log:
            self.process = self.command.start(*arguments, stdout=log, stderr=log)
        self._check = [word.replace("8420", port) for word in service["healthcheck"]["test"][2:]]

    async def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        if '"started"' not in self.log.read_text():
            return False
        return subprocess.run([sys.executable, *self._check]).returncode == 0


@pytest.fixture
async def containers(kafka, redis, owner, tmp_path):
    settings = owner.config | {"webhook_secret": "hook-secret"}
    hosts_env = {f"REPOMESH_HOSTS__GITEA__{key.upper()}": value for key, value in settings.items()}
    with Postgres() as postgres, ExitStack() as stack:
        connection = await asyncpg.connect(postgres.url)
        await connection.execute("create database repomesh")
        await connection.close()
        addresses = {
            "kafka:9092": kafka.port,
            "postgres:5432": postgres.port,
            "redis:6379": redis.port,
        }
        started = {}
        for name in SERVICES:
            given = hosts_env if name in ("api", "scanner") else {}
            started[name] = Container(name, addresses, given, tmp_path)
            stack.enter_context(started[name].process)
            stack.callback(started[name].process.kill)
        for container in started.values():
            await eventually(container.is_healthy)
        yield started


async def test_a_push_to_gitea_reaches_subscribers_through_the_compose_services(
    containers, kafka, owner, tmp_path
):
    api, gitea, heard = containers["api"], owner.gitea, tmp_path / "heard"
    hook = {"url": f"{api.url}/webhooks/gitea", "content_type": "json", "secret": "hook-secret"}
    gitea.call(
        "POST",
        f"/orgs/{owner.name}/hooks",
        type="gitea",
        active=True,
        events=["push", "repository"],
        config=hook,
    )
    example = [sys.executable, ROOT / "examples/subscriber.py", f"127.0.0.1:{kafka.port}"]
    with heard.open("w") as output, subprocess.Popen(example, stdout=output) as subscriber:
        try:
            api.command("onboard", owner.url)
            await eventually(lambda: "'App' -> 'lib' (code, manifest): active" in heard.read_text())

            token = api.command("token", "create", "--admin").stdout.strip()
            async with (
                asyncio.timeout(120),
                httpx.AsyncClient(
                    headers={"Authorization": f"Bearer {token}"}, timeout=None
                ) as client,
                client.stream("GET", f"{api.url}/api/v1/events") as stream,
            ):
                lines = stream.aiter_lines()
                assert (await next_event(lines))[0] == "edges"
                owner.push("App", npm("app"))
                name, event = await next_event(lines)
            assert (name, event["fromRepo"], event["after"]) == ("edge.changed", "App", None)
            await eventually(
                lambda: "'App' -> 'lib' (code, manifest): retired" in heard.read_text()
            )

            new = f"new-{uuid4().hex[:6]}"
            owner.push(new, npm(new, "lib"))
            await eventually(
                lambda: f"'{new}' -> 'lib' (code, manifest): active" in heard.read_text()
            )
            gitea.call("DELETE", f"/repos/{owner.name}/{new}")
            await eventually(
                lambda: f"'{new}' -> 'lib' (code, manifest): retired" in heard.read_text()
            )
        finally:
            subscriber.kill()

    metrics = httpx.get(f"{containers['scanner'].url}/metrics").text
    assert "repomesh_consumer_lag{" in metrics and "repomesh_scan_seconds_count 0.0" not in metrics
    for container in containers.values():
        container.process.terminate()
    assert [container.process.wait() for container in containers.values()] == [0] * 4
    assert gitea.token not in "".join(
        container.log.read_text() for container in containers.values()
    )
