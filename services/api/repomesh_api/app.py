"""The HTTP application."""

from importlib.metadata import version

from fastapi import FastAPI, Request

from graphcore.serving.health import health_routes
from repomesh_api import errors, events, openapi, webhooks
from repomesh_api.dashboard import site
from repomesh_api.mcp import http as mcp_http
from repomesh_api.rate import RateLimit, RateSettings
from repomesh_api.requests import caller_of
from repomesh_api.routes import KeepEscapedSlashes, routes_of
from repomesh_operations.core.catalog import operations
from repomesh_operations.core.errors import forbidden
from repomesh_operations.core.operation import Runtime


def create_app(runtime: Runtime) -> FastAPI:
    """A route for each operation. Other routes find the runtime in `app.state.runtime`."""
    # The interactive pages are off: they would run another site's scripts beside the tokens.
    app = FastAPI(
        title="repomesh",
        version=version("repomesh"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.runtime = runtime
    app.add_middleware(KeepEscapedSlashes)
    app.add_middleware(RateLimit, per_second=RateSettings().rate_limit)
    errors.install(app)
    catalog = operations()
    app.router.routes.extend(routes_of(catalog))
    openapi.install(app, catalog)
    app.include_router(events.router)
    app.include_router(webhooks.router)
    app.router.routes.append(mcp_http.ROUTE)
    app.router.routes.extend(health_routes(runtime.pool, {}, _admit_operator))
    site.install(app)
    return app


async def _admit_operator(request: Request) -> None:
    """This port is published, and the metrics count every organisation's work."""
    if not (await caller_of(request)).is_operator:
        raise forbidden("Only an operator of this installation may read its metrics.")
