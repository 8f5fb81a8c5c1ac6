"""What people said of the graph: teams, `packageNames`, claims and decisions. Repos go by URL."""

from datetime import datetime

from graphcore.events import RepoChanged
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.edges import refresh_edges
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Kind, Source
from repomesh_operations.core.changes import changing
from repomesh_operations.core.fields import Nothing
from repomesh_operations.core.operation import Caller, Runtime, operation

_SQL = load_queries(__file__)


class GovernedTeam(Model):
    name: str
    handle: str | None


class GovernedRepo(Model):
    url: str
    team: str
    description: str
    names: list[str]
    former: list[str]


class _OfPair(Model):
    dependent: str
    target: str


class GovernedClaim(_OfPair):
    kind: Kind
    source: Source
    confidence: float
    reason: str | None
    promoted: bool


class GovernedConsent(_OfPair):
    kind: Kind
    source: Source
    team: str


class GovernedDismissal(_OfPair):
    reason: str | None
    wrong: bool
    who: str
    at: datetime


class Governance(Model):
    teams: list[GovernedTeam]
    repos: list[GovernedRepo]
    claims: list[GovernedClaim]
    consents: list[GovernedConsent]
    dismissals: list[GovernedDismissal]


@operation("GET", "/governance")
async def governance(caller: Caller, request: Nothing, runtime: Runtime) -> Governance:
    """Teams, `packageNames`, claims and decisions, for another store to follow."""
    async with snapshot(runtime.pool) as connection:
        return Governance.model_validate(
            {
                part: list(map(dict, await connection.fetch(_SQL[part], caller.org_id)))
                for part in Governance.model_fields
            }
        )


async def follow(caller: Caller, said: Governance, server: str, runtime: Runtime) -> None:
    """Replace all that came from this server before. What was decided here stays."""
    org_id, document = caller.org_id, said.model_dump_json()
    async with changing(runtime, caller) as change:
        connection = change.connection
        pairs = await connection.fetch(_SQL["forget"], org_id, server)
        await connection.execute(_SQL["free_handles"], org_id, document)
        await connection.execute(_SQL["take_teams"], org_id, document)
        await connection.execute(_SQL["take_repos"], org_id, document, server)
        pairs += await connection.fetch(_SQL["take_decisions"], org_id, document, server)
        await refresh_edges(connection, org_id, {(a, b) for a, b in pairs}, change.correlation_id)
        pending = [row[0] for row in await connection.fetch(_SQL["pending"], org_id)]
        await change.touch(*pending)
        change.events += [RepoChanged(org_id=org_id, repo_id=repo_id) for repo_id in pending]
