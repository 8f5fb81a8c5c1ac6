"""The `owners` operation."""

from graphcore.model import Model
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.graph.owners import ownership


class OwnersRequest(Model):
    repo: str
    # A folder ends with `/`.
    path: str | None = None


class Owners(Model):
    repo: str
    path: str | None
    owners: list[str]
    gaps: list[Gap]


@operation("GET", "/owners")
async def owners(caller: Caller, request: OwnersRequest, runtime: Runtime) -> Owners:
    """Who owns a repository, or a path in it."""
    repo = await find_repo(runtime.pool, caller.org_id, request.repo)
    owned = (await ownership(runtime.pool, caller.org_id, [repo.name]))[repo.name]
    path = request.path and request.path.removeprefix("./").lstrip("/")
    gaps = [
        gap
        for gap in await gaps_in(runtime.pool, caller.org_id, about=[repo.id], vias=[])
        if gap.repo == repo.name
        and (gap.path is None or "CODEOWNERS" in gap.path or "catalog-info" in gap.path)
    ]
    return Owners(repo=repo.name, path=path, owners=owned.of(path), gaps=gaps)
