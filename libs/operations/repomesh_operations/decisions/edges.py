"""Declare, confirm, dismiss and delete edges.

Each reads and writes under the organisation's lock, as a scan does, so no veto is lost to a race.
"""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from graphcore import trust
from graphcore.identity.hashes import edge_id
from graphcore.model import Edge, Model, Repo
from graphcore.store.edges import refresh_edges
from graphcore.store.queries import load_queries
from graphcore.store.repos import get_repo
from graphcore.vocabulary import Kind, Source, Status
from repomesh_operations.core.changes import Change, changing
from repomesh_operations.core.errors import RefusalError, forbidden, invalid
from repomesh_operations.core.fields import Nothing, Text
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation
from repomesh_operations.decisions.dependencies import Dependency, show_dependency
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.repos import require_active, require_own
from repomesh_operations.registry.shown import RepoRequest

_SQL = load_queries(__file__)


@dataclass(frozen=True)
class _Pair:
    """Two repositories, as the caller of a change stands to them."""

    change: Change
    dependent: Repo
    target: Repo

    @property
    def standing(self) -> trust.Standing:
        leads = self.change.caller.leads
        return trust.Standing(leads(self.dependent.team_id), leads(self.target.team_id))

    def require(self, allowed: bool, *, holds_veto: bool) -> None:
        if not allowed:
            teams = f"{self.target.name}'s team" if holds_veto else "either repository's team"
            raise forbidden(f"Only a LEAD of {teams}, or an ADMIN, may do this.")

    async def run(self, query: str, *arguments: object) -> object:
        ends = self.dependent.id, self.target.id
        return await self.change.connection.fetchval(_SQL[query], *ends, *arguments)

    async def record(self, action: str, detail: str, reason: str | None) -> None:
        subject = f"{self.dependent.name} -> {self.target.name}"
        repos = self.dependent.id, self.target.id
        await self.change.record(action, subject, detail, reason=reason, repos=repos)

    async def consent(self, kind: Kind, source: Source) -> None:
        teams = {self.dependent.team_id, self.target.team_id}
        await self.run("consent", kind, source, list(filter(self.change.caller.leads, teams)))

    async def lift(self, reason: str | None) -> bool:
        if lifted := bool(await self.run("lift")):
            await self.record("dismissal.lifted", "", reason)
        return lifted

    async def refresh(self) -> None:
        change, pair = self.change, (self.dependent.id, self.target.id)
        await refresh_edges(change.connection, change.caller.org_id, [pair], change.correlation_id)


class Declaration(RepoRequest):
    # The repository depended on: its id, name or URL.
    to_repo_id: str
    kind: Kind = Kind.CODE
    reason: Text | None = None


@operation("POST", "/repositories/{id}/dependencies", Permission.DECIDE, status=201)
async def declare_edge(caller: Caller, request: Declaration, runtime: Runtime) -> Dependency:
    """Declare that a repository depends on another. It is `proposed` until both teams agree."""
    async with changing(runtime, caller) as change:
        pair = await _pair(change, request.id, request.to_repo_id)
        pair.require(trust.may_consent(pair.standing, dismissed=False), holds_veto=False)
        if pair.dependent.id == pair.target.id:
            raise RefusalError(400, "SELF_EDGE", "A repository cannot depend on itself.")
        require_active(pair.dependent)
        require_active(pair.target)
        if not await pair.run("declare", request.kind, request.reason):
            raise RefusalError(409, "EDGE_EXISTS", f"This {request.kind} edge is declared already.")
        await pair.consent(request.kind, Source.MANUAL)
        await pair.record("edge.declared", f"{request.kind}, {Source.MANUAL}", request.reason)
        await pair.refresh()
        new = edge_id(pair.dependent.id, pair.target.id, request.kind, Source.MANUAL)
        return await show_dependency(change.connection, pair.dependent.id, new)


class EdgeRequest(RepoRequest):
    """`id` may be either end of the edge."""

    edge_id: str
    reason: Text | None = None


class Decision(EdgeRequest):
    status: Literal["active", "dismissed"]
    # With `dismissed`: the code does not really say this, so impact and check drop it too.
    wrong_match: bool = False


