"""The `impact` operation."""

from operator import attrgetter
from uuid import UUID

from graphcore.store import Pool, snapshot
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.naming import lookup_named
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.memory import current_memory
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import component_graph
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in
from repomesh_operations.graph.names import find_repo, lookup_repo
from repomesh_operations.graph.owners import ownership, to_notify
from repomesh_operations.questions.impact.declarations import impact_of_declarations
from repomesh_operations.questions.impact.infra import impact_of_infra
from repomesh_operations.questions.impact.model import Impact, ImpactRequest, in_turns
from repomesh_operations.questions.impact.packages import (
    Components,
    lookup_components,
    lookup_folder,
)
from repomesh_operations.questions.impact.repos import dependents_of
from repomesh_operations.questions.impact.services import impact_of_description, impact_of_service
from repomesh_operations.questions.impact.symbols import impact_of
from repomesh_operations.services.ends import checked_environment
from repomesh_operations.services.naming import looks_like_route, not_found


@operation("GET", "/impact")
async def impact(caller: Caller, request: ImpactRequest, runtime: Runtime) -> Impact:
    """All that depends on a target, through any number of hops, nearest first, and whom to tell."""
    memory = await current_memory(runtime, caller.org_id)

    async def compute() -> Impact:
        found = await _reach(caller, request, runtime)
        notify = to_notify(map(attrgetter("repo", "owners"), found.affected))
        return found.model_copy(update={"notify": notify})

    found = await memory.recall((Impact, request.target, request.depth, request.env), compute)
    return _cut(found, request.limit) if request.limit else found


def _cut(found: Impact, limit: int) -> Impact:
    if len(found.affected) <= limit:
        return found
    kept = set(map(id, in_turns(found.affected)[:limit]))
    message = f"{limit} of {len(found.affected):,} places are listed; raise `limit` for more"
    affected = [each for each in found.affected if id(each) in kept]
    gaps = [Gap(kind=GapKind.LIMIT, message=message), *found.gaps]
    return found.model_copy(update={"affected": affected, "gaps": gaps})


async def _reach(caller: Caller, request: ImpactRequest, runtime: Runtime) -> Impact:
    environment = await checked_environment(runtime.pool, caller.org_id, request.env)
    if repo := await lookup_repo(runtime.pool, caller.org_id, request.target):
        changed = Components(repo.name, repo.id, None)
        return await _of_components(caller, request, runtime, changed, environment)
    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id, environment)
        if found := await _of_place(store, request.target, request.depth):
            owned = await ownership(connection, caller.org_id, {e.repo for e in found.affected})
            for entry in found.affected:
                entry.owners = owned[entry.repo].of(entry.path)
    # A call may lead to a service of a monorepo and to no file of it, as a gateway's do.
    folder = await lookup_folder(runtime.pool, caller.org_id, request.target)
    if found and not folder:
        return found
    changed = folder or await _find_components(runtime.pool, caller.org_id, request.target)
    whole = await _of_components(caller, request, runtime, changed, environment)
    return _joined(found, whole) if found else whole


async def _of_components(
    caller: Caller,
    request: ImpactRequest,
    runtime: Runtime,
    changed: Components,
    environment: str | None,
) -> Impact:
    graph = await component_graph(runtime, caller.org_id, dependents_of=changed.repo)
    affected, reached = dependents_of(
        graph, changed.repo, request.depth, environment, changed.folders
    )
    gaps = await gaps_in(runtime.pool, caller.org_id, about=reached)
    return Impact(target=changed.label, affected=affected, gaps=gaps)


async def _of_place(store: CodeStore, target: str, depth: int | None) -> Impact | None:
    """None for a target that is no file, symbol, route or topic."""
    if found := await impact_of_infra(store.connection, store.org_id, target, depth):
        return _joined(found, await impact_of_declarations(store, target, depth))
    if found := await impact_of_service(store, target, depth):
        return found
    if named := await lookup_named(store, target):
        return await impact_of(store, named, depth)
    declared = await impact_of_declarations(store, target, depth)
    described = await impact_of_description(store, target, depth)
    return _joined(described, declared) if described else declared


def _joined(found: Impact, more: Impact | None) -> Impact:
    """One file can be two kinds of target, as a chart's values or a Dockerfile with `ENV` is."""
    listed = {(each.repo, each.path, each.line) for each in found.affected}
    added = [x for x in more.affected if (x.repo, x.path, x.line) not in listed] if more else []
    if not more or not added:
        return found
    affected = sorted([*found.affected, *added], key=attrgetter("depth"))
    gaps = [*found.gaps, *(gap for gap in more.gaps if gap not in found.gaps)]
    return found.model_copy(update={"affected": affected, "gaps": gaps})


async def _find_components(pool: Pool, org_id: UUID, target: str) -> Components:
    if found := await lookup_components(pool, org_id, target):
        return found
    if looks_like_route(target):
        raise not_found(target)
    prefix, _, rest = target.partition(":")
    if rest and (repo := await lookup_repo(pool, org_id, prefix)):
        message = (
            f"{repo.name} has no symbol, topic or package {rest[:200]!r}, and no file at that "
            "path that repomesh takes facts from."
        )
        raise RefusalError(404, "TARGET_NOT_FOUND", message)
    repo = await find_repo(pool, org_id, target, "repository, package, symbol, file or topic")
    return Components(repo.name, repo.id, None)
