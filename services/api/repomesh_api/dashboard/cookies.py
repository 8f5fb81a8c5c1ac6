"""The session's cookie, and the guard that keeps other sites from using it."""

from fastapi import Request, Response

from repomesh_operations.access.sessions import LIFETIME
from repomesh_operations.core.errors import RefusalError

# A page of another origin cannot send it without a preflight, which this server never allows.
CSRF_HEADER = "X-Repomesh-Dashboard"


def session_secret(request: Request) -> str | None:
    secret = request.cookies.get(_name(request))
    if secret:
        require_own_page(request)
    return secret


def require_own_page(request: Request) -> None:
    """SameSite is not enough: to a browser, every port of localhost is the same site."""
    is_foreign = request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if is_foreign or (request.method not in ("GET", "HEAD") and CSRF_HEADER not in request.headers):
        raise RefusalError(403, "CROSS_SITE", "Only the dashboard's own pages may send this.")


def set_cookie(request: Request, response: Response, secret: str | None) -> None:
    """None removes it."""
    response.set_cookie(
        _name(request),
        secret or "",
        max_age=int(LIFETIME.total_seconds()) if secret else 0,
        httponly=True,
        samesite="strict",
        # Behind a proxy, only the browser knows that it came by TLS.
        secure=request.headers.get("origin", "").startswith("https:"),
    )


def _name(request: Request) -> str:
    """Ports share their cookies, and two servers on one machine must not sign each other out."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"repomesh-{port}" if port.isascii() and port.isdigit() else "repomesh"
