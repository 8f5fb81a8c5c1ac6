"""Replace files' facts, and say what that can change. Needs the repository's lock only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from uuid import UUID

import msgspec

from graphcore.facts import FileChange, FileFacts, Use
from graphcore.facts.codec import to_text
from graphcore.identity.hashes import question_id
from graphcore.store import Connection, copy_rows
from graphcore.store.queries import load_queries
from repomesh_resolver.core.model import Question, RepoRef
from repomesh_resolver.core.registry import REGISTRY_PATH

_SQL = load_queries(__file__)

# The name that finds an offer, then its via, key, component and traits.
_Filing = tuple[str, str, str, str, str | None]


@dataclass
class Difference:
    # The keys and buckets under which an offer came or went.
    names: set[str] = field(default_factory=set)
    # What the changed files ask now, and what they asked before.
    asked: dict[UUID, Question] = field(default_factory=dict)
    asked_before: set[UUID] = field(default_factory=set)


async def replace_files(
    connection: Connection, repo: RepoRef, changes: Sequence[FileChange], removed: Sequence[str]
) -> Difference:
    facts = {change.path: change.facts for change in changes if change.facts is not None}
    paths = [*facts, *removed]
    if not changes and not removed:
        return Difference()
    await _replace_file_rows(connection, repo.id, changes, paths)
    offered_before = {
        tuple(row) for row in await connection.fetch(_SQL["drop_offers"], repo.id, paths)
    }
    asked_before = {row[0] for row in await connection.fetch(_SQL["drop_uses"], repo.id, paths)}
    offered = await _load_provides(connection, repo.id, facts)
    asked = await _load_uses(connection, repo, facts)
    # A first scan's are many, and need not be compared.
    differing = offered_before.symmetric_difference(offered) if offered_before else offered
    return Difference({filing[0] for filing in differing}, asked, asked_before)


def question_of(repo: RepoRef, use: Use) -> Question:
    return Question(repo, use.via, use.key, use.component, use.scope, use.role, use.traits)


def id_of(question: Question) -> UUID:
    repo, *asks = msgspec.structs.astuple(question)
    return question_id(repo.id, msgspec.msgpack.encode(asks))


async def all_paths(connection: Connection, repo_id: UUID) -> list[str]:
    return [REGISTRY_PATH, *(row[0] for row in await connection.fetch(_SQL["paths"], repo_id))]


async def all_names(connection: Connection, repo_id: UUID) -> set[str]:
    """Every key and bucket under which the repository offers something."""
    return {row[0] for row in await connection.fetch(_SQL["names"], repo_id)}


async def _replace_file_rows(
    connection: Connection, repo_id: UUID, changes: Sequence[FileChange], paths: list[str]
) -> None:
    old_values = [row[0] for row in await connection.fetch(_SQL["drop_files"], repo_id, paths)]
    rows = [
        (repo_id, c.path, c.value_hash and bytes.fromhex(c.value_hash), c.problem, c.stale, blind)
        for c in changes
        if c.facts is not None and c.path != REGISTRY_PATH
        for blind in [to_text(c.facts.blind or None)]
    ]
    await copy_rows(connection, "files", rows)
    if kept := [(repo_id, c.path, c.problem, c.stale) for c in changes if c.facts is None]:
        await connection.executemany(_SQL["keep_facts"], kept)
    if any(old_values):
        await connection.execute(_SQL["drop_values"], repo_id, old_values)


async def _load_provides(
    connection: Connection, repo_id: UUID, facts: dict[str, FileFacts]
) -> list[_Filing]:
    buckets = []
    filings: list[_Filing] = []

    def rows() -> Iterator[tuple[object, ...]]:
        for path, file in facts.items():
            for fact in file.provides:
                via, key, component = fact.via, fact.key, fact.component
                traits, detail = to_text(fact.traits), to_text(fact.detail)
                shown = (fact.symbol, fact.version, traits, detail)
                yield repo_id, path, fact.line, via, key, component, *shown
                filings.append((key, via, key, component, traits))
                for bucket in fact.buckets:
                    buckets.append((bucket, repo_id, path, via, key, component, traits))
                    filings.append((bucket, via, key, component, traits))

    await copy_rows(connection, "provides", rows())
    await copy_rows(connection, "buckets", buckets)
    return filings


async def _load_uses(
    connection: Connection, repo: RepoRef, facts: dict[str, FileFacts]
) -> dict[UUID, Question]:
    ids: dict[Question, UUID] = {}

    def rows() -> Iterator[tuple[object, ...]]:
        for path, file in facts.items():
            for use in file.uses:
                question = question_of(repo, use)
                if (key := ids.get(question)) is None:
                    key = ids[question] = id_of(question)
                yield repo.id, path, use.line, key, use.symbol, use.version, to_text(use.detail)

    await copy_rows(connection, "uses", rows())
    return {key: question for question, key in ids.items()}
