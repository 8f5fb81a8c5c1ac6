"""Read an HTTP request: who sent it, and what it asks."""

from typing import Any, get_args, get_origin
from urllib.parse import unquote

import pydantic_core
from fastapi import Request
from pydantic import ValidationError

from graphcore.model import Model
from repomesh_api.dashboard.cookies import session_secret
from repomesh_api.errors import refusal_of_fields
from repomesh_operations.access.callers import authenticate
from repomesh_operations.access.sessions import holder_of_session
from repomesh_operations.core.errors import RefusalError, invalid
from repomesh_operations.core.operation import Caller, Operation, Runtime

# Set in the scope when the path was routed with its escapes in place.
ESCAPED_PATH = "repomesh.escaped_path"


def runtime_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def caller_of(request: Request) -> Caller:
    """Raises 401 without a good token or session. It serves as a FastAPI dependency too."""
    pool, authorization = runtime_of(request).pool, request.headers.get("authorization")
    # A proxy in front may send Basic credentials of its own.
    has_token = (authorization or "").lstrip().lower().startswith("bearer")
    if not has_token and (secret := session_secret(request)):
        return await holder_of_session(pool, secret)
    return await authenticate(pool, authorization)


async def read_body(request: Request, limit: int) -> bytes:
    """Raises 413 as soon as the body is known to pass the limit."""
    too_large = RefusalError(413, "BODY_TOO_LARGE", f"The body may have {limit:,} bytes at most.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


class RequestReader:
    """Gathers an operation's request from the path, and from the query or the JSON body."""

    def __init__(self, operation: Operation[Any, Any]) -> None:
        self._operation = operation
        self._model: type[Model] = operation.request
        # Deferred models know their fields' aliases only once they are built.
        self._model.model_rebuild()
        fields = {field.alias or name: field for name, field in self._model.model_fields.items()}
        self._names = fields.keys() - set(operation.placeholders)
        self._lists = {name for name, field in fields.items() if _is_list(field.annotation)}

    async def read(self, request: Request) -> Model:
        fields = await self._body(request) if self._operation.has_body else self._query(request)
        is_escaped = ESCAPED_PATH in request.scope
        for name, value in request.path_params.items():
            fields[name] = unquote(value) if is_escaped else value
        try:
            # As JSON, so that a field which travels encoded, such as bytes, is decoded.
            return self._model.model_validate_json(pydantic_core.to_json(fields))
        except ValidationError as error:
            raise refusal_of_fields(error.errors()) from None

    def _query(self, request: Request) -> dict[str, Any]:
        query = request.query_params
        return {
            name: query.getlist(name) if name in self._lists else query[name]
            for name in self._names
            if name in query
        }

    async def _body(self, request: Request) -> dict[str, Any]:
        body = await read_body(request, self._operation.max_body)
        try:
            # PowerShell and Notepad put a byte order mark first.
            fields = pydantic_core.from_json(body.decode("utf-8-sig") or "{}", allow_inf_nan=False)
        except ValueError as error:
            raise invalid(f"The body is not JSON in UTF-8: {error}") from None
        if not isinstance(fields, dict):
            raise invalid("The body must be a JSON object.")
        # A misspelt field must not pass for a change that was made.
        if unknown := fields.keys() - self._names:
            known = ", ".join(sorted(self._names)) or "none"
            raise invalid(f"Unknown field {min(unknown)[:200]!r}. The fields are: {known}.")
        return fields


def _is_list(annotation: object) -> bool:
    return get_origin(annotation) in (list, tuple, set, frozenset) or any(
        map(_is_list, get_args(annotation))
    )
