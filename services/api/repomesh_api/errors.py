"""Every failure leaves as `{"error": {"code", "message"}}`."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from graphcore.errors import RepomeshError
from graphcore.store import is_outage
from repomesh_operations.core.errors import ErrorDetail, ErrorReply, RefusalError, invalid

MAX_FAULTS_SHOWN = 5


def install(app: FastAPI) -> None:
    # Starlette passes an unexpected exception on after the reply, and the server logs it.
    for kind in (RepomeshError, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _reply)


def refusal_of_fields(faults: Sequence[Mapping[str, Any]]) -> RefusalError:
    """Name the fields that pydantic refused, without their values."""
    shown = faults[:MAX_FAULTS_SHOWN]
    places = (".".join(map(str, fault["loc"]))[:200] or "request" for fault in shown)
    return invalid("; ".join(f"{at}: {f['msg']}" for at, f in zip(places, shown, strict=True)))


async def _reply(request: Request, error: Exception) -> Response:
    refusal = as_refusal(error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if refusal.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return response_of(refusal, headers)


def response_of(refusal: RefusalError, headers: Mapping[str, str]) -> Response:
    body = ErrorReply(error=ErrorDetail(code=refusal.code, message=str(refusal)))
    return Response(body.model_dump_json(), refusal.status, headers, "application/json")


def as_refusal(error: Exception) -> RefusalError:
    match error:
        case RefusalError():
            return error
        case RepomeshError():
            return invalid(str(error))
        case RequestValidationError():
            return refusal_of_fields(error.errors())
        case HTTPException():
            return RefusalError(error.status_code, HTTPStatus(error.status_code).name, error.detail)
        case ClientDisconnect():
            return invalid("The body was cut short.")
    if is_outage(error):
        return RefusalError(503, "UNAVAILABLE", "The database is unavailable. Try again shortly.")
    return RefusalError(500, "INTERNAL", "The server failed. Its log has the cause.")
