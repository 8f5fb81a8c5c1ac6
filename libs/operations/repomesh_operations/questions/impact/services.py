"""The blast radius of a route, a gRPC method, a topic or a table."""

from repomesh_operations.code.crossing import service_dependent
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.code.naming import Named
from repomesh_operations.questions.impact.model import Impact
from repomesh_operations.questions.impact.symbols import impact_of
from repomesh_operations.services.ends import ServiceStore
from repomesh_operations.services.naming import is_link_to, lookup_target


async def impact_of_service(
    code: CodeStore, reference: str, max_depth: int | None
) -> Impact | None:
    """Its callers or consumers, and from there on as for any symbol. None for other targets."""
    store = ServiceStore(code)
    target = await lookup_target(store, reference)
    if target is None:
        return None
    direct = [
        service_dependent(end, user, link)
        for end in target.provided
        for user, link in await store.users_of(end)
        if is_link_to(target, link)
    ]
    direct += (service_dependent(end, end, None) for end in target.unmatched)
    return await impact_of(code, Named(target.label, ()), max_depth, direct)
