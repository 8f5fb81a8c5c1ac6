import httpx

from tests.support.cluster import eventually
from tests.support.command import Command
from tests.support.hosts.hosted import only_github
from tests.support.parts.programs import free_port
from tests.support.repos import npm


@only_github
async def test_one_process_onboards_and_sweeps_with_no_kafka_or_redis(mesh, host, database_url):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    settings = {"REPOMESH_DATABASE_URL": database_url, "REPO_DEPENDENCY_SCAN_CRON": "* * * * * *"}
    server = Command(**settings, **host.settings())
    token = server("token", "create", "--admin").stdout.strip()

    async def has(*pairs):
        return await mesh.pairs() == set(pairs)

    with server.start("up", "--port", port) as up:
        try:
            next(line for line in up.stderr if "Serving on" in line)
            Command(REPOMESH_URL=url, REPOMESH_TOKEN=token)("onboard", "127.0.0.1/acme")
            await eventually(lambda: has(("app", "lib")))

            host.push("acme/web", npm("web", "app"))
            await eventually(lambda: has(("app", "lib"), ("web", "app")))
            assert host.send(f"{url}/webhooks/main", host.pushed(host.repos["acme/web"])).is_success
            assert httpx.get(f"{url}/asyncapi.json").json()["channels"]
        finally:
            up.terminate()
