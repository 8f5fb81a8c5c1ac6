"""Questions, their links and the lookups behind them. Writes need the organisation's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from uuid import UUID

import asyncpg

from graphcore.facts.codec import to_text, use_traits
from graphcore.identity.hashes import edge_id, lookup_hash
from graphcore.identity.symbols import readable
from graphcore.store import Connection, copy_rows
from graphcore.store.edges import Pair
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role, Scope, Status, Via, edge_class
from repomesh_resolver.core.index import Lookup
from repomesh_resolver.core.model import Question, RepoRef
from repomesh_resolver.core.resolve import Resolution

_SQL = load_queries(__file__)
_MANY_NAMES = 1000
# The step of the sequence `answer_batches`.
_BATCH_SIZE = 256


async def _rows(connection: Connection, query: str, ids: Collection[UUID]) -> list[asyncpg.Record]:
    return await connection.fetch(_SQL[query], list(ids)) if ids else []


async def unanswered(connection: Connection, ids: Collection[UUID]) -> list[UUID]:
    return [row[0] for row in await _rows(connection, "unanswered", ids)]


async def no_longer_asked(connection: Connection, ids: Collection[UUID]) -> set[UUID]:
    return {row[0] for row in await _rows(connection, "no_longer_asked", ids)}


async def questions_that_looked_up(
    connection: Connection, org_id: UUID, repo_id: UUID, names: Collection[str]
) -> dict[UUID, Question]:
    """The questions whose answer can change when a repository's offers under these names do."""
    # Hashing all that a large repository offers is wasted on an organisation's first.
    if len(names) > _MANY_NAMES and not await connection.fetchval(_SQL["any_asked"], org_id):
        return {}
    hashes = [lookup_hash(scope, name) for name in names for scope in (org_id, repo_id)]
    return questions_in(await connection.fetch(_SQL["looked_up"], org_id, hashes))


async def questions_of(connection: Connection, repo_id: UUID) -> dict[UUID, Question]:
    return questions_in(await connection.fetch(_SQL["of_repo"], repo_id))


def questions_in(rows: list[asyncpg.Record]) -> dict[UUID, Question]:
    return {
        row["id"]: Question(
            RepoRef(row["repo_id"], row["url"], row["name"]),
            Via(row["via"]),
            row["key"],
            row["component"],
            Scope(row["scope"]),
            Role(row["role"]),
            use_traits(row["traits"]),
        )
        for row in rows
    }


class Changed(NamedTuple):
    """What answers that came or went can bear on."""

    pairs: set[Pair]
    # The repositories for which any of them suggested something.
    suggesting: set[UUID]


async def forget(connection: Connection, ids: Collection[UUID]) -> Changed:
    """Delete questions with all that hangs on them."""
    rows = await _rows(connection, "forget", ids)
    return Changed(
        {(repo, target) for repo, target in rows if target},
        {repo for repo, target in rows if not target},
    )


async def save(
    connection: Connection, questions: Mapping[UUID, Question], resolved: Mapping[UUID, Resolution]
) -> Changed:
    """Store answered questions."""
    link_rows = []
    alike = sorted(resolved, key=lambda key: readable(questions[key].key))
    serials = await _save_lookups(connection, [resolved[key].lookups for key in alike])

    def question_rows() -> Iterator[tuple[object, ...]]:
        for key, serial in zip(alike, serials, strict=True):
            answer = resolved[key].answer
            q = questions[key]
            asks = (q.via, q.key, q.component, q.scope, q.role, to_text(q.traits))
            yield key, q.repo.id, *asks, answer.outcome, answer.reason, answer.suggestion, serial
            for link in answer.links:
                target = (link.repo_id, link.component, link.key)
                trust = (*edge_class(q.via, q.scope), link.certainty, link.environments)
                link_rows.append((key, q.repo.id, *target, *trust, link.name, link.presumed_by))

    await copy_rows(connection, "questions", question_rows())
    await copy_rows(connection, "links", link_rows)
    suggesting = {questions[key].repo.id for key, (said, _) in resolved.items() if said.suggestion}
    return Changed({(row[1], row[2]) for row in link_rows}, suggesting)


async def _save_lookups(connection: Connection, answers: Sequence[Iterable[Lookup]]) -> list[int]:
    """Store the lookups of each answer, and return the serial that they are filed under."""
    starts = range(0, len(answers), _BATCH_SIZE)
    batches = await connection.fetch(_SQL["new_batches"], len(starts)) if answers else []
    serials: list[int] = []
    hashed = cache(lookup_hash)

    def rows() -> Iterator[tuple[object, ...]]:
        for start, (batch,) in zip(starts, batches, strict=True):
            askers: dict[Lookup, bytearray] = defaultdict(bytearray)
            for place, lookups in enumerate(answers[start : start + _BATCH_SIZE]):
                serials.append(batch + place)
                for lookup in lookups:
                    askers[lookup].append(place)
            yield from ((hashed(*lookup), batch, places) for lookup, places in askers.items())

    await copy_rows(connection, "batched_lookups", rows())
    return serials


async def refresh_suggestions(
    connection: Connection, org_id: UUID, repo_ids: Collection[UUID]
) -> None:
    """Make these repositories' suggestions those of their current answers."""
    wanted = {}
    for repo_id, ref, via, scope in await connection.fetch(_SQL["suggested"], list(repo_ids)):
        kind, source = edge_class(Via(via), Scope(scope))
        key = edge_id(repo_id, ref, kind, source)
        wanted[key] = (key, org_id, repo_id, None, ref, kind, source, Status.UNRESOLVED, 1.0)
    kept = await connection.fetch(_SQL["keep_suggestions"], list(repo_ids), list(wanted))
    for row in kept:
        wanted.pop(row["id"], None)
    await copy_rows(connection, "repo_dependencies", list(wanted.values()))
