"""Which repository a checkout is. Its facts are made with the URL that the graph has for it."""

from uuid import UUID

from pydantic import Field

from graphcore.model import Model, RepoState
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.names import lookup_repo


class TargetRequest(Model):
    # A name, an id or a URL.
    repo: str = Field(min_length=1, max_length=2000)


class Target(Model):
    id: UUID
    name: str
    url: str


@operation("GET", "/check/target")
async def check_target(caller: Caller, request: TargetRequest, runtime: Runtime) -> Target:
    """The repository that a trial scan is to be made for."""
    repo = await lookup_repo(runtime.pool, caller.org_id, request.repo)
    if repo is None:
        raise RefusalError(
            404,
            "REPO_NOT_FOUND",
            f"The graph does not know {request.repo}. Add it with `repomesh scan PATH` or "
            "`repomesh onboard URL`. For a fork, name the original with --repo.",
        )
    if repo.state is not RepoState.ACTIVE:
        message = f"{repo.name} is deactivated, so nothing links to it. Reactivate it first."
        raise RefusalError(409, "REPO_INACTIVE", message)
    return Target(id=repo.id, name=repo.name, url=repo.url)
