"""A typed client of a repomesh server."""

from typing import Self
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from graphcore.errors import RepomeshError
from graphcore.identity.urls import without_credentials
from repomesh_operations.core.errors import ErrorReply, RefusalError, invalid
from repomesh_operations.core.fields import refuse_unstorable_text
from repomesh_operations.core.operation import API_PREFIX, Operation, Reply, Request


class UnavailableError(RepomeshError):
    """No repomesh server answered."""


class Client:
    """Use it with `async with`. A refusal raises `RefusalError`, with its status and code."""

    def __init__(self, url: str, token: str, *, timeout: float = 5.0) -> None:
        self._shown_url = without_credentials(url)
        token = token.strip()
        # httpx would quote a bad header, token and all, in its error.
        if not (token and token.isascii() and token.isprintable()):
            raise RepomeshError("The token is empty, or holds characters that no token has.")
        try:
            self._http = httpx.AsyncClient(
                base_url=self._shown_url.rstrip("/").removesuffix(API_PREFIX) + API_PREFIX,
                headers={"Authorization": f"Bearer {token}"},
                timeout=timeout,
            )
        except httpx.InvalidURL as error:
            raise RepomeshError(f"{self._shown_url} is not a valid URL: {error}") from error

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def ask(self, operation: Operation[Request, Reply], request: Request) -> Reply:
        """Run any operation on the server."""
        try:
            response = await self._http.send(self._build(operation, request))
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise UnavailableError(f"Cannot reach {self._shown_url}: {cause}") from error
        try:
            if response.is_success:
                return operation.reply.model_validate_json(response.content or b"{}")
            refusal = ErrorReply.model_validate_json(response.content).error
        except ValidationError as error:
            raise UnavailableError(
                f"{self._shown_url} answered {response.status_code}, but not as this version of "
                "repomesh does."
            ) from error
        raise RefusalError(response.status_code, refusal.code, refusal.message)

    def _build(self, operation: Operation[Request, Reply], request: Request) -> httpx.Request:
        refuse_unstorable_text(request)
        fields = request.model_dump(mode="json", exclude_unset=True)
        segments = {name: str(fields.pop(name)) for name in operation.placeholders}
        for name, segment in segments.items():
            # These would lead to another route.
            if segment in ("", ".", ".."):
                raise invalid(f"{name}: {segment!r} names nothing")
        path = operation.path.format_map({n: quote(s, safe="") for n, s in segments.items()})
        if operation.has_body:
            return self._http.build_request(operation.method, path, json=fields)
        query = {name: value for name, value in fields.items() if value is not None}
        return self._http.build_request(operation.method, path, params=query)
