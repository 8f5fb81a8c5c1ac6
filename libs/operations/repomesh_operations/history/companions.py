"""The `companions` operation, which `check` takes its notes from."""

from pydantic import Field

from graphcore.model import Model
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.graph.names import find_repo
from repomesh_operations.history.loading import current_timeline
from repomesh_operations.history.together import CoChange, inside, strongest

MAX_PATHS = 200
USUAL_COMMITS = 4
USUAL_SHARE = 0.75
# A check does not wait long for a note.
PATIENCE_SECONDS = 2.0


class CompanionsRequest(Model):
    repo: str
    paths: list[str] = Field(max_length=MAX_PATHS)


class Companions(Model):
    files: list[CoChange]
    gaps: list[Gap]


@operation("POST", "/companions")
async def companions(caller: Caller, request: CompanionsRequest, runtime: Runtime) -> Companions:
    """The other files of a repository that usually change when these do."""
    repo = await find_repo(runtime.pool, caller.org_id, request.repo)
    timeline, gaps = await current_timeline(runtime, repo, PATIENCE_SECONDS, retry=False)
    paths = set(request.paths)
    usual = (
        each
        for each in inside(repo.name, timeline, paths)
        if each.path not in paths and each.together >= USUAL_COMMITS and each.share >= USUAL_SHARE
    )
    return Companions(files=strongest(usual), gaps=gaps)
