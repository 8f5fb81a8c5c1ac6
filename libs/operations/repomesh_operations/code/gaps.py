"""What an answer about symbols could not see."""

from collections.abc import Collection
from functools import partial
from uuid import UUID

from graphcore.vocabulary import Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in


async def code_gaps(
    store: CodeStore,
    repos: Collection[UUID],
    vias: Collection[str] | None = (Via.SYMBOL, Via.PACKAGE),
) -> list[Gap]:
    """The gaps that bear on some repositories, with the count of each one's unresolved calls."""
    load = partial(
        gaps_in, store.connection, store.org_id, about=repos, vias=vias, with_skipped=True
    )
    key = code_gaps, frozenset(repos), None if vias is None else frozenset(vias)
    gaps = list(await store.remembered(key, load))
    for code in sorted([await store.repo(repo) for repo in repos], key=lambda each: each.name):
        if count := sum(file.unresolved_calls for file in code.files.values()):
            message = f"{count:,} of its calls are not followed, for want of an import or a type"
            gaps.append(Gap(kind=GapKind.UNRESOLVED, message=message, repo=code.name, calls=count))
    return gaps
