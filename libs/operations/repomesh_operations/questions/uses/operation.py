"""The `uses` operation."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from graphcore.identity.keys import Ecosystem, package_keys, split_key
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role, Scope, Via
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import pattern_means
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import unknown
from repomesh_operations.questions.uses.standing import Hold, Standing, Uptake

_SQL = load_queries(__file__)


class UsesRequest(Model):
    # A name, in any ecosystem, or `ecosystem:name`.
    package: Annotated[
        str,
        Field(min_length=1, max_length=600, pattern=r"^[^\x00]*$"),
        pattern_means("text with no NUL character"),
    ]
    # A version to be released: each consumer then says what it takes to get it.
    version: Annotated[
        str | None,
        Field(max_length=100, pattern=r"^v?[0-9][\w.+!-]*$"),
        pattern_means("one version, such as 2.1.0"),
    ] = None
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=5000, ge=1, le=5000)


class Publisher(Model):
    package: str
    ecosystem: Ecosystem
    repo: str
    component: str
    version: str | None


class PackageUse(Model):
    package: str
    ecosystem: Ecosystem
    repo: str
    component: str
    path: str
    line: int
    scope: Scope
    role: Role
    # As written, or the git ref.
    constraint: str | None
    locked: str | None
    # The locked version, or else the pinned one.
    version: str | None
    hold: Hold
    # The repository that it comes from, if that is scanned, and whether it trails that one.
    provider: str | None
    behind: bool | None
    # Both are for the version that was asked about.
    accepts: bool | None
    uptake: Uptake | None


class Uses(Model):
    providers: list[Publisher]
    consumers: list[PackageUse]
    next: int | None
    gaps: list[Gap]


@operation("GET", "/uses")
async def uses(caller: Caller, request: UsesRequest, runtime: Runtime) -> Uses:
    """Who requires a package, on which version, and who would take a new one."""
    async with snapshot(runtime.pool) as store:
        spellings = package_keys(request.package)
        go_module = next((key for key in spellings if split_key(key)[0] == Ecosystem.GO), None)
        go_module = go_module and re.sub(r"/v\d+$", "", go_module)
        named = [*spellings, go_module]
        keys = [row[0] for row in await store.fetch(_SQL["keys"], caller.org_id, named, go_module)]
        if not keys:
            known = (
                split_key(row[0])[1] for row in await store.fetch(_SQL["known"], caller.org_id)
            )
            raise RefusalError(404, "PACKAGE_NOT_FOUND", unknown("package", request.package, known))
        published = await store.fetch(_SQL["providers"], caller.org_id, keys)
        page = (request.offset, request.limit + 1)
        rows = await store.fetch(_SQL["consumers"], caller.org_id, keys, *page)
        gaps = await gaps_in(store, caller.org_id, vias=[Via.PACKAGE])
    newest = {(row["key"], row["repo"]): row["version"] for row in published}
    return Uses(
        providers=[Publisher(**_named(dict(row))) for row in published],
        consumers=[_consumer(dict(row), newest, request.version) for row in rows[: request.limit]],
        next=request.offset + request.limit if len(rows) > request.limit else None,
        gaps=[gap for gap in gaps if gap.key is None or gap.key in keys],
    )


def _named(row: dict[str, Any]) -> dict[str, Any]:
    ecosystem, name = split_key(row.pop("key"))
    return row | {"ecosystem": Ecosystem(ecosystem), "package": name}


def _consumer(
    row: dict[str, Any], versions: Mapping[tuple[str, str], str | None], asked: str | None
) -> PackageUse:
    key, url, local = row["key"], row.pop("url"), row.pop("local")
    row = _named(row)
    standing = Standing(row["ecosystem"], row["constraint"], row["locked"], bool(url), local)
    newest = versions.get((key, row["provider"]))
    return PackageUse(
        **row,
        version=standing.version,
        hold=standing.hold,
        behind=standing.is_behind(newest) if newest else None,
        accepts=standing.accepts(asked) if asked else None,
        uptake=standing.uptake(asked) if asked else None,
    )
