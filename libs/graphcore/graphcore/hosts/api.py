"""Requests to one host's API: retries, rate limits, redirects, ETags and paging."""

import asyncio
import io
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing
from typing import IO, TypeVar

import httpx
import msgspec
import tenacity

from graphcore.hosts.model import HostError, TooLargeError
from graphcore.serving.shared import SharedState

MAX_BODY_BYTES = 64 * 2**20
MAX_REDIRECTS = 5
# A rate limit that lifts sooner is waited for. Otherwise the work fails, and is tried again then.
MAX_WAIT_SECONDS = 10
# GitHub counts many requests at once as abuse.
MAX_AT_ONCE = 8
MAX_CACHED_BYTES = 2**20
CACHE_SECONDS = 14 * 86400

T = TypeVar("T")
Params = Mapping[str, str | int]

_LIMIT_PREFIXES = ("x-ratelimit-", "ratelimit-")
_CAUSES = {
    401: "refused the token; it may have expired or been revoked",
    403: "denied access; the token may lack a permission",
    404: "has no such repository or owner, or the token may not see it",
}


class Reply(msgspec.Struct):
    body: bytes
    next_page: str | None = None
    etag: str | None = None


class Api:
    def __init__(
        self,
        name: str,
        base: str,
        shared: SharedState,
        credentials: Callable[[], Awaitable[dict[str, str]]],
        download_host: str | None = None,
    ) -> None:
        """Credentials go to `base` alone. A redirect may also lead to `download_host`, without."""
        self._name = name
        self._base = httpx.URL(base.rstrip("/") + "/")
        self._shared = shared
        self._credentials = credentials
        self._download_host = download_host
        # The part of the rate limit that was left at the last reply, if the host tells.
        self.share_left = 1.0
        self._turns = asyncio.Semaphore(MAX_AT_ONCE)
        self._http = httpx.AsyncClient(
            timeout=httpx.Timeout(60, connect=10), headers={"User-Agent": "repomesh"}
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def get(
        self, path: str, shape: type[T], params: Params | None = None, *, cached: bool = False
    ) -> T:
        return self.decode((await self.fetch(path, params, cached=cached)).body, shape)

    async def pages(self, path: str, shape: type[T], params: Params) -> AsyncIterator[T]:
        """The items of a list, following `Link` headers.

        Never conditional: a full last page keeps its ETag when another is added behind it.
        """
        while True:
            reply = await self.fetch(path, params)
            items: list[T] = self.decode(reply.body, list[shape])  # type: ignore[valid-type]
            for item in items:
                yield item
            if not reply.next_page or not items:
                return
            # Only its query: behind a proxy, a host links to a name that is not the configured one.
            params = {**params, **httpx.URL(reply.next_page).params}

    async def fetch(
        self,
        path: str,
        params: Params | None = None,
        *,
        accept: str = "application/json",
        cached: bool = False,
    ) -> Reply:
        """With `cached`, the request is conditional, and an unchanged reply is not sent again."""
        url = self._url(path, params)
        key = f"etag:{self._name}:{accept}:{url}"
        stored = await self._shared.get(key) if cached else None
        known = msgspec.msgpack.decode(stored, type=Reply) if stored else None
        headers = {"Accept": accept, **({"If-None-Match": known.etag or ""} if known else {})}
        body = io.BytesIO()
        response = await self._send("GET", url, headers, body, MAX_BODY_BYTES)
        if known and response.status_code == 304:
            return known
        next_page = response.links.get("next", {}).get("url")
        reply = Reply(body.getvalue(), next_page, response.headers.get("etag"))
        if cached and reply.etag and len(reply.body) <= MAX_CACHED_BYTES:
            await self._shared.set(key, msgspec.msgpack.encode(reply), CACHE_SECONDS)
        return reply

    async def download(self, path: str, params: Params | None, into: IO[bytes], limit: int) -> None:
        await self._send("GET", self._url(path, params), {}, into, limit)

    async def post(self, path: str, shape: type[T], headers: Mapping[str, str]) -> T:
        body = io.BytesIO()
        await self._send("POST", self._url(path, None), headers, body, MAX_BODY_BYTES)
        return self.decode(body.getvalue(), shape)

    def decode(self, body: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(body.decode(errors="replace"), type=shape)
        except msgspec.DecodeError as error:
            raise self._error(f"sent a reply that its API does not describe: {error}") from None

    def _url(self, path: str, params: Params | None) -> httpx.URL:
        return httpx.URL(f"{self._base}{path}", params=params)

    @tenacity.retry(
        retry=tenacity.retry_if_exception(lambda error: _may_pass(error)),
        wait=tenacity.wait_exponential(0.2) + tenacity.wait_random(0, 0.2),
        stop=tenacity.stop_after_attempt(3),
        reraise=True,
    )
    async def _send(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], into: IO[bytes], limit: int
    ) -> httpx.Response:
        await self._respect_rate_limit()
        credentials = {} if "Authorization" in headers else await self._credentials()
        try:
            async with self._turns:
                response = await self._follow(method, url, {**credentials, **headers})
                async with aclosing(response):
                    await self._check(response)
                    into.seek(0)
                    into.truncate()
                    async for chunk in response.aiter_bytes():
                        into.write(chunk)
                        if into.tell() > limit:
                            raise TooLargeError(f"it is over {limit / 2**20:g} MiB")
                    return response
        except httpx.HTTPError as error:
            # A protocol error's text may quote a header.
            detail = f": {error}" if isinstance(error, httpx.ConnectError) else ""
            raise self._error(f"cannot be reached ({type(error).__name__}{detail})", 599) from None

    async def _follow(self, method: str, url: httpx.URL, headers: dict[str, str]) -> httpx.Response:
        for _ in range(MAX_REDIRECTS):
            is_own = (url.scheme, url.netloc) == (self._base.scheme, self._base.netloc)
            if not is_own and (url.scheme, url.host) != (self._base.scheme, self._download_host):
                raise self._error(
                    f"redirected to {url.scheme}://{url.host}, which is not configured"
                )
            request = self._http.build_request(method, url, headers=headers if is_own else {})
            response = await self._http.send(request, stream=True)
            if response.next_request is None:
                return response
            await response.aclose()
            url = response.next_request.url
        raise self._error("redirects in a circle")

    async def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        self.share_left = _share_left(response.headers)
        refusal = await response.aread() if status >= 400 else b""
        if (wait := _seconds_to_wait(response, refusal)) is not None:
            until = str(time.time() + wait).encode()
            await self._shared.set(f"limited:{self._name}", until, wait)
            if status >= 400:
                raise self._limited(wait)
        if status >= 300 and status != 304:
            raise self._error(f"{_CAUSES.get(status, 'failed')} (HTTP {status})", status)

    async def _respect_rate_limit(self) -> None:
        """All replicas spend one budget, so all hold back once one finds it used up."""
        if until := await self._shared.get(f"limited:{self._name}"):
            if (wait := float(until) - time.time()) > MAX_WAIT_SECONDS:
                raise self._limited(wait)
            await asyncio.sleep(wait)

    def _limited(self, wait: float) -> HostError:
        return HostError(f"the rate limit of {self._base.host} is used up", 429, wait)

    def _error(self, what: str, status: int | None = None) -> HostError:
        return HostError(f"{self._base.host} {what}", status)


def _may_pass(error: BaseException) -> bool:
    if not isinstance(error, HostError):
        return False
    return (error.status or 0) >= 500 if error.wait is None else error.wait <= MAX_WAIT_SECONDS


def _share_left(headers: httpx.Headers) -> float:
    for prefix in _LIMIT_PREFIXES:
        left, limit = (headers.get(prefix + name, "") for name in ("remaining", "limit"))
        if left.isdecimal() and limit.isdecimal():
            return int(left) / max(int(limit), 1)
    return 1.0


def _seconds_to_wait(response: httpx.Response, refusal: bytes) -> float | None:
    """GitHub's headers begin with `x-` and GitLab's do not. Both count a reset from the epoch."""
    headers, status = response.headers, response.status_code
    if status in (403, 429) and headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    for prefix in _LIMIT_PREFIXES:
        reset = headers.get(f"{prefix}reset", "")
        if headers.get(f"{prefix}remaining") == "0" and reset.isdigit():
            return min(3600.0, max(1.0, int(reset) - time.time()))
    return 60.0 if status == 429 or (status == 403 and b"rate limit" in refusal.lower()) else None
