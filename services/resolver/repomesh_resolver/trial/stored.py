"""Read stored rows back as facts."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

import asyncpg

from graphcore.facts import FileFacts, Provide, Use
from graphcore.facts.codec import detail, provide_traits, use_traits
from graphcore.store import Connection
from graphcore.store.queries import load_queries
from graphcore.trials import Provided
from graphcore.vocabulary import Kind, Role, Scope, Source, Via
from repomesh_resolver.core.model import Question, RepoRef
from repomesh_resolver.storage.answers import questions_in

_SQL = load_queries(__file__)

# A repository, and a key in it.
Keyed = tuple[UUID, str]
# A repository, a path and a use there.
Used = tuple[UUID, str, Use]
# From, to, kind and source.
EdgeKey = tuple[UUID, UUID, Kind, Source]


async def repos_among(
    connection: Connection, org_id: UUID, ids: Collection[UUID]
) -> dict[UUID, tuple[RepoRef, int]]:
    """The active ones, each with its generation."""
    rows = await connection.fetch(_SQL["repos"], org_id, list(ids))
    return {row[0]: (RepoRef(row[0], row[1], row[2]), row[3]) for row in rows}


async def files_in(connection: Connection, repo_id: UUID, paths: list[str]) -> dict[str, FileFacts]:
    buckets: dict[tuple[object, ...], set[str]] = defaultdict(set)
    for *offer, bucket in await connection.fetch(_SQL["buckets_in"], repo_id, paths):
        buckets[tuple(offer)].add(bucket)
    provides, uses = defaultdict(list), defaultdict(list)
    for row in await connection.fetch(_SQL["provides_in"], repo_id, paths):
        offer = [row[column] for column in ("path", "via", "key", "component", "traits")]
        provides[row["path"]].append(_provide(row, tuple(sorted(buckets.get(tuple(offer), ())))))
    for _, path, use in map(_used, await connection.fetch(_SQL["uses_in"], repo_id, paths)):
        uses[path].append(use)
    return {path: FileFacts(tuple(provides[path]), tuple(uses[path])) for path in paths}


async def provides_of(connection: Connection, wanted: Collection[Keyed]) -> list[Provided]:
    rows = await connection.fetch(_SQL["provides_of"], *_columns(wanted, 2))
    return [Provided(row[0], row[1], _provide(row)) for row in rows]


async def heirs_in(connection: Connection, repo_ids: Collection[UUID]) -> list[Provided]:
    rows = await connection.fetch(_SQL["heirs_in"], list(repo_ids))
    return [Provided(row[0], row[1], _provide(row)) for row in rows]


async def uses_of(connection: Connection, questions: Collection[UUID]) -> list[Used]:
    return list(map(_used, await connection.fetch(_SQL["uses_of"], list(questions))))


async def uses_keyed(connection: Connection, wanted: Collection[Keyed]) -> list[Used]:
    return list(map(_used, await connection.fetch(_SQL["requirements"], *_columns(wanted, 2))))


async def questions_linked_to(
    connection: Connection,
    org_id: UUID,
    keys: Collection[Keyed],
    anywhere: Collection[str],
    by_wildcard: Collection[UUID],
) -> dict[UUID, Question]:
    arguments = (org_id, *_columns(keys, 2), list(anywhere), list(by_wildcard))
    return questions_in(await connection.fetch(_SQL["linked_to"], *arguments))


async def edges_resting_on(
    connection: Connection, questions: Collection[UUID], others: Collection[EdgeKey]
) -> list[EdgeKey]:
    """Of the questions' stored edges and the others, those that no further question makes."""
    rows = await connection.fetch(_SQL["edges"], list(questions), *_columns(others, 4))
    return [(row[0], row[1], Kind(row[2]), Source(row[3])) for row in rows if not row[4]]


def _columns(rows: Collection[tuple[object, ...]], width: int) -> list[list[object]]:
    return [[row[position] for row in rows] for position in range(width)]


def _provide(row: asyncpg.Record, buckets: tuple[str, ...] = ()) -> Provide:
    _, _, line, via, key, component, symbol, version, traits, shown = row
    attached = (buckets, provide_traits(traits), detail(shown))
    return Provide(Via(via), key, line, component, symbol, version, *attached)


def _used(row: asyncpg.Record) -> Used:
    repo_id, path, line, via, key, component, symbol, version, scope, role, traits, shown = row
    attached = (Scope(scope), Role(role), use_traits(traits), detail(shown))
    return repo_id, path, Use(Via(via), key, line, component, symbol, version, *attached)
