"""The components that a manifest's path or a package's name stands for."""

from typing import NamedTuple
from uuid import UUID

from graphcore.store import Pool
from graphcore.store.queries import load_queries
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.graph.names import lookup_path
from repomesh_operations.questions.order.operation import published_packages

_SQL = load_queries(__file__)


class Components(NamedTuple):
    label: str
    repo: UUID
    # None for the whole repository.
    folders: list[str] | None


async def lookup_folder(pool: Pool, org_id: UUID, target: str) -> Components | None:
    """The components in `REPO:FOLDER`, if it has any."""
    repo, path = await lookup_path(pool, org_id, target)
    if not repo or path == ".":
        return None
    rows = await pool.fetch(_SQL["components_in_folder"], repo.id, path.rstrip("/"))
    return Components(f"{repo.name}:{path}", repo.id, [row[0] for row in rows]) if rows else None


async def lookup_components(pool: Pool, org_id: UUID, target: str) -> Components | None:
    """What `REPO:MANIFEST` or `[ECOSYSTEM:]PACKAGE` means, if anything."""
    repo, path = await lookup_path(pool, org_id, target)
    if repo and path == ".":
        return Components(repo.name, repo.id, None)
    if repo and (rows := await pool.fetch(_SQL["components"], repo.id, path)):
        return Components(f"{repo.name}:{path}", repo.id, [row[0] for row in rows])
    name = target.partition(":")[2] if repo else target
    packages = [
        package
        for package in await published_packages(pool, org_id, name)
        if repo is None or package.repo_id == repo.id
    ]
    if len(publishers := sorted({package.repo for package in packages})) > 1:
        named = ", ".join(f"{publisher}:{name}" for publisher in publishers)
        message = f"{len(publishers)} repositories publish {name!r}. Name one of: {named}"
        raise RefusalError(409, "AMBIGUOUS_NAME", message)
    if not packages:
        return None
    return Components(target, packages[0].repo_id, sorted({p.component for p in packages}))
