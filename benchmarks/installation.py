"""Real Kafka, Redis and PostgreSQL, and a stand-in for GitHub that holds invented repositories."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.cluster import Cluster
from tests.support.hosts.github import FakeGitHub
from tests.support.parts.servers import Kafka, Postgres, Redis
from tests.support.repos import npm


def push(host, number, uses):
    """Make one repository import from these others, and return the push's webhook."""
    libraries = [f"repo{other}" for other in uses if other != number]
    code = "".join(f'import {{ run as {name} }} from "{name}";\n{name}();\n' for name in libraries)
    files = npm(f"repo{number}", *libraries) | {"index.js": f"{code}export function run() {{}}\n"}
    return host.pushed(host.push(f"acme/repo{number}", files))


@contextmanager
def installation(repos, **settings):
    with (
        tempfile.TemporaryDirectory(prefix="repomesh-") as folder,
        Kafka() as kafka,
        Redis() as redis,
        Postgres() as postgres,
        FakeGitHub() as host,
    ):
        for number in range(repos):
            push(host, number, [number // 2, number // 10])
        settings |= host.settings() | {"REPOMESH_REDIS_URL": redis.url}
        with Cluster(Path(folder), kafka, postgres.url, **settings) as cluster:
            yield cluster, host
