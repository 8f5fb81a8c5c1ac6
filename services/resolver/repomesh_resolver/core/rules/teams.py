"""The edge that a CODEOWNERS handle gives, if any."""

from graphcore.vocabulary import Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Question, linked


def resolve_handle(question: Question, index: Index) -> Answer:
    """It must be another team's, and pick out a repository: its only one, or the one so named."""
    repos = [offer.repo for offer in index.find(question.key)]
    if question.repo in repos:
        return Answer(Outcome.IGNORED)
    if len(repos) > 1:
        name = question.key.rpartition("/")[2].rpartition("@")[2]
        repos = [repo for repo in repos if repo.url.rpartition("/")[2] == name]
    if len(repos) != 1:
        return Answer(Outcome.IGNORED)
    return linked(Link(repos[0].id, None, question.key))
