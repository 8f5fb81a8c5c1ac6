"""Stop work that takes too much CPU time, whatever else the machine is doing."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class TooSlowError(BaseException):
    """Not an `Exception`, so that the code under test cannot swallow it."""


def _interrupt(*_: object) -> None:
    raise TooSlowError


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
