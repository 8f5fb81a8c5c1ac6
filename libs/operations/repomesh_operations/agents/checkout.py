"""Which upstream repositories an agent may have copies of."""

from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.repos import get_repo
from repomesh_operations.agents.neighbours import neighbours
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.registry.shown import RepoRequest


class Upstream(Model):
    name: str
    url: str
    # The URL as it was onboarded, which may spell its scheme and path another way.
    clone_url: str | None = None
    # The one that the graph reflects.
    commit: str | None = None


class LeftOut(Model):
    name: str
    reason: str


class CheckoutPlan(Model):
    repo: str
    allowed: list[Upstream]
    withheld: list[LeftOut]


@operation("GET", "/repositories/{id}/checkout")
async def checkout_plan(caller: Caller, request: RepoRequest, runtime: Runtime) -> CheckoutPlan:
    """The upstream repositories of the same team, or over an edge that both teams agreed."""
    near = await neighbours(caller, request, runtime)
    async with snapshot(runtime.pool) as connection:
        repos = [await get_repo(connection, caller.org_id, n.id) for n in near.upstream if n.agreed]
    reason = "it is another team's, and a LEAD of each team has yet to run `repomesh edge confirm`"
    return CheckoutPlan(
        repo=near.repo,
        allowed=[Upstream.model_validate(dict(repo)) for repo in repos if repo],
        withheld=[LeftOut(name=n.name, reason=reason) for n in near.upstream if not n.agreed],
    )
