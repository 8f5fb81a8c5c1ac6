"""Who must be told."""

from uuid import UUID

from graphcore.store import Pool
from repomesh_operations.graph.owners import ownership, to_notify
from repomesh_operations.questions.impact.model import Impact


async def with_owners(pool: Pool, org_id: UUID, impact: Impact) -> Impact:
    owned = await ownership(pool, org_id, {entry.repo for entry in impact.affected})
    owners = {(e.repo, e.path): list[str]() for e in impact.affected}
    for repo, path in owners:
        owners[repo, path] = owned[repo].of(path)
    affected = [e.model_copy(update={"owners": owners[e.repo, e.path]}) for e in impact.affected]
    notify = to_notify((repo, found) for (repo, _), found in owners.items())
    return impact.model_copy(update={"affected": affected, "notify": notify})
