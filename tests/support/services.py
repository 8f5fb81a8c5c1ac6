"""Link and resolve repositories held in dicts, with no store."""

from collections import defaultdict
from types import SimpleNamespace
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from msgspec.structs import replace

from graphcore.facts import Use
from graphcore.vocabulary import Certainty, Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Question, RepoRef
from repomesh_resolver.core.overlay import overlaid
from repomesh_resolver.core.registry import registry_facts
from repomesh_resolver.core.resolve import resolve
from tests.support.linking import link_repo

VIAS = (Via.HTTP, Via.GRPC, Via.GRAPHQL, Via.MESSAGE, Via.DATA)
ORG_ID = uuid5(NAMESPACE_URL, "organisation")


class Found(NamedTuple):
    """A link. Each end is a repository's name, then `/folder` unless it is the root."""

    source: str
    target: str
    key: str
    certainty: Certainty
    environments: tuple


class Resolved:
    def __init__(self, questions, resolutions, names):
        self.answers = {questions[key]: found.answer for key, found in resolutions.items()}
        self.links = {
            Found(
                place(question.repo.name, question.component),
                place(names[link.repo_id], link.component),
                link.key,
                link.certainty,
                link.environments,
            )
            for question, answer in self.answers.items()
            for link in answer.links
        }

    def pairs(self, certainty=Certainty.CERTAIN):
        return {
            (link.source, link.target)
            for link in self.links
            if link.certainty is certainty and link.source != link.target
        }

    @property
    def reasons(self):
        return {answer.reason for answer in self.answers.values() if answer.reason}


def place(repo, component):
    return repo if component in (None, ".") else f"{repo}/{component}"


async def resolve_facts(facts):
    """`facts` maps each repository's name to its provides and uses."""
    repos = {
        name: RepoRef(uuid5(NAMESPACE_URL, name), f"h.dev/acme/{name}", name) for name in facts
    }
    provides, questions = defaultdict(list), {}
    for name, (provided, used) in facts.items():
        repo = repos[name]
        entry = SimpleNamespace(url=repo.url, name=name, former_urls=[], package_names=[])
        provides[repo] += (*registry_facts(name, entry, None, scanned=True), *provided)
        for use in used:
            asked = Question(repo, use.via, use.key, use.component, use.scope, use.role, use.traits)
            if use.via in VIAS:
                questions[asked] = asked

    async def nothing_stored(lookups):
        return {lookup: [] for lookup in lookups}

    resolutions = await resolve(
        questions, Index(ORG_ID), overlaid(nothing_stored, ORG_ID, provides)
    )
    return Resolved(questions, resolutions, {repo.id: name for name, repo in repos.items()})


def facts_of(files, name="app"):
    linked = link_repo(files, f"h.dev/acme/{name}").values()
    return [f for file in linked for f in file.provides], [f for file in linked for f in file.uses]


async def resolve_repos(repos):
    return await resolve_facts({name: facts_of(files, name) for name, files in repos.items()})


def repo(*facts, files=None):
    """The facts of some files, and further ones as a rule on source code would give them."""
    provides, uses = facts_of(files or {})
    for fact in facts:
        (uses if isinstance(fact, Use) else provides).append(
            replace(fact, component=fact.component or ".")
        )
    return provides, uses
