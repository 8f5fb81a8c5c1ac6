"""The `search` operation."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from graphcore.store import snapshot
from graphcore.vocabulary import Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.search.model import Hits, SearchRequest

MAX_CANDIDATES = 5


@operation("POST", "/search")
async def search(caller: Caller, request: SearchRequest, runtime: Runtime) -> Hits:
    """Find symbols, routes, topics and files by their names, paths and doc comments."""
    # Imported here so that other commands do not load the numeric libraries.
    from repomesh_operations.search.finding import find

    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id)
        only = request.repo and await find_repo(connection, caller.org_id, request.repo)
        scope = [only.id] if only else None
        found = await find(
            caller, runtime, store, request.query, scope, request.limit, request.stages
        )
        no_vias: list[Via] = []
        gaps = await gaps_in(
            connection, caller.org_id, about=scope, vias=no_vias, with_skipped=True
        )
    return Hits(
        hits=[each.hit for each in found],
        gaps=[gap for gap in gaps if not only or gap.repo in (None, only.name)],
    )


@asynccontextmanager
async def offering_candidates(
    target: str, ask: Callable[[SearchRequest], Awaitable[Hits]]
) -> AsyncIterator[None]:
    """Add the nearest names to the refusal of an unknown target."""
    try:
        yield
    except RefusalError as refusal:
        if refusal.status != 404 or not target.strip():
            raise
        found = await ask(SearchRequest(query=target.strip()[:200], limit=MAX_CANDIDATES))
        if not found.hits:
            raise
        lines = (str(refusal), "The nearest are:", *(f"  {hit.id}" for hit in found.hits))
        raise RefusalError(404, refusal.code, "\n".join(lines)) from None
