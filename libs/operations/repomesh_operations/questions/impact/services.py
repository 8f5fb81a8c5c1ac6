"""The blast radius of a route, a gRPC method, a topic or a table."""

from graphcore.store.queries import load_queries
from repomesh_operations.code.crossing import Dependent, service_dependent
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.naming import Named
from repomesh_operations.graph.names import lookup_path
from repomesh_operations.questions.impact.model import Impact
from repomesh_operations.questions.impact.symbols import impact_of
from repomesh_operations.services.ends import ServiceStore
from repomesh_operations.services.naming import Target, is_link_to, lookup_target

_SQL = load_queries(__file__)


async def impact_of_service(
    code: CodeStore, reference: str, max_depth: int | None
) -> Impact | None:
    """Its callers or consumers, and from there on as for any symbol. None for other targets."""
    store = ServiceStore(code)
    target = await lookup_target(store, reference)
    if target is None:
        return None
    return await impact_of(code, Named(target.label, ()), max_depth, await _users(store, target))


async def impact_of_description(
    code: CodeStore, reference: str, max_depth: int | None
) -> Impact | None:
    """Those who serve or use what a proto file, a schema or an OpenAPI file describes."""
    repo, path = await lookup_path(code.connection, code.org_id, reference)
    if repo is None:
        return None
    store = ServiceStore(code)
    described = await code.connection.fetch(_SQL["described"], repo.id, path)
    documented = [end for end in (await store.ends(repo.id)).provided if end.place.path == path]
    if not described and not documented:
        return None
    direct = await _users(store, Target(path, documented, []))
    for (key,) in described:
        if target := await lookup_target(store, key):
            direct += await _users(store, target)
            direct += (service_dependent(end, end, None) for end in target.provided)
    return await impact_of(code, Named(f"{repo.name}:{path}", ()), max_depth, direct)


async def _users(store: ServiceStore, target: Target) -> list[Dependent]:
    direct = [
        service_dependent(end, user, link)
        for end in target.provided
        for user, link in await store.users_of(end)
        if is_link_to(target, link)
    ]
    return direct + [service_dependent(end, end, None) for end in target.unmatched]
