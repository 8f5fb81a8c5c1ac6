"""The `rules` operation."""

from uuid import UUID

from graphcore.model import Model
from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Status
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.edges import all_edges
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.owners import ownership
from repomesh_operations.questions.rules.evaluate import Teams, unmatched, violations
from repomesh_operations.questions.rules.model import Rules, Violation

_SQL = load_queries(__file__)


class RulesRequest(Model):
    rules: Rules


class Verdict(Model):
    violations: list[Violation]
    gaps: list[Gap]


@operation("POST", "/rules/check")
async def check_rules(caller: Caller, request: RulesRequest, runtime: Runtime) -> Verdict:
    """The active edges that break rules on allowed and forbidden dependencies, and on cycles."""
    async with snapshot(runtime.pool) as connection:
        teams = await teams_of_repos(connection, caller.org_id)
        edges = await all_edges(connection, caller.org_id, status=Status.ACTIVE)
        gaps = await gaps_in(connection, caller.org_id)
    refuse_unmatched(request.rules, teams)
    return Verdict(violations=violations(request.rules, edges, teams), gaps=gaps)


def refuse_unmatched(rules: Rules, teams: Teams) -> None:
    if unknown := unmatched(rules, teams):
        message = f"No scanned repository matches {', '.join(map(repr, unknown[:10]))}."
        raise RefusalError(422, "UNKNOWN_SELECTOR", message)


async def teams_of_repos(connection: Connection, org_id: UUID) -> Teams:
    rows = await connection.fetch(_SQL["teams"], org_id)
    owned = await ownership(connection, org_id, [row["repo"] for row in rows])
    return {repo: [*filter(None, team), *owned[repo].of(None)] for repo, *team in rows}
