"""Find the repository that a required package comes from, without guessing."""

from collections.abc import Sequence

from graphcore.facts.packages import Published, Required
from graphcore.identity import keys
from graphcore.identity.keys import Ecosystem
from graphcore.identity.urls import urls_within
from graphcore.vocabulary import Certainty, Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Offer, Question, ambiguous, linked
from repomesh_resolver.core.rules.repos import repo_at


def resolve_package(question: Question, index: Index) -> Answer:
    required = question.traits if isinstance(question.traits, Required) else Required()
    if own := index.find_in(question.repo.id, question.key):
        return _inside(question, own, required)
    if required.local:
        return Answer(Outcome.IGNORED)
    if required.url:
        return _at_url(question, required.url, required.folder, index) or Answer(
            Outcome.EXTERNAL, suggestion=keys.repo_key(required.url)
        )
    # All are asked at once, so that their lookups are loaded in one round.
    answers = [rule(question, index) for rule in (_declared, _published, _in_path, _bare_name)]
    return next(filter(None, answers), Answer(Outcome.EXTERNAL, suggestion=question.key))


def _inside(question: Question, own: Sequence[Offer], required: Required) -> Answer:
    components = {offer.component for offer in own}
    if question.component in components:
        return Answer(Outcome.IGNORED)
    if required.folder in components:
        components = {required.folder}
    links = [Link(question.repo.id, component, question.key) for component in sorted(components)]
    if len(links) > 1:
        return ambiguous(links, "several folders of this repository publish it")
    return linked(*links)


def _at_url(question: Question, url: str, folder: str | None, index: Index) -> Answer | None:
    repo = repo_at(url, index)
    if repo is None:
        return None
    components = {offer.component for offer in index.find_in(repo.id, question.key)}
    component = components.pop() if len(components) == 1 else folder
    return linked(Link(repo.id, component, question.key))


def _declared(question: Question, index: Index) -> Answer | None:
    """`packageNames` come before manifests, so that people can settle an ambiguity with them."""
    names = (question.key, keys.split_key(question.key)[1])
    repos = {offer.repo for name in names for offer in index.find(keys.declared_name_key(name))}
    if len(repos) == 1:
        return _at_url(question, repos.pop().url, None, index)
    links = [Link(repo.id, None, question.key) for repo in sorted(repos, key=lambda r: r.url)]
    return ambiguous(links, "several repositories list it in packageNames") if links else None


def _published(question: Question, index: Index) -> Answer | None:
    offers = [offer for offer in index.find(question.key) if not _traits(offer).private]
    if not offers:
        return None
    # A fork keeps its original's name, and with it the original's address.
    homes = {_traits(offer).source_url for offer in offers} | set(_urls_in_name(question))
    offers = [offer for offer in offers if offer.repo.url in homes] or offers
    links = list(dict.fromkeys(Link(o.repo.id, o.component, o.key) for o in offers))
    if len({link.repo_id for link in links}) > 1:
        return ambiguous(links, "several repositories publish it; add it to one's packageNames")
    return linked(links[0] if len(links) == 1 else Link(links[0].repo_id, None, question.key))


def _in_path(question: Question, index: Index) -> Answer | None:
    """A Go module that its repository no longer declares: an old major version or address."""
    answers = [_at_url(question, url, None, index) for url in _urls_in_name(question)]
    return next(filter(None, answers), None)


def _bare_name(question: Question, index: Index) -> Answer | None:
    if _urls_in_name(question):
        return None
    repos = {offer.repo.id for offer in index.find(keys.bare_name_key(question.key))}
    if len(repos) != 1 or question.repo.id in repos:
        return None
    (repo_id,) = repos
    if index.find_in(repo_id, keys.PUBLISHED):
        return None
    return linked(Link(repo_id, None, question.key, Certainty.PROPOSED))


def _urls_in_name(question: Question) -> list[str]:
    ecosystem, name = keys.split_key(question.key)
    return urls_within(name) if ecosystem == Ecosystem.GO else []


def _traits(offer: Offer) -> Published:
    return offer.traits if isinstance(offer.traits, Published) else Published()
