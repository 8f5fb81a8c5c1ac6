"""Kill services at random while pushes keep coming, then compare with a cold scan.

./run python -m benchmarks.kills [KILLS]
"""

import asyncio
import os
import random
import sys
import time

import httpx

from benchmarks.installation import installation, push
from tests.support.cluster import assert_nothing_lost, eventually, is_current

REPOS = 40


async def keep_pushing(cluster, host, chance, stop):
    """A webhook that is not taken is sent again, as a host's redelivery would. No sweep runs."""
    pushes = 0
    while not stop.is_set():
        delivery = push(host, chance.randrange(REPOS), chance.sample(range(REPOS), 2))
        while not await is_taken(host, chance.choice(cluster.of("api")), delivery):
            await asyncio.sleep(0.1)
        pushes += 1
        await asyncio.sleep(0.2)
    return pushes


async def is_taken(host, api, delivery):
    try:
        return (await asyncio.to_thread(host.send, f"{api.url}/webhooks/main", delivery)).is_success
    except httpx.TransportError:
        return False


async def main(kills):
    chance, stop = random.Random(1), asyncio.Event()
    with installation(REPOS) as (cluster, host):
        await cluster.start(*["api", "scanner", "resolver"] * 2)
        cluster.command("onboard", f"{host.url}/acme")
        async with cluster.mesh() as mesh:
            await eventually(lambda: is_current(mesh, host))
            pushing = asyncio.create_task(keep_pushing(cluster, host, random.Random(2), stop))
            started = time.monotonic()
            for _ in range(kills):
                replica = chance.choice(cluster.replicas)
                await eventually(replica.is_ready)
                await asyncio.sleep(chance.uniform(0, 2))
                replica.kill()
                replica.start()
            stop.set()
            seconds = time.monotonic() - started
            scans = await mesh.pool.fetch("select status, count(*) from scans group by 1")
            pushes = await pushing
            graph = await assert_nothing_lost(cluster, host, 600)
            changes = await mesh.pool.fetchval(
                "select count(*) from outbox where org_id = $1", mesh.org_id
            )
            assert await mesh.pool.fetch("select cause from dead_letters") == []
    print(f"{kills} kills and {pushes} pushes in {seconds:.0f} s, at load {os.getloadavg()[1]:.1f}")
    print(f"Scans by the last kill: {dict(map(tuple, scans))}")
    print(f"All {len(graph)} edges match a cold scan, and {changes} changes on Kafka rebuild them")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 100))
