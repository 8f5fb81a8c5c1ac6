"""Limit each token's requests. A refusal costs no query."""

import math

from pydantic import Field
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send
from throttled import MemoryStore, Throttled, per_sec

from graphcore.environment import FromEnvironment
from graphcore.identity.hashes import token_hash
from repomesh_api.errors import response_of
from repomesh_operations.core.errors import RefusalError

# How many seconds' worth of requests may come at once.
BURST_SECONDS = 5
# Past this, the counts of the longest idle are forgotten.
MAX_TOKENS = 10_000


class RateSettings(FromEnvironment):
    # Requests a second, for one token at one process.
    rate_limit: int = Field(default=1000, ge=1)


class RateLimit:
    def __init__(self, app: ASGIApp, per_second: int) -> None:
        self._app = app
        self._per_second = per_second
        self._throttle = Throttled(
            using="gcra",
            quota=per_sec(per_second, burst=per_second * BURST_SECONDS),
            store=MemoryStore(options={"MAX_SIZE": MAX_TOKENS}),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and (secret := _secret_of(Request(scope))):
            result = self._throttle.limit(token_hash(secret).hex())
            if result.limited:
                message = f"A token may send {self._per_second:,} requests a second at most."
                wait = {"Retry-After": str(math.ceil(result.state.retry_after) or 1)}
                app = response_of(RefusalError(429, "RATE_LIMITED", message), wait)
        await app(scope, receive, send)


def _secret_of(request: Request) -> str:
    """The bearer token, or else the cookies, which hold a browser's session."""
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else request.headers.get("cookie", "")
