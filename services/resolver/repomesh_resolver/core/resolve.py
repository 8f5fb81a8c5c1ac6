"""Answer questions."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Set
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from graphcore.vocabulary import Certainty, Outcome, Role, Scope
from repomesh_resolver.core.index import Index, Lookup
from repomesh_resolver.core.model import Answer, Offer, Question
from repomesh_resolver.core.rules import RULES

K = TypeVar("K")

# Returns an entry for every lookup that it is given.
Loader = Callable[[Set[Lookup]], Awaitable[Mapping[Lookup, Iterable[Offer]]]]


class Resolution(NamedTuple):
    answer: Answer
    lookups: Set[Lookup]


def answer(question: Question, index: Index) -> Answer:
    found = RULES[question.via](question, index)
    is_dependency = question.role in (Role.PRODUCTION, Role.TEST) and question.scope not in (
        Scope.INDIRECT,
        Scope.MANAGED,
    )
    if is_dependency:
        return found
    if found.outcome is not Outcome.LINKED:
        return Answer(Outcome.IGNORED)
    return replace(found, links=tuple(replace(x, certainty=Certainty.INERT) for x in found.links))


async def resolve(
    questions: Mapping[K, Question], index: Index, load: Loader
) -> dict[K, Resolution]:
    """Answer in rounds, loading between them what the last round missed."""
    resolved: dict[K, Resolution] = {}
    while len(resolved) < len(questions):
        missing: set[Lookup] = set()
        for key, question in questions.items():
            if key not in resolved:
                index.asked, index.missing = set(), set()
                found = answer(question, index)
                if index.missing:
                    missing |= index.missing
                else:
                    resolved[key] = Resolution(found, index.asked)
        if missing:
            index.load(await load(missing))
    return resolved
