"""The `order` operation."""

from uuid import UUID

from graphcore.identity.keys import package_keys, split_key
from graphcore.model import Model
from graphcore.store import Pool
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import component_graph
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import lookup_repo, unknown
from repomesh_operations.questions.order.waves import Package, plan

_SQL = load_queries(__file__)


class OrderRequest(Model):
    # A repository or a package. With one, the order holds it and what is downstream of it.
    target: str | None = None


class Release(Model):
    package: str
    ecosystem: str
    repo: str
    component: str
    version: str | None


class Order(Model):
    # Dependencies first. The packages of a wave can go together.
    waves: list[list[Release]]
    # Packages that need each other. Each cycle also stands, whole, in one wave.
    cycles: list[list[Release]]
    gaps: list[Gap]


@operation("GET", "/order")
async def order(caller: Caller, request: OrderRequest, runtime: Runtime) -> Order:
    """Published packages in waves, dependencies first."""
    packages = await published_packages(runtime.pool, caller.org_id)
    start = await _start(runtime, caller, request.target, packages) if request.target else None
    waves, cycles = plan(packages, await component_graph(runtime, caller.org_id), start)
    about = {package.repo_id for wave in waves for package in wave}
    return Order(
        waves=[[_release(package) for package in wave] for wave in waves],
        cycles=[[_release(package) for package in cycle] for cycle in cycles],
        gaps=await gaps_in(runtime.pool, caller.org_id, about=about, vias=[Via.PACKAGE]),
    )


async def published_packages(pool: Pool, org_id: UUID, name: str | None = None) -> list[Package]:
    """All of them, or those that go by a name."""
    keys = None if name is None else package_keys(name)
    return [Package._make(row) for row in await pool.fetch(_SQL["packages"], org_id, keys)]


async def _start(
    runtime: Runtime, caller: Caller, target: str, packages: list[Package]
) -> list[Package]:
    if repo := await lookup_repo(runtime.pool, caller.org_id, target):
        return [package for package in packages if package.repo_id == repo.id]
    keys = package_keys(target)
    if named := [package for package in packages if package.key in keys]:
        return named
    known = {name for package in packages for name in (package.repo, split_key(package.key)[1])}
    raise RefusalError(404, "TARGET_NOT_FOUND", unknown("repository or package", target, known))


def _release(package: Package) -> Release:
    ecosystem, name = split_key(package.key)
    return Release(
        package=name,
        ecosystem=ecosystem,
        repo=package.repo,
        component=package.component,
        version=package.version,
    )
