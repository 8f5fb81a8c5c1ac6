"""Dependencies that no repository provides: what is worth onboarding next."""

import re
from collections.abc import Iterable

from pydantic import Field

from graphcore.identity.keys import Ecosystem, split_key
from graphcore.identity.urls import LOCAL
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in

_SQL = load_queries(__file__)
_PUBLIC_HOSTS = {"github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "dev.azure.com"}


class SuggestionsRequest(Model):
    # Also list what looks like a public package.
    all: bool = False
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=200, ge=1, le=5000)


class Suggestion(Model):
    ref: str
    # Whether it has the organisation's scope, group, prefix or git host.
    internal: bool
    # The repositories that depend on it.
    waiting: list[str]
    kinds: list[str]


class Suggestions(Model):
    data: list[Suggestion]
    next: int | None
    # How many were left out for looking public.
    hidden: int
    gaps: list[Gap]


@operation("GET", "/repositories/dependencies/unresolved")
async def suggestions(caller: Caller, request: SuggestionsRequest, runtime: Runtime) -> Suggestions:
    """Unresolved references: internal-looking ones first, then by how many are waiting."""
    async with snapshot(runtime.pool) as connection:
        rows = await connection.fetch(_SQL["grouped"], caller.org_id)
        marks = own_marks(row[0] for row in await connection.fetch(_SQL["own_keys"], caller.org_id))
        gaps = await gaps_in(connection, caller.org_id, about=[], vias=[])
    found = [Suggestion(**row, internal=not marks.isdisjoint(marks_of(row["ref"]))) for row in rows]
    shown = sorted((s for s in found if s.internal or request.all), key=lambda s: not s.internal)
    end = request.offset + request.limit
    return Suggestions(
        data=shown[request.offset : end],
        next=end if end < len(shown) else None,
        hidden=len(found) - len(shown),
        gaps=gaps,
    )


def own_marks(keys: Iterable[str]) -> set[str]:
    """What marks a name as the organisation's, from its repositories' and packages' keys."""
    marks = set()
    prefixes: dict[str, set[str]] = {}
    for key in keys:
        family, name = split_key(key)
        if name.startswith(LOCAL):
            continue
        for mark in marks_of(key):
            if mark.startswith("prefix:"):
                prefixes.setdefault(mark, set()).add(key)
            else:
                marks.add(mark)
        if family == "repo":
            marks.add(f"prefix:{name.split('/')[1]}")
    # One `flask-extras` does not make every `flask-*` the organisation's.
    return marks | {mark for mark, holders in prefixes.items() if len(holders) > 1}


def marks_of(key: str) -> set[str]:
    family, name = split_key(key)
    name = name.lower()
    first, _, rest = name.partition("/")
    if "." in first and rest:
        owner = rest.partition("/")[0]
        return {f"host:{first}/{owner}" if first in _PUBLIC_HOSTS else f"host:{first}"}
    if family == Ecosystem.MAVEN:
        parts = name.partition(":")[0].split(".")
        # Groups such as io.github.NAME belong to NAME.
        length = 3 if parts[1:2] in (["github"], ["gitlab"]) else 2
        return {f"group:{'.'.join(parts[:length])}", f"prefix:{parts[:length][-1]}"}
    if rest:
        return {f"scope:{first.lstrip('@')}", f"prefix:{first.lstrip('@')}"}
    words = re.split(r"[-_.]", name)
    return {f"prefix:{words[0]}"} if len(words) > 1 else set()
