"""Answer questions."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Set
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from graphcore.facts.services import Lead
from graphcore.vocabulary import Certainty, Outcome, Role, Scope, Via
from repomesh_resolver.core.index import Index, Lookup
from repomesh_resolver.core.model import Answer, Offer, Question
from repomesh_resolver.core.rules import RULES
from repomesh_resolver.core.rules.services.leads.resolve import resolve_lead

K = TypeVar("K")

# Returns an entry for every lookup that it is given.
Loader = Callable[[Set[Lookup]], Awaitable[Mapping[Lookup, Collection[Offer]]]]


class Resolution(NamedTuple):
    answer: Answer
    lookups: tuple[Lookup, ...]


def answer(question: Question, index: Index) -> Answer:
    rule = resolve_lead if isinstance(question.traits, Lead) else RULES[question.via]
    found = rule(question, index)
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
        missed: dict[K, tuple[Lookup, ...]] = {}
        wanted: set[Lookup] = set()
        for key, question in questions.items():
            if key not in resolved:
                index.asked, index.missing = set(), set()
                resolved[key] = Resolution(answer(question, index), tuple(index.asked))
                if index.missing:
                    missed[key] = tuple(index.missing)
                    wanted |= index.missing
        if missed:
            loaded = await load(wanted)
            index.load(loaded)
            # Most of a symbol's lookups find nothing, as they did before they were loaded, so its
            # answer stands. Other rules stop early while something is missing.
            offered = {lookup for lookup, offers in loaded.items() if offers}
            for key, lookups in missed.items():
                if questions[key].via is not Via.SYMBOL or not offered.isdisjoint(lookups):
                    del resolved[key]
    return resolved
