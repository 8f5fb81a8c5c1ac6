"""Who must be told."""

from uuid import UUID

from graphcore.store import Pool
from repomesh_operations.graph.owners import ownership, to_notify
from repomesh_operations.questions.impact.model import Impact


async def with_owners(pool: Pool, org_id: UUID, impact: Impact) -> Impact:
    """Fills in the entries' own lists, since copying thousands of entries is slow."""
    owned = await ownership(pool, org_id, {entry.repo for entry in impact.affected})
    owners = {(e.repo, e.path): list[str]() for e in impact.affected}
    for repo, path in owners:
        owners[repo, path] = owned[repo].of(path)
    for entry in impact.affected:
        entry.owners[:] = owners[entry.repo, entry.path]
    notify = to_notify((repo, found) for (repo, _), found in owners.items())
    return impact.model_copy(update={"notify": notify})
