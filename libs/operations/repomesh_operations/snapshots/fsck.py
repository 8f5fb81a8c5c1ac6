"""Check the store."""

from graphcore.events import FsckRequested
from graphcore.model import Model
from graphcore.snapshots.checks import Checked
from repomesh_operations.core.jobs import ask_service
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation

PATIENCE_SECONDS = 3500


class FsckRequest(Model):
    # Rebuild what is derived. No decision is touched.
    repair: bool = False


class Damage(Model):
    repo: str | None
    table: str
    message: str
    # Null once it is repaired.
    remedy: str | None


class Health(Model):
    repos: int
    files: int
    # References to what is outside a repository: phantom nodes, which are no damage.
    outside_references: int
    damage: list[Damage]


@operation("POST", "/fsck", Permission.ADMIN)
async def fsck(caller: Caller, request: FsckRequest, runtime: Runtime) -> Health:
    """Compute hashes, roots, links and edges again, and report where the store differs."""
    job = FsckRequested(org_id=caller.org_id, repo_id=caller.org_id)
    checked = await ask_service(runtime, job, request.repair, Checked, PATIENCE_SECONDS)
    return Health.model_validate(checked, from_attributes=True, by_name=True)
