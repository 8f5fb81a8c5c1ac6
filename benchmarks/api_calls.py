"""Count the requests that a rescan makes of each kind of host.

./run python -m benchmarks.api_calls
"""

import asyncio
import tempfile
from functools import partial
from pathlib import Path

from graphcore.store import open_store
from tests.support.hosts.gitea import Owner
from tests.support.hosts.github import FakeGitHub
from tests.support.hosts.gitlab import FakeGitLab
from tests.support.hosts.hosted import config_of, hosted
from tests.support.mesh import open_mesh
from tests.support.parts.servers import Gitea, Postgres
from tests.support.repos import npm

SIZES = (50, 3000)
CHANGES = (0, 1, 10)


def sources(count, version):
    """Every file imports the next, and a manifest and a tsconfig bear on how they link."""
    return {
        f"src/{n % 20}/f{n}.ts": f'import {{ f{n + 1} }} from "../{(n + 1) % 20}/f{n + 1}";\n'
        f"export function f{n}() {{ return f{n + 1}() + {version}; }}\n"
        for n in range(count)
    }


async def measure(mesh, config, url, push):
    async with hosted(mesh, main=config) as org:
        requests = []

        async def count(request):
            requests.append(request)

        org.runtime.hosts.client("main").api._http.event_hooks["request"].append(count)
        for size in SIZES:
            name = f"{config['kind']}{size}"
            push(name, npm(name) | {"tsconfig.json": "{}"} | sources(size, 0))
            await asyncio.sleep(3)  # Gitea takes a moment to see that it is not empty.
            await org.onboard(f"{url}/{name}")
            counts = []
            for changed in CHANGES:
                if changed:
                    push(name, sources(changed, changed))
                requests.clear()
                assert (await org.rescan(name)).failure is None
                counts.append(len(requests))
            print(f"| {config['kind']} | {size:,} | {' | '.join(map(str, counts))} |")


async def main():
    print(f"| Host | Files | {' | '.join(f'{n} changed' for n in CHANGES)} |")
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Gitea() as gitea:
        async with open_store(postgres.url) as pool:
            mesh = await open_mesh(pool, Path(folder) / "repos")
            for kind in (FakeGitHub, FakeGitLab):
                with kind() as host:
                    await measure(mesh, config_of(host), f"{host.url}/acme", partial(push_to, host))
            owner = Owner(gitea, Path(folder) / "clones")
            await measure(mesh, owner.config, owner.url, owner.push)


def push_to(host, name, files):
    host.push(f"acme/{name}", files)


if __name__ == "__main__":
    asyncio.run(main())
