"""The blast radius of a file that declares services and settings, such as a Compose file."""

from graphcore.identity.hashes import lookup_hash
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role
from repomesh_operations.code.crossing import Dependent
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.code.naming import Named
from repomesh_operations.graph.names import lookup_path
from repomesh_operations.questions.impact.model import Impact
from repomesh_operations.questions.impact.symbols import impact_of

_SQL = load_queries(__file__)


async def impact_of_declarations(
    code: CodeStore, reference: str, max_depth: int | None
) -> Impact | None:
    """The uses whose linking consulted the file. None unless it has facts and is no manifest.

    They are only possibly affected: another file may override what this one says.
    """
    connection = code.connection
    repo, path = await lookup_path(connection, code.org_id, reference)
    if repo is None or not await connection.fetchval(_SQL["is_read"], repo.id, path):
        return None
    names = await connection.fetch(_SQL["declared"], repo.id, path)
    lookups = [lookup_hash(scope, name) for (name,) in names for scope in (code.org_id, repo.id)]
    rows = await connection.fetch(_SQL["consulting"], code.org_id, lookups, code.environment)
    file = Place(repo.id, path, "")
    direct = [
        Dependent(Place(*place), line, file, via, Role.PRODUCTION, via, key=key, possible=True)
        for *place, line, via, key in rows
    ]
    return await impact_of(code, Named(f"{repo.name}:{path}", ()), max_depth, direct)
