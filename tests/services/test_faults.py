"""Break the running services in every way that we know of. The graph must come out whole.

The tests share one installation, so each also starts from what the others left behind.
"""

import asyncio
import itertools
import json
import random
import signal
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

import asyncpg
import httpx
import psutil
import pytest
from aiokafka import AIOKafkaProducer
from redis import Redis

from graphcore.store import transaction
from graphcore.store.locks import lock_organisation
from repomesh_operations.dead_letters import dead_letters
from repomesh_operations.questions.status import status
from tests.support.cluster import Cluster, assert_nothing_lost, eventually, graph_of
from tests.support.hosts.github import FakeGitHub
from tests.support.parts.servers import Postgres
from tests.support.repos import npm

pytestmark = pytest.mark.faults

NAMES = [f"app{number}" for number in range(16)]


class System:
    def __init__(self, cluster, host, postgres):
        self.cluster, self.host, self.postgres = cluster, host, postgres
        self._libraries = itertools.cycle(NAMES[8:])

    @property
    def hook(self):
        return f"{self.cluster.of('api')[0].url}/webhooks/main"

    def edit(self, name="app0"):
        """Push a change that moves an edge, and return its webhook."""
        library = next(self._libraries)
        code = f'import {{ run }} from "{library}";\nrun();\n'
        return self.host.pushed(self.host.push(f"acme/{name}", npm(name, library) | {"a.js": code}))

    async def deliver(self, delivery):
        reply = await asyncio.to_thread(self.host.send, self.hook, delivery)
        assert reply.status_code == 202, reply.text
        return reply.json()

    async def query(self, sql, *arguments):
        connection = await asyncpg.connect(self.postgres.url)
        try:
            return [row[0] for row in await connection.fetch(sql, *arguments)]
        finally:
            await connection.close()

    async def publish(self, topic, *values, key=None):
        address = self.cluster.kafka.url.removeprefix("kafka://")
        async with AIOKafkaProducer(bootstrap_servers=address) as producer:
            for value in values:
                await producer.send_and_wait(self.cluster.prefix + topic, value, key)

    @asynccontextmanager
    async def resolvers_held(self):
        """Resolvers stop in the middle of applying a scan, at the organisation's lock."""
        async with self.cluster.mesh() as mesh, transaction(mesh.pool) as connection:
            await lock_organisation(connection, mesh.org_id)
            yield

    async def blocked(self, service):
        """The replicas that wait for a lock of the database."""
        sql = "select client_port from pg_stat_activity where wait_event_type = 'Lock'"
        ports = set(await self.query(sql))
        return [
            replica
            for replica in self.cluster.of(service)
            if ports & {c.laddr.port for c in psutil.Process(replica.process.pid).net_connections()}
        ]

    async def all_scans_published(self):
        return not await self.query("table owed_scans")

    async def whole(self):
        return await assert_nothing_lost(self.cluster, self.host)


@pytest.fixture(scope="module")
def system(tmp_path_factory, kafka, redis):
    with FakeGitHub() as host, Postgres() as postgres:
        for name in NAMES:
            host.push(f"acme/{name}", npm(name) | {"index.js": "export function run() {}\n"})
        settings = host.settings() | {"REPOMESH_REDIS_URL": redis.url}
        with Cluster(tmp_path_factory.mktemp("faults"), kafka, postgres.url, **settings) as cluster:
            asyncio.run(cluster.start("api", "scanner", "resolver", "resolver"))
            cluster.command("onboard", f"{host.url}/acme")
            system = System(cluster, host, postgres)
            asyncio.run(system.whole())
            yield system


async def test_a_scanner_killed_while_it_reads_a_repo(system):
    (scanner,), host = system.cluster.of("scanner"), system.host
    host.gate.clear()
    calls = len(host.calls)
    await system.deliver(system.edit())
    await eventually(lambda: len(host.calls) > calls)
    # Only Kafka's own redelivery is left to bring the scan back.
    await system.query("update owed_scans set due_at = 'infinity'")
    scanner.kill()
    host.gate.set()
    scanner.start()

    assert any(edge[0] == "app0" for edge in await system.whole())


