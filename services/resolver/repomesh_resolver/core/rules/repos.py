"""Uses that name a repository by its URL."""

from graphcore.identity.keys import repo_key, split_key
from graphcore.vocabulary import Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Question, RepoRef, linked


def repo_at(url: str, index: Index) -> RepoRef | None:
    """The repository that has this canonical URL or, failing that, the only one that had it."""
    repos = [offer.repo for offer in index.find(repo_key(url))]
    holders = [repo for repo in repos if repo.url == url] or repos
    return holders[0] if len(holders) == 1 else None


def resolve_repo(question: Question, index: Index) -> Answer:
    if repo := repo_at(split_key(question.key)[1], index):
        return linked(Link(repo.id, None, question.key))
    return Answer(Outcome.EXTERNAL, suggestion=question.key)
