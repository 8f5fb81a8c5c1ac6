"""Ask a model for the edges that no file states."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from graphcore.events import InferenceRequested
from graphcore.inference import LEASE_SECONDS, NOT_CONFIGURED, InferenceSettings
from graphcore.model import Model
from graphcore.store.queries import load_queries
from repomesh_operations.core.changes import changing
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Nothing, PageRequest
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.repos import require_active, require_lead
from repomesh_operations.registry.shown import RepoRequest

_SQL = load_queries(__file__)


class InferenceRun(Model):
    id: UUID
    status: Literal["running", "completed", "failed"]
    requested_by: str
    requested_at: datetime
    finished_at: datetime | None
    # Why it failed.
    cause: str | None
    # How many claims were kept, and why each other one was not.
    accepted: int
    dropped: list[str]


@operation("POST", "/repositories/{id}/dependencies/infer", Permission.DECIDE, status=202)
async def infer(caller: Caller, request: RepoRequest, runtime: Runtime) -> InferenceRun:
    """Send a repository's metadata and README excerpt to the model, as a LEAD of its team."""
    async with changing(runtime, caller) as change:
        repo = await find_repo(change.connection, caller.org_id, request.id)
        require_lead(caller, repo)
        require_active(repo)
        if not InferenceSettings().model:
            raise RefusalError(400, "INFERENCE_NOT_CONFIGURED", NOT_CONFIGURED)
        await change.connection.execute(_SQL["expire"], repo.id, LEASE_SECONDS)
        row = await change.connection.fetchrow(_SQL["start"], repo.id, caller.name)
        if row is None:
            message = f"An inference for {repo.name} is still running."
            raise RefusalError(409, "INFERENCE_IN_PROGRESS", message)
        await change.record("inference.requested", repo.name, repos=[repo.id])
        change.events.append(
            InferenceRequested(org_id=caller.org_id, repo_id=repo.id, run_id=row["id"])
        )
    return InferenceRun(**row)


class RunsRequest(RepoRequest, PageRequest):
    pass


class InferenceRuns(Model):
    data: list[InferenceRun]
    next: int | None


@operation("GET", "/repositories/{id}/inferences")
async def inferences(caller: Caller, request: RunsRequest, runtime: Runtime) -> InferenceRuns:
    """A repository's inference runs, newest first, with the cause of each failure."""
    repo = await find_repo(runtime.pool, caller.org_id, request.id)
    await runtime.pool.execute(_SQL["expire"], repo.id, LEASE_SECONDS)
    page, following = request.cut(await runtime.pool.fetch(_SQL["runs"], repo.id, *request.window))
    return InferenceRuns(data=[InferenceRun(**row) for row in page], next=following)


@operation("POST", "/repositories/{id}/inferences/cancel", Permission.DECIDE, status=204)
async def cancel_inference(caller: Caller, request: RepoRequest, runtime: Runtime) -> Nothing:
    """End a repository's running inference, if it has one. A late answer is then discarded."""
    async with changing(runtime, caller) as change:
        repo = await find_repo(change.connection, caller.org_id, request.id)
        require_lead(caller, repo)
        if await change.connection.fetchval(_SQL["cancel"], repo.id, caller.name):
            await change.record("inference.cancelled", repo.name, repos=[repo.id])
    return Nothing()
