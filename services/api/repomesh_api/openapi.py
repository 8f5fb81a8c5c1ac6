"""Describe the operations in the application's OpenAPI document."""

import inspect
from collections.abc import Sequence
from functools import cache
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from graphcore.model import Model
from repomesh_operations.core.errors import ErrorReply
from repomesh_operations.core.operation import API_PREFIX, Operation

Json = dict[str, Any]

_FAILURES = {
    "400": "The request is malformed, or asks for something that cannot be.",
    "401": "The token is missing, unknown, expired or revoked.",
    "403": "The caller's role does not allow it.",
    "404": "The caller's organisation has no such thing.",
    "409": "It conflicts with the present state.",
    "413": "The body is too large.",
    "4XX": "Another refusal, named by its code.",
    "503": "The database or the bus is unavailable.",
}
_REFUSALS = {code: {"$ref": f"#/components/responses/{code}"} for code in _FAILURES}
# Every service has these, so they are no routes of FastAPI's.
_PROBES = {
    "/healthz": "Whether the process is alive.",
    "/readyz": "Whether it can reach what it needs.",
    "/metrics": "Prometheus metrics, for an operator.",
}


def install(app: FastAPI, operations: Sequence[Operation[Any, Any]]) -> None:
    # FastAPI describes the routes that were added to it directly.
    own_document = app.openapi
    app.openapi = cache(lambda: _with_operations(own_document(), operations))  # type: ignore[method-assign]


def _with_operations(document: Json, operations: Sequence[Operation[Any, Any]]) -> Json:
    models: list[tuple[type[Model], JsonSchemaMode]] = [(ErrorReply, "serialization")]
    for each in operations:
        models += [(each.request, "validation"), (each.reply, "serialization")]
    references, found = models_json_schema(models, ref_template="#/components/schemas/{model}")
    failure = _content(references[ErrorReply, "serialization"])
    document.setdefault("components", {}).setdefault("schemas", {}).update(found["$defs"])
    document["components"] |= {
        "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        "responses": {code: {"description": text, **failure} for code, text in _FAILURES.items()},
    }
    for methods in document["paths"].values():
        for described in methods.values():
            # FastAPI promises its own 422, which errors.py turns into a 400.
            described["responses"].pop("422", None)
            described["responses"] |= _REFUSALS
    for path, summary in _PROBES.items():
        responses = {"200": {"description": "OK"}, "503": {"description": "Not ready"}}
        document["paths"][path] = {"get": {"summary": summary, "responses": responses}}
    scrape = document["paths"]["/metrics"]["get"]
    scrape |= {"security": [{"bearer": []}], "responses": scrape["responses"] | _REFUSALS}
    for each in operations:
        request = found["$defs"][references[each.request, "validation"]["$ref"].rpartition("/")[2]]
        described = _describe(each, references[each.reply, "serialization"]) | _inputs(
            each, request
        )
        document["paths"].setdefault(API_PREFIX + each.path, {})[each.method.lower()] = described
    return document


def _describe(operation: Operation[Any, Any], reply: Json) -> Json:
    description = inspect.getdoc(operation.function) or ""
    success = {"description": HTTPStatus(operation.status).phrase}
    return {
        "operationId": operation.name,
        "summary": description.partition("\n")[0],
        "description": description,
        "tags": [operation.function.__module__.split(".")[1]],
        "security": [{"bearer": []}],
        "x-permission": operation.permission.name,
        "responses": {
            str(operation.status): success | ({} if operation.status == 204 else _content(reply)),
            **_REFUSALS,
        },
    }


def _inputs(operation: Operation[Any, Any], request: Json) -> Json:
    fields = dict(request["properties"])
    required = [name for name in request.get("required", ()) if name not in operation.placeholders]
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": fields.pop(name)}
        for name in operation.placeholders
    ]
    if not operation.has_body:
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in fields.items()
        ]
    if not (operation.has_body and fields):
        return {"parameters": parameters}
    body = request | {"properties": fields, "required": required, "additionalProperties": False}
    return {"parameters": parameters, "requestBody": {"required": bool(required), **_content(body)}}


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
