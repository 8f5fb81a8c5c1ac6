"""The services as separate processes on Kafka, with a git host to feed them."""

import asyncio
import json
import subprocess
import time
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx
from aiokafka import AIOKafkaConsumer, TopicPartition

from graphcore.store import open_store, outbox
from repomesh_operations.questions.edges import edges
from tests.support.command import Command
from tests.support.mesh import open_mesh
from tests.support.parts.programs import free_port

PARTITIONS = 4


async def eventually(check, seconds=120):
    """Wait until a check, which may be async, returns something true."""
    deadline = time.monotonic() + seconds
    while not (found := await result if asyncio.iscoroutine(result := check()) else result):
        assert time.monotonic() < deadline, "it did not happen in time"
        await asyncio.sleep(0.1)
    return found


async def next_event(lines):
    """The name and data of the next server-sent event."""
    fields = {}
    async for line in lines:
        if not line and "data" in fields:
            return fields["event"], json.loads(fields["data"])
        fields.update([line.partition(": ")[::2]])
    raise AssertionError("the stream ended")


class Replica:
    def __init__(self, cluster, service):
        self.service = service
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = cluster.folder / f"{service}-{self.port}.log"
        self._command = cluster.command
        self.start()

    def start(self):
        with self.log.open("a") as log:
            arguments = "run", self.service, "--port", self.port
            self.process = self._command.start(*arguments, stdout=log, stderr=subprocess.STDOUT)

    def kill(self):
        self.process.kill()
        self.process.wait()

    async def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        async with httpx.AsyncClient(verify=False) as client:
            try:
                return (await client.get(f"{self.url}/readyz", timeout=1)).is_success
            except httpx.TransportError:
                return False


class Cluster:
    def __init__(self, folder, kafka, database_url, **settings):
        self.folder = folder
        self.kafka = kafka
        self.database_url = database_url
        self.prefix = f"{uuid4().hex[:8]}."
        self.replicas = []
        defaults = {
            "REPOMESH_HOME": folder / "home",
            "REPOMESH_DATABASE_URL": database_url,
            "REPOMESH_BUS_URL": kafka.url,
            "REPOMESH_BUS_PREFIX": self.prefix,
            "REPOMESH_BUS_PARTITIONS": PARTITIONS,
            "REPOMESH_BUS_SESSION_SECONDS": 3,
            "REPOMESH_WORKERS": 1,
        }
        self.command = Command(**defaults | settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for replica in self.replicas:
            replica.kill()

    async def start(self, *services):
        self.replicas += [Replica(self, service) for service in services]
        await self.ready()

    async def ready(self):
        for replica in self.replicas:
            await eventually(replica.is_ready)

    def of(self, service):
        return [replica for replica in self.replicas if replica.service == service]

    def logs(self):
        return "".join(replica.log.read_text() for replica in self.replicas)

    @asynccontextmanager
    async def mesh(self, organisation="default"):
        async with open_store(self.database_url) as pool:
            yield await open_mesh(pool, self.folder / organisation, organisation)

    async def messages(self, topic):
        """All that a topic holds, as a subscriber that starts from the beginning gets it."""
        address = self.kafka.url.removeprefix("kafka://")
        count = int(self.command.env["REPOMESH_BUS_PARTITIONS"])
        partitions = [TopicPartition(self.prefix + topic, number) for number in range(count)]
        found = []
        options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 50}
        async with AIOKafkaConsumer(bootstrap_servers=address, **options) as consumer:
            consumer.assign(partitions)
            for partition, end in (await consumer.end_offsets(partitions)).items():
                while await consumer.position(partition) < end:
                    batches = await consumer.getmany(partition, timeout_ms=1000)
                    found += [record.value for record in batches.get(partition, ())]
        return found


async def is_current(mesh, host):
    """Whether the graph is of each repository's newest commit, and Kafka has all its changes."""
    rows = await mesh.pool.fetch(
        "select url, commit from repos where org_id = $1 and state = 'active'"
        " and failure is null and scanned_at is not null and not registry_pending",
        mesh.org_id,
    )
    is_relayed = await mesh.pool.fetchval(
        "select outbox_number = coalesce(number, 0)"
        " from organisations left join relay_cursors on org_id = id where id = $1",
        mesh.org_id,
    )
    heads = {path: repo.head for path, repo in host.repos.items()}
    return is_relayed and {url.partition("/")[2]: commit for url, commit in rows} == heads


async def graph_of(mesh):
    """Every edge with its evidence, without the ids that differ between organisations."""
    return {
        (e.from_, e.to, e.kind, e.source, e.status): sorted(
            (place.via, place.key, place.path, place.line, place.version) for place in e.evidence
        )
        for e in (await mesh.ask(edges)).data
    }


async def cold_graph(pool, host, folder):
    """The graph of a new organisation that scans the host's files from disk."""
    cold = await open_mesh(pool, folder / uuid4().hex, uuid4().hex)
    for repo in host.repos.values():
        cold.write(repo.path.rpartition("/")[2], repo.files)
    await cold.scan()
    return await graph_of(cold)


async def assert_nothing_lost(cluster, host, seconds=120):
    """The graph is that of a cold scan, and the feed on Kafka rebuilds it."""
    async with cluster.mesh() as mesh:
        await eventually(lambda: is_current(mesh, host), seconds)
        graph = await graph_of(mesh)
        assert graph == await cold_graph(mesh.pool, host, cluster.folder)
        current = (await outbox.read(mesh.pool, mesh.org_id, None)).edges
    feed = [json.loads(message) for message in await cluster.messages("edge.changed")]
    feed = [event for event in feed if event["orgId"] == str(mesh.org_id)]
    replayed = {(event["after"] or event["before"])["id"]: event["after"] for event in feed}
    assert {key: edge for key, edge in replayed.items() if edge} == {
        str(edge.id): edge.model_dump(mode="json") for edge in current
    }
    numbers = {event["number"] for event in feed}
    assert numbers == set(range(1, len(numbers) + 1))
    return graph
