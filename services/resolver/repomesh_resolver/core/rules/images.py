"""Find the repository that builds and pushes an image."""

import re
from collections.abc import Sequence

from graphcore.facts.infra import Built
from graphcore.identity.infra import ANY_REGISTRY, BUILDS_IMAGE, image_bucket
from graphcore.identity.keys import bare_name_key, split_key
from graphcore.identity.urls import urls_within
from graphcore.vocabulary import Certainty, Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Offer, Question, linked
from repomesh_resolver.core.rules.infra import choose
from repomesh_resolver.core.rules.repos import repo_at

# Anyone publishes on these, so an equal last name says nothing there.
_SHARED_REGISTRY = re.compile(
    r"ghcr\.io|quay\.io|(.*\.)?gcr\.io|public\.ecr\.aws|mcr\.microsoft\.com|registry\.k8s\.io"
    r"|registry\.gitlab\.com|.*\.(redhat\.com|elastic\.co)|cgr\.dev|nvcr\.io"
)


def resolve_image(question: Question, index: Index) -> Answer:
    name = split_key(question.key)[1]
    namesakes = index.find(image_bucket(question.key))
    exact = [offer for offer in namesakes if offer.key == question.key]
    own = [offer for offer in exact if offer.repo == question.repo]
    # With no namespace it is an official image, unless it is built right here.
    if "/" not in name:
        return choose(question, own, Certainty.CERTAIN) if own else _unqualified(question, exact)
    similar = [offer for offer in namesakes if offer not in exact and _may_be(name, offer)]
    sure = [offer for offer in similar if _must_be(name, offer)]
    for offers in (_pushed(exact), own, _pushed(sure)):
        if offers:
            return choose(question, offers, Certainty.CERTAIN)
    if answer := _in_project_registry(question, name, index):
        return answer
    if named := list(filter(_is_namesake, (*exact, *sure))):
        return choose(question, named, Certainty.CERTAIN)
    if exact or similar:
        return choose(question, exact or _pushed(similar) or similar, Certainty.PROPOSED)
    return _by_repository_name(question, name, index)


def _pushed(offers: Sequence[Offer]) -> list[Offer]:
    return [offer for offer in offers if isinstance(offer.traits, Built) and offer.traits.pushed]


def _is_namesake(offer: Offer) -> bool:
    """Whether the image is named after the repository that builds it."""
    return offer.repo.url.rpartition("/")[2] == split_key(offer.key)[1].rpartition("/")[2]


def _unqualified(question: Question, exact: Sequence[Offer]) -> Answer:
    """Another repository may have built it on the same machine."""
    return choose(question, list(filter(_is_namesake, exact)), Certainty.PROPOSED)


def _may_be(name: str, offer: Offer) -> bool:
    """Whether two names can be equal, when one has a registry that is not known."""
    offered = split_key(offer.key)[1]
    if name.startswith(ANY_REGISTRY) and f"/{offered}".endswith(name[1:]):
        return True
    if not offered.startswith(ANY_REGISTRY) or not f"/{name}".endswith(offered[1:]):
        return False
    return _is_private(name) or _must_be(name, offer) or _is_namesake(offer)


def _must_be(name: str, offer: Offer) -> bool:
    offered = split_key(offer.key)[1]
    if name.startswith(ANY_REGISTRY):
        return name.count("/") > 1
    owner = offer.repo.url.split("/")[1]
    is_whole_path = _is_private(name) and name.partition("/")[2] == offered[len(ANY_REGISTRY) :]
    return is_whole_path or offered.count("/") > 1 or owner in name.split("/")[:-1]


def _is_private(name: str) -> bool:
    host = name.partition("/")[0]
    return ("." in host or ":" in host) and not _SHARED_REGISTRY.fullmatch(host)


def _in_project_registry(question: Question, name: str, index: Index) -> Answer | None:
    """GitLab keeps an image under the path of the project that it belongs to."""
    host, _, path = name.partition("/")
    host = host.partition(":")[0].removeprefix("registry.")
    if "gitlab" not in host:
        return None
    repo = next(filter(None, [repo_at(u, index) for u in urls_within(f"{host}/{path}")]), None)
    if repo == question.repo:
        return Answer(Outcome.IGNORED)
    return linked(Link(repo.id, None, question.key)) if repo else None


def _by_repository_name(question: Question, name: str, index: Index) -> Answer:
    """`owner/name` is that of a repository with a Dockerfile, whose push was not found."""
    ending = "/" + "/".join(name.split("/")[-2:])
    repos = [o.repo for o in index.find(bare_name_key(name)) if o.repo.url.endswith(ending)]
    if repos == [question.repo]:
        return Answer(Outcome.IGNORED)
    if len(repos) == 1 and index.find_in(repos[0].id, BUILDS_IMAGE):
        # Only on GitHub's own registry is the namespace sure to be the repository's owner.
        is_sure = (name, repos[0].url) == (f"ghcr.io{ending}", f"github.com{ending}")
        certainty = Certainty.CERTAIN if is_sure else Certainty.PROPOSED
        return linked(Link(repos[0].id, None, question.key, certainty))
    return Answer(Outcome.EXTERNAL, suggestion=question.key)
