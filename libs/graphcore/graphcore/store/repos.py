"""Read the registry of organisations and repositories."""

from uuid import UUID

from graphcore.events import RepoChanged
from graphcore.model import Repo
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


async def get_repo(store: Pool | Connection, org_id: UUID, repo_id: UUID) -> Repo | None:
    row = await store.fetchrow(_SQL["repo"], org_id, repo_id)
    return Repo.model_validate(dict(row)) if row else None


async def repo_at_url(store: Pool | Connection, org_id: UUID, url: str) -> Repo | None:
    """In any state. Former URLs do not count."""
    row = await store.fetchrow(_SQL["repo_at_url"], org_id, url)
    return Repo.model_validate(dict(row)) if row else None


async def organisation_id(store: Pool | Connection, name: str) -> UUID | None:
    org_id: UUID | None = await store.fetchval(_SQL["organisation_id"], name)
    return org_id


async def organisation_generation(store: Pool | Connection, org_id: UUID) -> int:
    generation: int = await store.fetchval(_SQL["organisation_generation"], org_id)
    return generation


async def organisation_name(store: Pool | Connection, org_id: UUID) -> str:
    name: str = await store.fetchval(_SQL["organisation_name"], org_id)
    return name


async def unannounced_changes(pool: Pool) -> list[RepoChanged]:
    """Events for the edits that the resolver has not seen, as after a crash."""
    return [RepoChanged(**row) for row in await pool.fetch(_SQL["pending"])]
