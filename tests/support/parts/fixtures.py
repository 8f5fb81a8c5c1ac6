"""One of each real server for the whole run, started when a test first asks for it."""

import pytest


def _shared(kind):
    from tests.support.parts import servers

    with getattr(servers, kind)() as server:
        yield server


@pytest.fixture(scope="session")
def kafka():
    yield from _shared("Kafka")


@pytest.fixture(scope="session")
def redis():
    yield from _shared("Redis")


@pytest.fixture(scope="session")
def gitea():
    yield from _shared("Gitea")
