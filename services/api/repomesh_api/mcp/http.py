"""Streamable HTTP. It keeps no session, so each request is authenticated and any replica serves."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from fastapi import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from repomesh_api.requests import caller_of, runtime_of
from repomesh_operations.core.operation import Caller, Operation, Reply, Runtime
from repomesh_operations.core.operation import Request as Asked
from repomesh_operations.questions.check.diffs import MAX_BODY

if TYPE_CHECKING:
    from mcp.server import Server

_ASKER = "repomesh.asker"


@dataclass(frozen=True)
class _AsCaller:
    caller: Caller
    runtime: Runtime

    async def ask(self, operation: Operation[Asked, Reply], request: Asked) -> Reply:
        return await operation(self.caller, request, self.runtime)


@cache
def _server() -> "Server[Any]":
    from repomesh_api.mcp.server import create_server
    from repomesh_api.mcp.tools import TOOLS

    return create_server(TOOLS, lambda context: (context.request or {})[_ASKER])


class _Endpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        scope[_ASKER] = _AsCaller(await caller_of(request), runtime_of(request))
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        manager = StreamableHTTPSessionManager(
            _server(), json_response=True, stateless=True, max_request_body_size=MAX_BODY
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


ROUTE = Route("/mcp", _Endpoint(), methods=["POST"], include_in_schema=False)
