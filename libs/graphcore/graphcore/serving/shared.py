"""State that replicas share and may lose. Losing it costs work, never correctness."""

import time
from typing import Protocol

from graphcore.errors import RepomeshError
from graphcore.logs import get_logger

MAX_BYTES_IN_MEMORY = 32 * 2**20
# After a failure Redis is left alone this long, so that no caller waits for it again and again.
REST_SECONDS = 5


class SharedState(Protocol):
    async def get(self, key: str) -> bytes | None: ...
    async def set(self, key: str, value: bytes, seconds: float) -> None: ...
    async def close(self) -> None: ...


class MemoryState:
    def __init__(self) -> None:
        from cachetools import TLRUCache

        self._values: TLRUCache[str, tuple[bytes, float]] = TLRUCache(
            MAX_BYTES_IN_MEMORY,
            ttu=lambda _, entry, now: now + entry[1],
            getsizeof=lambda entry: len(entry[0]) + 200,
        )

    async def get(self, key: str) -> bytes | None:
        return self._values.get(key, (None,))[0]

    async def set(self, key: str, value: bytes, seconds: float) -> None:
        self._values[key] = value, seconds

    async def close(self) -> None:
        self._values.clear()


class RedisState:
    """A Redis that is down reads as empty."""

    def __init__(self, url: str) -> None:
        from redis.asyncio import Redis
        from redis.asyncio.retry import Retry
        from redis.backoff import NoBackoff

        try:
            self._redis = Redis.from_url(
                url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 1)
            )
        except ValueError:
            raise RepomeshError("REPOMESH_REDIS_URL is not a valid redis:// URL.") from None
        self._rests_until = 0.0

    async def get(self, key: str) -> bytes | None:
        value = await self._command("GET", key)
        return value if isinstance(value, bytes) else None

    async def set(self, key: str, value: bytes, seconds: float) -> None:
        await self._command("SET", key, value, "PX", max(1, int(seconds * 1000)))

    async def close(self) -> None:
        await self._redis.aclose()

    async def _command(self, name: str, key: str, *arguments: object) -> object:
        from redis import RedisError

        if time.monotonic() < self._rests_until:
            return None
        try:
            return await self._redis.execute_command(name, f"repomesh:{key}", *arguments)  # type: ignore[no-untyped-call]
        except (RedisError, OSError) as error:
            self._rests_until = time.monotonic() + REST_SECONDS
            get_logger().warning("working without Redis", cause=repr(error))
            return None
