"""The HTTP application."""

from importlib.metadata import version

from fastapi import FastAPI

from repomesh_api import errors, openapi
from repomesh_api.routes import KeepEscapedSlashes, routes_of
from repomesh_operations.core.catalog import operations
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
    errors.install(app)
    catalog = operations()
    app.router.routes.extend(routes_of(catalog))
    openapi.install(app, catalog)

    @app.get("/healthz", tags=["operations"])
    async def healthz() -> dict[str, str]:
        """Whether the process is alive. It needs no token."""
        return {"status": "ok"}

    return app