async def test_a_resolver_killed_inside_its_transaction(system):
    async with system.resolvers_held():
        await system.deliver(system.edit())
        for resolver in await eventually(lambda: system.blocked("resolver")):
            resolver.kill()
            resolver.start()

    await system.whole()
    await system.cluster.ready()


async def test_an_api_killed_inside_a_webhook_takes_its_redelivery(system):
    delivery = system.edit()
    async with system.cluster.mesh() as mesh, transaction(mesh.pool) as connection:
        await connection.execute("lock hosted_owners")
        sending = asyncio.create_task(system.deliver(delivery))
        (api,) = await eventually(lambda: system.blocked("api"))
        api.kill()
        with pytest.raises(httpx.TransportError):
            await sending
    api.start()
    await system.cluster.ready()

    assert (await system.deliver(delivery))["outcome"] == "accepted"
    await system.whole()


async def test_two_resolvers_take_providers_and_their_users_at_the_same_moment(system):
    pairs = set(zip(NAMES[:8], NAMES[8:], strict=True))
    # Which resolver applies a scan depends on which of its events comes last.
    for attempt in range(10):
        async with system.resolvers_held():
            for user, provider in pairs:
                package = f"{provider}-{attempt}"
                for name, files in (user, npm(user, package)), (provider, npm(package)):
                    await system.deliver(
                        system.host.pushed(system.host.push(f"acme/{name}", files))
                    )
            await eventually(system.all_scans_published)
            waiting = await eventually(lambda: system.blocked("resolver"))
        assert pairs <= {edge[:2] for edge in await system.whole()}
        if len(waiting) == 2:
            break

    assert len(waiting) == 2
    for name in NAMES[8:]:
        await system.deliver(system.host.pushed(system.host.push(f"acme/{name}", npm(name))))
    await system.whole()


async def test_two_scans_from_one_base(system):
    dropped = "select count(*) from scans where status = 'dropped'"
    (before,) = await system.query(dropped)
    async with system.resolvers_held():
        for _ in range(2):
            await system.deliver(system.edit())
            await eventually(system.all_scans_published)

    await system.whole()
    assert await system.query(dropped) > [before]


async def test_every_event_again_in_any_order(system):
    await system.deliver(system.edit())
    await system.whole()
    # With no record of the old scans, only their generations can tell that they are old.
    await system.query("delete from scans")
    shuffle = random.Random(4).shuffle
    for topic in ("scan.completed", "repo.changed", "dependency.detected", "scan.requested"):
        shuffle(messages := (await system.cluster.messages(topic)) * 2)
        await system.publish(topic, *messages)
    await system.deliver(system.edit())

    await eventually(lambda: system.query("select 1 from scans where status = 'dropped'"))
    await system.whole()


async def test_poison_events_become_dead_letters_and_block_nothing(system):
    async with system.cluster.mesh() as mesh:
        repo = await mesh.repo("app0")
        ids = {"orgId": str(mesh.org_id), "repoId": str(repo.id)}
        # It is a valid event, but PostgreSQL cannot store its path.
        unstorable = ids | {"scanId": str(uuid4()), "path": "a\0b", "facts": None}
        key = str(repo.id).encode()
        junk = b"\xff\0not json", None, json.dumps(ids | {"version": 2}).encode()
        await system.publish("scan.requested", *junk, key=key)
        await system.publish("dependency.detected", json.dumps(unstorable).encode(), key=key)
        await system.deliver(system.edit())

        await eventually(lambda: system.query("select 1 from dead_letters having count(*) >= 4"))
        topics = sorted(letter.topic for letter in (await mesh.ask(dead_letters)).data)
        assert topics == ["dependency.detected", *["scan.requested"] * 3]
        assert (
            "repomesh_dead_letters 4.0"
            in httpx.get(f"{system.cluster.replicas[1].url}/metrics").text
        )
    await system.query("delete from dead_letters")
    await system.whole()


