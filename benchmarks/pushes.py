"""Onboard an organisation on Kafka, then time pushes from the webhook to a subscriber.

./run python -m benchmarks.pushes [REPOS [SCANNERS...]]
"""

import asyncio
import json
import os
import random
import statistics
import sys
import time
from collections import Counter

import psutil
from aiokafka import AIOKafkaConsumer

from benchmarks.installation import installation, push
from tests.support.cluster import is_current

PUSHES = 100


def processor_seconds(cluster):
    """By service. Unlike wall time, it says little of what else the machine is doing."""
    spent = Counter()
    for replica in cluster.replicas:
        process = psutil.Process(replica.process.pid)
        spent[replica.service] += sum(
            sum(p.cpu_times()[:2]) for p in (process, *process.children())
        )
    return spent


async def onboard(cluster, host):
    """Seconds from the start of the command until every repository is in the graph."""
    started = time.perf_counter()
    await asyncio.to_thread(cluster.command, "onboard", f"{host.url}/acme")
    async with cluster.mesh() as mesh:
        while not await is_current(mesh, host):
            await asyncio.sleep(0.5)
    return time.perf_counter() - started


async def latencies(cluster, host):
    chance, found = random.Random(1), []
    hook = f"{cluster.of('api')[0].url}/webhooks/main"
    address = cluster.kafka.url.removeprefix("kafka://")
    async with AIOKafkaConsumer(f"{cluster.prefix}edge.changed", bootstrap_servers=address) as feed:
        await feed.seek_to_end()
        for number in chance.sample(range(10, len(host.repos) - 1), PUSHES):
            delivery = push(host, number, [number + 1])
            started = time.perf_counter()
            receipt = (await asyncio.to_thread(host.send, hook, delivery)).json()
            async for message in feed:
                if json.loads(message.value)["correlationId"] == receipt["correlationId"]:
                    break
            found.append(time.perf_counter() - started)
            await asyncio.sleep(chance.uniform(0, 0.2))
    return found


async def main(repos=1000, *counts):
    for scanners in counts or (1, 2):
        defaults = {"REPOMESH_BUS_PARTITIONS": 12, "REPOMESH_BUS_SESSION_SECONDS": 30}
        with installation(repos, **defaults) as (cluster, host):
            await cluster.start("api", "resolver", *["scanner"] * scanners)
            before = processor_seconds(cluster)
            seconds = await onboard(cluster, host)
            spent = processor_seconds(cluster) - before
            load = f"at load {os.getloadavg()[0]:.1f}"
            print(
                f"{scanners} scanner(s): {repos / seconds:.1f} repos a second, {load}", flush=True
            )
            print("  CPU ms a repo:", {name: round(1000 * s / repos) for name, s in spent.items()})
            times = await latencies(cluster, host)
            p50, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            load = f"at load {os.getloadavg()[0]:.1f}"
            print(
                f"  push to edge.changed: median {p50:.3f} s, p95 {p95:.3f} s, {load}", flush=True
            )


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
