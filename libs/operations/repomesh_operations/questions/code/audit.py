"""Hold what code imports from other repositories against what manifests declare."""

from graphcore.identity.keys import split_key
from graphcore.identity.symbols import split_symbol_key, symbol_key
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo

_SQL = load_queries(__file__)


class AuditRequest(Model):
    # All repositories if unset.
    repo: str | None = None


class Mismatch(Model):
    repo: str
    component: str
    # The repository that is imported, or required.
    provider: str
    # The first import, or the requirement.
    path: str
    line: int
    # The import path, or the package.
    name: str
    # The role of the importing file, or the scope of the requirement.
    scope: str


class Audit(Model):
    undeclared: list[Mismatch]
    unused: list[Mismatch]
    gaps: list[Gap]


@operation("GET", "/audit")
async def audit(caller: Caller, request: AuditRequest, runtime: Runtime) -> Audit:
    """Repositories that are imported and not declared, and those declared and never imported."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.repo) if request.repo else None
        repo_id = repo.id if repo else None
        undeclared = [
            Mismatch(**row, name=split_symbol_key(row["key"])[1], scope=row["role"])
            for row in await connection.fetch(_SQL["undeclared"], caller.org_id, repo_id)
        ]
        unused = []
        for row in await connection.fetch(_SQL["not_linked"], caller.org_id, repo_id):
            ecosystem, name = split_key(row["key"])
            # An older major version is imported without reaching any of today's symbols.
            key = symbol_key(ecosystem, name)
            if not await connection.fetchval(_SQL["imports_by_name"], row["repo_id"], key):
                unused.append(Mismatch(**row, name=name))
        about, vias = [repo_id] if repo_id else None, [Via.SYMBOL, Via.PACKAGE]
        gaps = await gaps_in(connection, caller.org_id, about=about, vias=vias)
    return Audit(undeclared=undeclared, unused=unused, gaps=gaps)
