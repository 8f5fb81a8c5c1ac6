"""Routes for operations: authenticate, call, shape the reply."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pydantic_core
from fastapi import Request, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from repomesh_api.requests import ESCAPED_PATH, RequestReader, caller_of, runtime_of
from repomesh_operations.core.operation import API_PREFIX, Operation

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def routes_of(operations: Iterable[Operation[Any, Any]]) -> list[Route]:
    """A route for each path. Fixed segments are matched before placeholders."""
    by_path: dict[str, list[Operation[Any, Any]]] = {}
    for operation in operations:
        by_path.setdefault(operation.path, []).append(operation)
    paths = sorted(by_path, key=lambda path: [part.startswith("{") for part in path.split("/")])
    return [_route(path, by_path[path]) for path in paths]


def _route(path: str, operations: list[Operation[Any, Any]]) -> Route:
    by_method = {each.method: (each, RequestReader(each)) for each in operations}
    if len(by_method) < len(operations):
        raise TypeError(f"two operations share a method on {path}")

    async def endpoint(request: Request) -> Response:
        operation, reader = by_method["GET" if request.method == "HEAD" else request.method]
        caller = await caller_of(request)
        operation.authorise(caller)
        reply = await operation(caller, await reader.read(request), runtime_of(request))
        if operation.status == 204:
            return Response(status_code=204)
        return Response(
            pydantic_core.to_json(reply), operation.status, _HEADERS, "application/json"
        )

    return Route(API_PREFIX + path, endpoint, methods=list(by_method), include_in_schema=False)


@dataclass(frozen=True)
class KeepEscapedSlashes:
    """Servers unescape a path before it is routed, which would split the name `group%2Frepo`."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        raw = scope.get("raw_path") or b""
        if b"%2f" in raw.lower() and raw.startswith(API_PREFIX.encode()):
            scope.update({"path": raw.decode("latin-1"), ESCAPED_PATH: True})
        await self.app(scope, receive, send)
