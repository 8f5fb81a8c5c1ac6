"""What an answer about symbols could not see."""

from collections.abc import Collection, Iterable
from functools import partial
from uuid import UUID

from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in

# A count takes loading all of a repository's code.
MAX_DEPENDENTS_COUNTED = 10

_SQL = load_queries(__file__)


async def code_gaps(
    store: CodeStore,
    repos: Collection[UUID],
    vias: Collection[str] | None = (Via.SYMBOL, Via.PACKAGE),
    of: Iterable[Place] = (),
) -> list[Gap]:
    """The gaps that bear on some repositories, with the count of each one's unresolved calls.

    `of` holds the places whose users are sought. Dependents that show no use count too.
    """
    load = partial(
        gaps_in, store.connection, store.org_id, about=repos, vias=vias, with_skipped=True
    )
    key = code_gaps, frozenset(repos), None if vias is None else frozenset(vias)
    gaps = [*await store.remembered(key, load), *await _unfollowed(store, repos)]
    if offering := {place.repo for place in of if await _is_exported(store, place)}:
        gaps += await unfollowed_downstream(store, offering, counted=repos)
    return gaps


async def _is_exported(store: CodeStore, place: Place) -> bool:
    code = await store.repo(place.repo)
    symbols = code.symbols_at(place.path, place.name)
    return any(each.exported for each in symbols) if place.name else place.path in code.files


async def unfollowed_downstream(
    store: CodeStore, providers: Collection[UUID], counted: Collection[UUID] = ()
) -> list[Gap]:
    """The unresolved calls of direct dependents, which may hide the only use that one makes."""
    rows = await store.connection.fetch(_SQL["dependents"], store.org_id, providers, counted)
    gaps = await _unfollowed(store, [row[0] for row in rows[:MAX_DEPENDENTS_COUNTED]])
    if rest := len(rows[MAX_DEPENDENTS_COUNTED:]):
        message = (
            f"calls that are not followed are left uncounted in {rest:,} more of its dependents"
        )
        gaps.append(Gap(kind=GapKind.LIMIT, message=message))
    return gaps


async def _unfollowed(store: CodeStore, repos: Collection[UUID]) -> list[Gap]:
    gaps = []
    for code in sorted([await store.repo(repo) for repo in repos], key=lambda each: each.name):
        if count := sum(file.unresolved_calls for file in code.files.values()):
            message = f"{count:,} of its calls are not followed, for want of an import or a type"
            gaps.append(Gap(kind=GapKind.UNRESOLVED, message=message, repo=code.name, calls=count))
    return gaps
