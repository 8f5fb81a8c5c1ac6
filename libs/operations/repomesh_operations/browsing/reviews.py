"""Edges with what was decided about them, and what the caller may decide next."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

import asyncpg

from graphcore import trust
from graphcore.identity.wording import key_in_words
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Source, Status
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.decisions.dependencies import Consent, Dismissal
from repomesh_operations.graph.edges import ShownEdge, shown_edges
from repomesh_operations.graph.names import find_repo

_SQL = load_queries(__file__)


class Action(StrEnum):
    CONFIRM = "confirm"
    DISMISS = "dismiss"
    REACTIVATE = "reactivate"
    REMOVE = "remove"


class Review(ShownEdge):
    """The keys of its evidence are spelled as people write them."""

    reason: str | None
    consent: Consent
    dismissal: Dismissal | None
    actions: list[Action]


class ReviewsRequest(PageRequest):
    dependent: str | None = None
    target: str | None = None
    dependent_team: str | None = None
    target_team: str | None = None
    status: Status | None = None
    source: Source | None = None
    # Only those that wait for the consent of a team of the caller's; for an ADMIN, of any team.
    waiting: bool = False


class Reviews(Model):
    data: list[Review]
    next: int | None
    total: int


@operation("GET", "/reviews")
async def reviews(caller: Caller, request: ReviewsRequest, runtime: Runtime) -> Reviews:
    """Edges, the proposed ones first, each with its consent and the caller's possible actions."""
    async with snapshot(runtime.pool) as connection:
        ends = [
            (await find_repo(connection, caller.org_id, name)).id if name else None
            for name in (request.dependent, request.target)
        ]
        found = await connection.fetch(
            _SQL["edges"],
            *(caller.org_id, *ends, request.dependent_team, request.target_team),
            *(request.status, request.source, request.waiting),
            *(None if caller.is_admin else list(caller.teams), *request.window),
        )
        rows, following = request.cut(found)
        edges = await shown_edges(connection, rows)
    data = [_review(caller, row, edge) for row, edge in zip(rows, edges, strict=True)]
    return Reviews(data=data, next=following, total=rows[0]["total"] if rows else 0)


def _review(caller: Caller, row: asyncpg.Record, edge: ShownEdge) -> Review:
    evidence = [replace(each, key=key_in_words(each.key)) for each in edge.evidence]
    consent = Consent(dependent=row["dependent_agreed"], target=row["target_agreed"])
    standing = trust.Standing(caller.leads(row["dependent_team"]), caller.leads(row["target_team"]))
    return Review(
        **dict(edge) | {"evidence": evidence},
        reason=row["reason"],
        consent=consent,
        dismissal=row["veto"] and Dismissal.model_validate_json(row["veto"]),
        actions=[] if caller.read_only else list(_actions(edge, consent, standing)),
    )


def _actions(edge: ShownEdge, consent: Consent, standing: trust.Standing) -> Iterator[Action]:
    dismissed = edge.status is Status.DISMISSED
    has_half_to_give = (standing.dependent and not consent.dependent) or (
        standing.target and not consent.target
    )
    if has_half_to_give and not dismissed:
        yield Action.CONFIRM
    if trust.may_veto(standing):
        yield Action.REACTIVATE if dismissed else Action.DISMISS
    if trust.is_claim(edge.source) and trust.may_delete(standing, dismissed=dismissed):
        yield Action.REMOVE
