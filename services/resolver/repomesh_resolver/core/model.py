"""What resolution sees and says. Lines, paths and versions are absent: they change no answer."""

from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts import ProvideTraits, UseTraits
from graphcore.vocabulary import Certainty, HostBasis, Outcome, Role, Scope, Via


class RepoRef(Struct, frozen=True):
    id: UUID
    url: str
    name: str


class Question(Struct, frozen=True):
    repo: RepoRef
    via: Via
    key: str
    component: str
    scope: Scope
    role: Role
    traits: UseTraits | None


class Offer(Struct, frozen=True):
    """What a component provides."""

    repo: RepoRef
    via: Via
    key: str
    component: str
    traits: ProvideTraits | None


class Link(Struct, frozen=True):
    repo_id: UUID
    # None for the repository as a whole.
    component: str | None
    # The provider's key, where it has one.
    key: str
    certainty: Certainty = Certainty.CERTAIN
    environments: tuple[str, ...] = ()
    # The name of a topic whose key has holes, as they were filled.
    name: str | None = None
    # Only the nearest thing: the module of a missing name, or a route under another prefix.
    approximate: bool = False
    # The resolver that presumed it from indirect evidence, which lowers its edge's confidence.
    presumed_by: str | None = None


class Answer(Struct, frozen=True):
    outcome: Outcome
    links: tuple[Link, ...] = ()
    reason: str | None = None
    # The reference whose repository is worth onboarding.
    suggestion: str | None = None
    # Each environment in which it was answered, linked or not, and how its host stands there.
    environments: tuple[tuple[str, HostBasis], ...] = ()


def linked(*links: Link) -> Answer:
    return Answer(Outcome.LINKED, links)


def ambiguous(candidates: list[Link], reason: str) -> Answer:
    links = (replace(link, certainty=Certainty.POSSIBLE) for link in candidates)
    return Answer(Outcome.AMBIGUOUS, tuple(links), reason)
