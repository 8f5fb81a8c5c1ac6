"""Refuse foreign names on loopback, where another site could point its own name (DNS rebinding)."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from graphcore.environment import FromEnvironment
from repomesh_api.errors import response_of
from repomesh_operations.core.errors import RefusalError

_REFUSAL = "This server answers to localhost. Name a proxy's host in REPOMESH_ALLOWED_HOSTS."


class LoopbackSettings(FromEnvironment):
    # Separated by commas.
    allowed_hosts: str = ""


def guarded(app: ASGIApp, listener: socket.socket) -> ASGIApp:
    if not _is_loopback(listener.getsockname()[0]):
        return app
    allowed = {"localhost", *map(_name_in, LoopbackSettings().allowed_hosts.split(","))}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        # Every browser sends a Host, so a request with none is no page's.
        host = _name_in(Headers(raw=scope.get("headers", [])).get("host", "localhost"))
        if (host and host in allowed) or _is_loopback(host):
            return await app(scope, receive, send)
        refusal = RefusalError(421, "FOREIGN_HOST", _REFUSAL)
        return await response_of(refusal, {})(scope, receive, send)

    return guard


def _name_in(host: str) -> str:
    return re.sub(r":\d*$", "", host.strip()).strip("[]").lower()


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False
