"""The `drift` operation."""

from graphcore.identity.services import route_key, spoken
from graphcore.model import Model
from graphcore.store import snapshot
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.contracts import ends
from repomesh_operations.contracts.model import Drift, PayloadContract
from repomesh_operations.contracts.survey import survey
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, bounded, gaps_in
from repomesh_operations.graph.names import lookup_repo, unknown


class DriftRequest(Model):
    # A repository, a topic or a route such as `POST /orders`. Everything if left out.
    target: str | None = None
    # Also list each side's fields, and the optional fields that are never sent.
    detailed: bool = False


class Drifts(Model):
    findings: list[Drift]
    # The payloads between a producer and a consumer whose shapes are both known.
    compared: int
    contracts: list[PayloadContract]
    gaps: list[Gap]


@operation("GET", "/drift")
async def drift(caller: Caller, request: DriftRequest, runtime: Runtime) -> Drifts:
    """Where what a producer sends is not what a consumer needs: messages, requests and replies."""
    org_id, target = caller.org_id, request.target
    async with snapshot(runtime.pool) as connection:
        pairs = await ends.load_pairs(connection, org_id)
        if target and (repo := await lookup_repo(connection, org_id, target)):
            pairs = [pair for pair in pairs if repo.id in pair.repos]
        elif target:
            pairs = _named(target, pairs)
        found = await survey(CodeStore(runtime, connection, org_id), pairs)
        about = {repo_id for pair in pairs for repo_id in pair.repos} if target else None
        gaps = await gaps_in(connection, org_id, about=about, vias=ends.VIAS)
    findings = [each for each in found.findings.values() if request.detailed or each.problem.breaks]
    return Drifts(
        findings=sorted(findings, key=lambda f: (f.severity, f.subject, f.consumer.repo, f.field)),
        compared=len(found.compared),
        contracts=list(found.contracts.values()) if request.detailed else [],
        gaps=[*bounded(found.gaps.values()), *gaps],
    )


def _named(target: str, pairs: list[ends.Pair]) -> list[ends.Pair]:
    method, _, path = target.partition(" ")
    keys = (target, route_key(method, path)) if path.startswith("/") else (target,)
    if found := [pair for pair in pairs if pair.key in keys or spoken(pair.key) == target]:
        return found
    names = [spoken(pair.key) for pair in pairs]
    message = unknown("repository, or topic or route in use,", target, names)
    raise RefusalError(
        404, "TARGET_NOT_FOUND", message if pairs else "No topic or route is in use."
    )
