"""`/healthz`, `/readyz` and `/metrics`, the same on every service."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

import prometheus_client
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from graphcore.serving import metrics
from graphcore.store import Pool
from graphcore.store.queries import load_queries

CHECK_SECONDS = 2

# It raises if the part cannot be used.
Check = Callable[[], Awaitable[object]]

_SQL = load_queries(__file__)


def health_routes(
    pool: Pool,
    other_checks: Mapping[str, Check],
    admit_scraper: Callable[[Request], Awaitable[None]] | None = None,
) -> list[Route]:
    """`admit_scraper` raises for a request that may not read the metrics."""
    checks: dict[str, Check] = {"database": lambda: pool.execute(_SQL["ping"]), **other_checks}

    async def healthz(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def readyz(_: Request) -> Response:
        found = dict(zip(checks, await asyncio.gather(*map(_passes, checks.values())), strict=True))
        return JSONResponse(found, 200 if all(found.values()) else 503)

    async def scrape(request: Request) -> Response:
        if admit_scraper:
            await admit_scraper(request)
        # The other metrics matter most while the database is away.
        with suppress(Exception):
            (row,) = await asyncio.wait_for(pool.fetch(_SQL["gauges"]), CHECK_SECONDS)
            for name, gauge in metrics.STORED.items():
                gauge.set(row[name])
        text = prometheus_client.generate_latest()
        return Response(text, media_type=prometheus_client.CONTENT_TYPE_LATEST)

    return [Route("/healthz", healthz), Route("/readyz", readyz), Route("/metrics", scrape)]


async def _passes(check: Check) -> bool:
    try:
        await asyncio.wait_for(check(), CHECK_SECONDS)
    except Exception:
        return False
    return True
