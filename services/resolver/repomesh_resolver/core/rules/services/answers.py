"""Join what each environment made of one use."""

from collections.abc import Iterable

from msgspec.structs import replace

from graphcore.vocabulary import Certainty, HostBasis, Outcome, Role
from repomesh_resolver.core.model import Answer, Link, Question
from repomesh_resolver.core.rules.services.sites import Site

_BEST_FIRST = (Outcome.LINKED, Outcome.AMBIGUOUS, Outcome.UNRESOLVED, Outcome.EXTERNAL)

IGNORED = Answer(Outcome.IGNORED)


def caller_of(question: Question) -> Site:
    return Site(question.repo, question.component)


def link_to(site: Site, key: str, certainty: Certainty = Certainty.CERTAIN) -> Link:
    return Link(site.repo.id, site.folder, key, certainty)


def unresolved(reason: str) -> Answer:
    return Answer(Outcome.UNRESOLVED, reason=reason)


def external(reason: str) -> Answer:
    return Answer(Outcome.EXTERNAL, reason=reason)


def in_environment(environment: str, found: Answer, host: HostBasis = HostBasis.NONE) -> Answer:
    found = replace(found, environments=((environment, host),))
    if not environment:
        return found
    links = tuple(replace(link, environments=(environment,)) for link in found.links)
    return replace(found, links=links)


def joined(answers: Iterable[Answer]) -> Answer:
    found = list(answers)
    best = next((a for outcome in _BEST_FIRST for a in found if a.outcome is outcome), IGNORED)
    environments: dict[Link, set[str]] = {}
    for link in (link for answer in found for link in answer.links):
        places = environments.setdefault(replace(link, environments=()), set())
        places.update(link.environments or ("",))
    links = (
        link if "" in places else replace(link, environments=tuple(sorted(places)))
        for link, places in environments.items()
    )
    answered = {each for answer in found for each in answer.environments}
    return replace(best, links=tuple(links), environments=tuple(sorted(answered)))


def for_role(question: Question, found: Answer) -> Answer:
    """A test talks to a mock as often as to the service, so its calls are no dependency."""
    if question.role is Role.PRODUCTION:
        return found
    if found.outcome is not Outcome.LINKED:
        return IGNORED
    return replace(found, links=tuple(replace(x, certainty=Certainty.INERT) for x in found.links))
