"""The dashboard's routes. Its pages hold no data: they ask the REST API for it."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.responses import FileResponse, JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from repomesh_api.dashboard.signing_in import sign_in, sign_out
from repomesh_api.requests import caller_of
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.pictures import files

STATIC = Path(__file__).with_name("static")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Checked at each load, so that an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def install(app: FastAPI) -> None:
    app.state.invitations = {}
    app.router.routes += [
        Route("/", _page),
        Route("/session", _is_signed_in),
        Route("/session", sign_in, methods=["POST"]),
        Route("/session", sign_out, methods=["DELETE"]),
        Mount("/static/shared", _Files(directory=files.STATIC)),
        Mount("/static", _Files(directory=STATIC)),
    ]


async def _page(request: Request) -> Response:
    return FileResponse(STATIC / "index.html", headers=_HEADERS)


async def _is_signed_in(request: Request) -> Response:
    """Being signed out is no error, and browsers would log a 401 as one."""
    try:
        await caller_of(request)
    except RefusalError:
        return JSONResponse(False, headers={"Cache-Control": "no-store"})
    return JSONResponse(True, headers={"Cache-Control": "no-store"})
