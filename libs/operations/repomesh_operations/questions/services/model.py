"""A place at one end of a service link, as answers show it."""

from typing import Any

from graphcore.identity.services import spoken
from graphcore.model import Model
from repomesh_operations.services.ends import End


class ShownEnd(Model):
    repo: str
    component: str
    path: str
    line: int
    symbol: str | None
    via: str
    key: str
    # The key as people write it, such as `POST /orders`.
    name: str


def fields_of(end: End, repo: str) -> dict[str, Any]:
    return {
        "repo": repo,
        "component": end.component,
        "path": end.place.path,
        "line": end.line,
        "symbol": end.place.name or None,
        "via": end.via,
        "key": end.key,
        "name": spoken(end.key),
    }
