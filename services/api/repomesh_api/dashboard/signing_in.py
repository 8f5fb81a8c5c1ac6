"""Trade a token, or the one-time link of `repomesh up`, for a session."""

import secrets
import time
from datetime import UTC, datetime
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from pydantic import ValidationError

from graphcore.identity.hashes import token_hash
from graphcore.model import Model
from repomesh_api.dashboard.cookies import require_own_page, session_secret, set_cookie
from repomesh_api.errors import refusal_of_fields
from repomesh_api.requests import read_body, runtime_of
from repomesh_operations.access.sessions import LIFETIME, close_session, open_session
from repomesh_operations.access.tokens import TokenRequest, create_token
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller

LINK_SECONDS = 3600
MAX_BODY = 4096


class Invitation(NamedTuple):
    inviter: Caller
    expires: float


class Credentials(Model):
    token: str = ""
    # From a sign-in link.
    code: str | None = None


def sign_in_link(app: FastAPI, url: str, inviter: Caller) -> str:
    """A link that signs one browser in as an ADMIN of the inviter's organisation."""
    code = secrets.token_urlsafe(24)
    app.state.invitations[token_hash(code)] = Invitation(inviter, time.time() + LINK_SECONDS)
    # In the fragment, it reaches no log, and a link preview does not use it up.
    return f"{url}/#/sign-in?code={code}"


async def sign_in(request: Request) -> Response:
    require_own_page(request)
    try:
        given = Credentials.model_validate_json(await read_body(request, MAX_BODY))
    except ValidationError as error:
        raise refusal_of_fields(error.errors()) from None
    token = await _redeem(request, given.code) if given.code else given.token
    response = Response(status_code=204)
    set_cookie(request, response, await open_session(runtime_of(request).pool, token))
    return response


async def _redeem(request: Request, code: str) -> str:
    """The link becomes a token, so that it is on the record and can be revoked."""
    invitation = request.app.state.invitations.pop(token_hash(code), None)
    if invitation is None or invitation.expires < time.time():
        raise RefusalError(401, "UNAUTHORIZED", "This link has expired, or was used already.")
    name = f"dashboard-{secrets.token_hex(3)}"
    wanted = TokenRequest(name=name, admin=True, expires_at=datetime.now(UTC) + LIFETIME)
    return (await create_token(invitation.inviter, wanted, runtime_of(request))).token


async def sign_out(request: Request) -> Response:
    require_own_page(request)
    await close_session(runtime_of(request).pool, session_secret(request) or "")
    response = Response(status_code=204)
    set_cookie(request, response, None)
    return response
