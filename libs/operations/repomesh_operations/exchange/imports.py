"""Take a checked bundle in. It then goes through the resolver as a scan does."""

from itertools import chain, count
from typing import Any
from uuid import uuid4

from graphcore.events import DependencyDetected, Event, RepoChanged, ScanCompleted
from graphcore.model import Repo, RepoState
from graphcore.store import Connection, file_values
from graphcore.store.queries import load_queries
from graphcore.store.repos import repo_at_url
from repomesh_operations.access.teams import DEFAULT_TEAM, ensure_team
from repomesh_operations.core.changes import changing
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime
from repomesh_operations.exchange.bundles import Bundle

_SQL = load_queries(__file__)


async def import_bundle(caller: Caller, bundle: Bundle, origin: str, runtime: Runtime) -> str:
    """Returns the repository's name here. `origin` names the server or the file."""
    async with changing(runtime, caller) as change:
        repo = await register_import(change.connection, caller, bundle.name, bundle.url, origin)
        if not repo.imported_from:
            message = f"{repo.name} is scanned here, and an import never replaces that."
            raise RefusalError(409, "SCANNED_HERE", message)
        hashes = list(map(bytes.fromhex, bundle.graphs))
        await file_values.save(change.connection, repo.id, hashes, [*bundle.graphs.values()])
        await change.record("repo.imported", repo.name, f"from {origin}", repos=[repo.id])
        change.events += _events(repo, bundle, change.correlation_id)
    return repo.name


async def register_import(
    connection: Connection, caller: Caller, name: str, url: str, origin: str
) -> Repo:
    """The repository at this URL, registered as an import unless it is here already."""
    known = await repo_at_url(connection, caller.org_id, url)
    if known and known.state is not RepoState.REMOVED:
        return known
    for free in chain([name], (f"{name}-{number}" for number in count(2))):
        if not await connection.fetchval(_SQL["is_taken"], caller.org_id, free):
            break
    team_id = await ensure_team(connection, caller.org_id, DEFAULT_TEAM)
    (row,) = await connection.fetch(_SQL["add"], caller.org_id, team_id, free, url, origin)
    return Repo.model_validate(dict(row))


def _events(repo: Repo, bundle: Bundle, correlation_id: str) -> list[Event]:
    about: dict[str, Any] = {
        "org_id": repo.org_id,
        "repo_id": repo.id,
        "correlation_id": correlation_id,
    }
    scan_id = uuid4()
    files = [
        DependencyDetected(
            **about,
            scan_id=scan_id,
            path=file.path,
            facts=file.facts,
            value_hash=file.graph,
            graph_hash=file.graph,
            problem=file.problem,
        )
        for file in bundle.files
    ]
    completed = ScanCompleted(
        **about,
        scan_id=scan_id,
        base_generation=repo.generation,
        file_count=len(files),
        removed_paths=[],
        is_whole=True,
        commit=bundle.commit,
        dirty=bundle.dirty,
    )
    return [RepoChanged(**about), *files, completed]
