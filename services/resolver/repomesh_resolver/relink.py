"""Bring links, edges and suggestions in line with changed facts."""

from collections.abc import Set
from functools import partial
from uuid import UUID

from graphcore.model import Repo, RepoState
from graphcore.store import Connection
from graphcore.store.edges import Pair, refresh_edges
from graphcore.store.locks import mark_changed
from graphcore.vocabulary import Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Question
from repomesh_resolver.core.resolve import Resolution, resolve
from repomesh_resolver.storage import answers
from repomesh_resolver.storage.facts import Difference
from repomesh_resolver.storage.offers import load_offers

_ASLEEP = Resolution(Answer(Outcome.IGNORED), ())


async def relink(
    connection: Connection,
    repo: Repo,
    difference: Difference,
    correlation_id: str,
    *,
    also_questions: dict[UUID, Question] | None = None,
    also_pairs: Set[Pair] = frozenset(),
) -> int:
    """Answer again just what a change can reach. Returns how many questions that was.

    Needs the organisation's lock.
    """
    org_id = repo.org_id
    gone = await answers.no_longer_asked(
        connection, difference.asked_before - difference.asked.keys()
    )
    stored = await answers.questions_that_looked_up(connection, org_id, repo.id, difference.names)
    stored |= also_questions or {}
    questions = {key: question for key, question in stored.items() if key not in gone}
    for key in await answers.unanswered(connection, difference.asked):
        questions[key] = difference.asked[key]

    # A deactivated repository keeps its questions, and they link to nothing until it is back.
    asleep = None if repo.state is RepoState.ACTIVE else repo.id
    awake = {key: question for key, question in questions.items() if question.repo.id != asleep}
    resolved = await resolve(awake, Index(org_id), partial(load_offers, connection, org_id))
    resolved |= dict.fromkeys(questions.keys() - awake.keys(), _ASLEEP)

    old = await answers.forget(connection, gone | stored.keys())
    new = await answers.save(connection, questions, resolved)
    if suggesting := old.suggesting | new.suggesting:
        await answers.refresh_suggestions(connection, org_id, suggesting)
    await refresh_edges(connection, org_id, old.pairs | new.pairs | also_pairs, correlation_id)
    touched = {repo.id, *(question.repo.id for question in questions.values())}
    await mark_changed(connection, org_id, touched)
    return len(questions)
