"""Run the real command on a store of its own."""

import tempfile
import time
from contextlib import contextmanager

from tests.support.command import Command


@contextmanager
def empty_store():
    with tempfile.TemporaryDirectory(prefix="repomesh-home-") as home:
        yield Command(REPOMESH_HOME=home)


def seconds(action, *arguments):
    """How long an action takes, by the wall clock."""
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started
