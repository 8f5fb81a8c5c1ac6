"""What a repository publishes, serves and consumes."""

from graphcore.facts import ROOT
from graphcore.identity.keys import split_key
from graphcore.identity.wording import key_in_words
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Outcome, Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.registry.shown import RepoRequest
from repomesh_operations.services.ends import End, ServiceStore
from repomesh_operations.services.handlers import is_entry

_SQL = load_queries(__file__)


class Item(Model):
    """Each name comes once, at its first place."""

    via: Via
    name: str
    path: str
    line: int
    version: str | None = None
    # What became of a call or a subscription.
    outcome: Outcome | None = None


class Surface(Model):
    # Packages, images, charts, modules and messages.
    publishes: list[Item]
    # Routes, methods, handlers and tables.
    serves: list[Item]
    consumes: list[Item]
    has_components: bool
    gaps: list[Gap]


@operation("GET", "/repositories/{id}/surface")
async def surface(caller: Caller, request: RepoRequest, runtime: Runtime) -> Surface:
    """What a repository publishes, serves and consumes, and what could not be known of it."""
    async with snapshot(runtime.pool) as connection:
        repo = await find_repo(connection, caller.org_id, request.id)
        rows = await connection.fetch(_SQL["published"], repo.id)
        has_components = await connection.fetchval(_SQL["has_components"], repo.id, ROOT)
        ends = await ServiceStore(CodeStore(runtime, connection, caller.org_id)).ends(repo.id)
        gaps = await gaps_in(connection, caller.org_id, about=[repo.id])
    sent = [end for end in ends.provided if end.via == Via.MESSAGE and not is_entry(end)]
    return Surface(
        publishes=[Item(**row, name=split_key(row["key"])[1]) for row in rows] + _items(sent),
        serves=_items([end for end in ends.provided if end.via != Via.MESSAGE or is_entry(end)]),
        consumes=_items([end for end in ends.used if end.outcome != Outcome.IGNORED]),
        has_components=has_components,
        gaps=[gap for gap in gaps if gap.repo in (None, repo.name)],
    )


def _items(ends: list[End]) -> list[Item]:
    first = {(end.via, key_in_words(end.key), end.outcome or ""): end for end in reversed(ends)}
    return [
        Item(via=via, name=name, path=end.place.path, line=end.line, outcome=end.outcome)
        for (via, name, _), end in sorted(first.items())
    ]
