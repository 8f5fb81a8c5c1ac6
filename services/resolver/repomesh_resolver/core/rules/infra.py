"""Find the repository behind a workflow, a module, a chart or a catalog entity."""

import re
from collections.abc import Sequence

from graphcore.facts.infra import Charted, Sourced
from graphcore.identity.infra import PUBLIC_TERRAFORM_REGISTRIES, source_key, split_module_key
from graphcore.identity.keys import bare_name_key, repo_key
from graphcore.identity.urls import local_url
from graphcore.vocabulary import Certainty, Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Offer, Question, RepoRef, ambiguous, linked
from repomesh_resolver.core.rules.repos import repo_at

# Hosts on which the address names the publisher, and repositories that are plainly public.
_PUBLIC_CHARTS = re.compile(
    r"github\.io|githubusercontent|ghcr\.io|docker\.io|quay\.io|public\.ecr\.aws|k8s\.io"
    r"|bitnami|helm\.sh|^@?(stable|incubator)$"
)


def resolve_source(question: Question, index: Index) -> Answer:
    source = question.traits
    assert isinstance(source, Sourced)
    certainty = Certainty.POSSIBLE if source.tentative else Certainty.CERTAIN
    repos = [repo_at(url, index) for url in (source.url, source.fallback_url) if url]
    if repo := next(filter(None, repos), None):
        return _link_into(repo, source.path, question, index, certainty)
    # A folder with no origin can only be matched by its name, and by having what is asked for.
    repo = repo_at(local_url(source.url.rpartition("/")[2]), index)
    if repo and index.find_in(repo.id, source_key(repo.url, source.path)):
        certainty = certainty if source.tentative else Certainty.PROPOSED
        return _link_into(repo, source.path, question, index, certainty)
    return Answer(Outcome.EXTERNAL, suggestion=repo_key(source.url))


def _link_into(
    repo: RepoRef, path: str | None, question: Question, index: Index, certainty: Certainty
) -> Answer:
    """What is asked for may exist only at the ref that is asked for. The link holds anyway."""
    key = source_key(repo.url, path)
    offers = [offer for offer in index.find_in(repo.id, key) if offer.via is question.via]
    component = offers[0].component if offers else None
    if repo == question.repo and component in (None, question.component):
        return Answer(Outcome.IGNORED)
    return linked(Link(repo.id, component, key, certainty))


def resolve_terraform(question: Question, index: Index) -> Answer:
    """Registries require the name `terraform-SYSTEM-NAME` or `terraform-provider-NAME`."""
    if isinstance(question.traits, Sourced):
        return resolve_source(question, index)
    (host, namespace, name, *system), folder = split_module_key(question.key)
    conventional = f"terraform-{system[0] if system else 'provider'}-{name}"
    certainty = Certainty.CERTAIN
    if host in PUBLIC_TERRAFORM_REGISTRIES:
        repos = list(filter(None, [repo_at(f"github.com/{namespace}/{conventional}", index)]))
        if not repos:
            repos = list(filter(None, [repo_at(local_url(conventional), index)]))
            certainty = Certainty.PROPOSED
    else:
        # A private registry's namespace need not be that of the git host.
        named = [offer.repo for offer in index.find(bare_name_key(conventional))]
        # GitLab names a module after its project.
        prefix = f"{host}/{namespace}/"
        projects = [
            o.repo for o in index.find(bare_name_key(name)) if o.repo.url.startswith(prefix)
        ]
        repos = [repo for repo in named if f"/{namespace}/" in repo.url] or named
        repos = repos or [r for r in projects if index.find_in(r.id, source_key(r.url, folder))]
    if len(repos) > 1:
        links = [Link(repo.id, None, source_key(repo.url, folder)) for repo in repos]
        return ambiguous(links, "several repositories have the name that the registry requires")
    if repos:
        return _link_into(repos[0], folder, question, index, certainty)
    return Answer(Outcome.EXTERNAL, suggestion=question.key)


def resolve_helm(question: Question, index: Index) -> Answer:
    """Charts have common names, so the chart repository's address must speak for the provider."""
    if isinstance(question.traits, Sourced):
        return resolve_source(question, index)
    assert isinstance(question.traits, Charted)
    registry = question.traits.registry
    offers = [
        offer
        for offer in index.find(question.key)
        if (offer.repo, offer.component) != (question.repo, question.component)
    ]
    if owned := [offer for offer in offers if _owns(offer.repo, registry)]:
        named = [
            offer for offer in owned if offer.repo.url.rpartition("/")[2] in registry.split("/")
        ]
        return choose(question, named or owned, Certainty.CERTAIN)
    if _PUBLIC_CHARTS.search(registry):
        offers = []
    # A chart that wraps its namesake does not make it the provider.
    return choose(question, [o for o in offers if o.repo != question.repo], Certainty.PROPOSED)


def _owns(repo: RepoRef, registry: str) -> bool:
    host, owner, *_ = repo.url.split("/")
    if owner and owner in re.split("[./@]", registry):
        return True
    # An organisation with a git host of its own keeps its registry under the same domain.
    domain = host.partition(".")[2]
    return "." in domain and registry.partition("/")[0].endswith(f".{domain}")


def resolve_entity(question: Question, index: Index) -> Answer:
    offers = index.find_in(question.repo.id, question.key) or index.find(question.key)
    return choose(question, offers, Certainty.CERTAIN)


def choose(question: Question, offers: Sequence[Offer], certainty: Certainty) -> Answer:
    """Link to the one repository among the offers, and never to the first of several."""
    links = list(dict.fromkeys(Link(o.repo.id, o.component, o.key, certainty) for o in offers))
    if not links:
        return Answer(Outcome.EXTERNAL, suggestion=question.key)
    if len({link.repo_id for link in links}) > 1:
        return ambiguous(links, "several repositories provide it")
    others = [
        x for x in links if (x.repo_id, x.component) != (question.repo.id, question.component)
    ]
    return linked(*others) if others else Answer(Outcome.IGNORED)
