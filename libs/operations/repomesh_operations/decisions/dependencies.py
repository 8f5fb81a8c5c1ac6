"""A repository's edges and suggestions, with what was decided about them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import asyncpg

from graphcore.model import Model
from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Kind, Source, Status, Via
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.core.memory import current_memory
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.edges import MAX_EVIDENCE, Evidence, shown_edges
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.shown import RepoRequest

_SQL = load_queries(__file__)


class RepoSummary(Model):
    id: UUID
    name: str
    url: str
    description: str
    team_id: UUID
    team: str


class Consent(Model):
    """Whether the team of each end has agreed."""

    dependent: bool
    target: bool


class Dismissal(Model):
    reason: str | None
    # The match itself is wrong, so impact and check leave the pair out too.
    wrong_match: bool
    dismissed_by: str
    dismissed_at: datetime


class Dependency(Model):
    id: UUID
    from_repo_id: UUID
    to_repo_id: UUID | None
    # What a suggestion names, in place of a repository.
    to_ref: str | None
    kind: Kind
    source: Source
    status: Status
    confidence: float
    # The end that the request did not name. Null for a suggestion.
    repo: RepoSummary | None
    # Why a person declared it, or a model inferred it.
    reason: str | None
    consent: Consent
    dismissal: Dismissal | None
    evidence: list[Evidence]
    evidence_count: int


class DependenciesRequest(RepoRequest, PageRequest):
    """`offset` and `limit` apply to each direction."""

    status: Status | None = None


class Dependencies(Model):
    # Edges first, then suggestions.
    depends_on: list[Dependency]
    depended_on_by: list[Dependency]
    next: int | None
    gaps: list[Gap]


@operation("GET", "/repositories/{id}/dependencies")
async def dependencies(
    caller: Caller, request: DependenciesRequest, runtime: Runtime
) -> Dependencies:
    """A repository's edges in both directions, of every status, with their evidence."""
    memory = await current_memory(runtime, caller.org_id)

    async def compute() -> Dependencies:
        async with snapshot(runtime.pool) as connection:
            repo = await find_repo(connection, caller.org_id, request.id)
            rows = await connection.fetch(
                _SQL["at"], repo.id, None, request.status, *request.window
            )
            out, more_out = request.cut([row for row in rows if row["from_repo_id"] == repo.id])
            into, more_in = request.cut([row for row in rows if row["to_repo_id"] == repo.id])
            shown = await _hydrate(connection, repo.id, [*out, *into])
            return Dependencies(
                depends_on=shown[: len(out)],
                depended_on_by=shown[len(out) :],
                next=more_out or more_in,
                gaps=await gaps_in(connection, caller.org_id, about=[repo.id], memory=memory),
            )

    return await memory.recall(request, compute)


async def show_dependency(connection: Connection, repo_id: UUID, edge_id: UUID) -> Dependency:
    rows = await connection.fetch(_SQL["at"], repo_id, edge_id, None, 0, 1)
    return (await _hydrate(connection, repo_id, rows))[0]


async def _hydrate(
    connection: Connection, repo_id: UUID, rows: Sequence[asyncpg.Record]
) -> list[Dependency]:
    evidence: dict[UUID | str, list[Evidence]] = defaultdict(list)
    counts: dict[UUID | str, int] = defaultdict(int)
    for edge in await shown_edges(connection, [row for row in rows if row["to_repo_id"]]):
        evidence[edge.id], counts[edge.id] = edge.evidence, edge.evidence_count
    if refs := [row["to_ref"] for row in rows if row["to_ref"]]:
        uses = await connection.fetch(_SQL["unresolved_uses"], repo_id, refs, MAX_EVIDENCE)
        for ref, total, via, *place in uses:
            evidence[ref].append(Evidence(Via(via), *place))
            counts[ref] = total
    return [
        Dependency(
            **row,
            repo=row["neighbour"] and RepoSummary.model_validate_json(row["neighbour"]),
            consent=Consent(dependent=row["dependent_agreed"], target=row["target_agreed"]),
            dismissal=row["veto"] and Dismissal.model_validate_json(row["veto"]),
            evidence=evidence[row["to_ref"] or row["id"]],
            evidence_count=counts[row["to_ref"] or row["id"]],
        )
        for row in rows
    ]
