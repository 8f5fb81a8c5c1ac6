"""The cached readings that a scan draws on, loaded only as far as it needs them."""

import asyncio
from collections.abc import Callable, Collection, Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")

# A blob id and the name of a reader.
CacheKey = tuple[str, str]
# Gives the stored readings of some blobs.
Load = Callable[[Collection[str]], Coroutine[Any, Any, dict[CacheKey, bytes]]]

# After this many, one request for all the rest is quicker.
_MAX_SINGLE_REQUESTS = 100


class Abandoned(BaseException):
    """Readings can no longer be had. No file is at fault, so no linker handles it."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class CachedReadings(dict[CacheKey, bytes]):
    """Several states of a repository may share one, so that a blob is loaded or read once."""

    def __init__(self, load: Load | None = None) -> None:
        self._load = load and (load, asyncio.get_running_loop())
        self._asked: set[str] = set()
        self._requests = 0

    def load(self, blobs: Iterable[str]) -> None:
        """It waits for the event loop, and so must run on another thread."""
        if self._load and (wanted := set(blobs) - self._asked):
            load, loop = self._load
            try:
                self.update(asyncio.run_coroutine_threadsafe(load(wanted), loop).result())
            except Exception as error:
                raise Abandoned(error) from error
            self._asked |= wanted
            self._requests += 1

    def load_one(self, blob: str, others: Iterable[str]) -> None:
        if blob not in self._asked:
            self.load([blob, *(others if self._requests >= _MAX_SINGLE_REQUESTS else ())])


def run(work: Callable[..., T], *arguments: object) -> T:
    """Run work that may wait for readings, and raise the error that it is abandoned for."""
    try:
        return work(*arguments)
    except Abandoned as failure:
        raise failure.error from None


async def in_thread(work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.to_thread(run, work, *arguments)