@operation("PATCH", "/repositories/{id}/dependencies/{edgeId}", Permission.DECIDE)
async def decide_edge(caller: Caller, request: Decision, runtime: Runtime) -> Dependency:
    """Consent to an edge, or dismiss its pair.

    `active` records the half of each team that the caller leads; from the depended-upon team it
    also lifts a veto. `dismissed` is that team's veto on every edge from the one to the other.
    """
    if request.wrong_match and request.status == "active":
        raise invalid("wrongMatch: goes with the status dismissed")
    async with changing(runtime, caller) as change:
        repo, edge, pair = await _edge(change, request)
        dismissed = edge.status is Status.DISMISSED
        if request.status == "dismissed":
            pair.require(trust.may_veto(pair.standing), holds_veto=True)
            await pair.run("dismiss", request.reason, request.wrong_match, caller.name)
            detail = "the match is wrong" if request.wrong_match else ""
            await pair.record("pair.dismissed", detail, request.reason)
        else:
            allowed = trust.may_consent(pair.standing, dismissed=dismissed)
            pair.require(allowed, holds_veto=dismissed)
            await pair.lift(request.reason)
            await pair.consent(edge.kind, edge.source)
            await pair.record("edge.confirmed", f"{edge.kind}, {edge.source}", request.reason)
        await pair.refresh()
        return await show_dependency(change.connection, repo.id, edge.id)


@operation("DELETE", "/repositories/{id}/dependencies/{edgeId}", Permission.DECIDE, status=204)
async def delete_edge(caller: Caller, request: EdgeRequest, runtime: Runtime) -> Nothing:
    """Delete a declared or inferred edge. A veto goes with the last edge of its pair."""
    async with changing(runtime, caller) as change:
        _, edge, pair = await _edge(change, request)
        dismissed = edge.status is Status.DISMISSED
        pair.require(trust.may_delete(pair.standing, dismissed=dismissed), holds_veto=dismissed)
        if not trust.is_claim(edge.source):
            message = "The code still states this edge, so it would come back. Dismiss it instead."
            raise RefusalError(409, "EDGE_DETECTED", message)
        await pair.run("withdraw", edge.kind, edge.source)
        await pair.record("edge.deleted", f"{edge.kind}, {edge.source}", request.reason)
        await pair.refresh()
        if not await pair.run("has_grounds"):
            await pair.lift(request.reason)
    return Nothing()


class LiftRequest(Model):
    from_repo: str
    to_repo: str
    reason: Text | None = None


@operation("DELETE", "/dismissals/{fromRepo}/{toRepo}", Permission.DECIDE, status=204)
async def lift_dismissal(caller: Caller, request: LiftRequest, runtime: Runtime) -> Nothing:
    """Lift a veto without giving consent, whether or not the pair still has an edge."""
    async with changing(runtime, caller) as change:
        pair = await _pair(change, request.from_repo, request.to_repo)
        pair.require(trust.may_veto(pair.standing), holds_veto=True)
        if not await pair.lift(request.reason):
            raise RefusalError(404, "DISMISSAL_NOT_FOUND", "This pair is not dismissed.")
        await pair.refresh()
    return Nothing()


async def _pair(change: Change, dependent: str, target: str) -> _Pair:
    store = change.connection, change.caller.org_id
    return await _open(change, await find_repo(*store, dependent), await find_repo(*store, target))


async def _open(change: Change, dependent: Repo, target: Repo) -> _Pair:
    server = await change.connection.fetchval(_SQL["synced_from"], dependent.id, target.id)
    require_own(server, f"What is decided about {dependent.name} -> {target.name}")
    return _Pair(change, dependent, target)


async def _edge(change: Change, request: EdgeRequest) -> tuple[Repo, Edge, _Pair]:
    store = change.connection, change.caller.org_id
    repo = await find_repo(*store, request.id)
    row = await change.connection.fetchrow(_SQL["edge"], repo.id, _as_id(request.edge_id))
    if row is None:
        raise RefusalError(404, "EDGE_NOT_FOUND", f"{repo.name} has no edge with this id.")
    if row["to_repo_id"] is None:
        message = f"{row['to_ref']} is only a suggestion. Onboard the repository that provides it."
        raise RefusalError(400, "UNRESOLVED_EDGE", message)
    edge = Edge(**row)
    dependent = await get_repo(*store, edge.from_repo_id)
    target = await get_repo(*store, edge.to_repo_id)
    assert dependent and target
    return repo, edge, await _open(change, dependent, target)


def _as_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