async def test_redis_emptied_and_then_down(system, redis):
    delivery = system.edit()
    await system.deliver(delivery)
    assert (await system.deliver(delivery))["outcome"] == "repeated"
    with Redis.from_url(redis.url) as client:
        client.flushall()
    assert (await system.deliver(delivery))["outcome"] == "accepted"

    redis.stop()
    try:
        await system.deliver(system.edit())
        await system.whole()
    finally:
        redis.start()


async def test_a_revoked_token_keeps_the_edges_and_the_scan_is_retried(system):
    await system.deliver(system.edit())
    before = await system.whole()
    system.host.is_revoked = True
    await system.deliver(system.edit())
    await eventually(lambda: system.query("select 1 from repos where failure is not null"))
    async with system.cluster.mesh() as mesh:
        assert await graph_of(mesh) == before
        (gap,) = (await mesh.ask(status)).gaps
    assert gap.repo == "app0" and "refused the token" in gap.message and "stale" in gap.message

    system.host.is_revoked = False
    assert await system.query("update owed_scans set due_at = now() returning 1")
    assert await system.whole() != before


async def test_postgresql_crashes_under_a_scan(system):
    with suppress(asyncpg.InterfaceError, asyncpg.PostgresError, OSError):
        async with system.resolvers_held():
            await system.deliver(system.edit())
            await eventually(lambda: system.blocked("resolver"))
            system.host.gate.clear()
            await system.deliver(system.edit("app1"))
            system.postgres.stop()
    system.host.gate.set()
    assert [await replica.is_ready() for replica in system.cluster.replicas] == [False] * 4
    refused = system.host.send(system.hook, delivery := system.edit("app2"))
    await eventually(lambda: "waiting out an outage" in system.cluster.logs())
    system.postgres.start()

    assert refused.status_code == 503
    await system.deliver(delivery)
    await system.whole()
    assert await system.query("select cause from dead_letters") == []


async def test_the_broker_restarts_with_work_at_every_stage(system, kafka):
    async with system.resolvers_held():
        await system.deliver(system.edit())
        await eventually(lambda: system.blocked("resolver"))
        system.host.gate.clear()
        await system.deliver(system.edit("app1"))
        kafka.stop(signal.SIGTERM)
    system.host.gate.set()
    sending = asyncio.create_task(system.deliver(system.edit("app2")))
    await asyncio.to_thread(kafka.start)

    assert (await sending)["outcome"] == "accepted"
    await system.whole()
    assert await system.query("select cause from dead_letters") == []


async def test_a_scanner_that_is_told_to_stop_finishes_its_scan(system):
    (scanner,), host = system.cluster.of("scanner"), system.host
    host.gate.clear()
    calls = len(host.calls)
    await system.deliver(system.edit())
    await eventually(lambda: len(host.calls) > calls)
    scanner.process.terminate()
    await asyncio.sleep(1)
    host.gate.set()

    assert await asyncio.to_thread(scanner.process.wait) == 0
    await system.whole()
    scanner.start()


async def test_one_id_runs_from_trigger_to_edge_and_no_secret_shows(system, redis):
    correlation_id = (await system.deliver(system.edit()))["correlationId"]
    await system.whole()

    cluster = system.cluster
    # Python's own tracker of semaphores writes a plain warning after a `kill -9`.
    own = [line for line in cluster.logs().splitlines() if "resource_tracker" not in line]
    lines = [json.loads(line) for line in own]
    steps = {x.get("topic", x["event"]) for x in lines if x.get("correlation_id") == correlation_id}
    assert steps >= {"webhook", "scan.requested", "scan.completed", "edge.changed"}
    topics = ("scan.requested", "scan.failed", "scan.completed", "dependency.detected")
    seen = [cluster.logs(), *[str(await cluster.messages(topic)) for topic in topics]]
    for replica in cluster.replicas:
        process = psutil.Process(replica.process.pid)
        seen += [" ".join(each.cmdline()) for each in (process, *process.children(recursive=True))]
    for secret in (system.host.token, system.host.secret, redis.password, system.postgres.password):
        assert secret not in "".join(seen)
