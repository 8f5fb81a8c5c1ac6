"""A repository's registration, as the resolver takes it in."""

from graphcore.facts import FileChange, FileFacts
from graphcore.model import Repo
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from repomesh_resolver.core.model import RepoRef
from repomesh_resolver.core.registry import REGISTRY_PATH, registry_facts

_SQL = load_queries(__file__)


async def registry_change(connection: Connection, repo: Repo, *, scanned: bool) -> FileChange:
    handle = await connection.fetchval(_SQL["team_handle"], repo.team_id)
    provides = registry_facts(repo.name, repo, handle, scanned=scanned)
    return FileChange(REGISTRY_PATH, FileFacts(provides))


def ref_of(repo: Repo) -> RepoRef:
    return RepoRef(repo.id, repo.url, repo.name)
