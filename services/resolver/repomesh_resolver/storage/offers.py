"""Load the offers that the core asks for."""

from collections.abc import Container, Set
from uuid import UUID

from graphcore.facts.codec import provide_traits
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_resolver.core.index import Lookup
from repomesh_resolver.core.model import Offer, RepoRef

_SQL = load_queries(__file__)


async def load_offers(
    connection: Connection,
    org_id: UUID,
    lookups: Set[Lookup],
    hidden: Container[tuple[UUID, str]] = (),
) -> dict[Lookup, list[Offer]]:
    """`hidden` holds the repository and path of each file to leave out."""
    anywhere = [name for scope, name in lookups if scope == org_id]
    scoped = [lookup for lookup in lookups if lookup[0] != org_id]
    rows = await connection.fetch(
        _SQL["offers"], org_id, anywhere, [x[0] for x in scoped], [x[1] for x in scoped]
    )
    found: dict[Lookup, list[Offer]] = {lookup: [] for lookup in lookups}
    for scope, name, repo_id, path, url, repo_name, via, key, component, traits in rows:
        if hidden and (repo_id, path) in hidden:
            continue
        repo = RepoRef(repo_id, url, repo_name)
        found[scope, name].append(Offer(repo, Via(via), key, component, provide_traits(traits)))
    return found
