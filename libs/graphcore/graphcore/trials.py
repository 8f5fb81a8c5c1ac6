"""A trial scan of two states of a repository, and how uses fare between them."""

from uuid import UUID

from msgspec import Struct

from graphcore.facts import FileFacts, Provide, Use
from graphcore.facts.services import Described, Route
from graphcore.vocabulary import Certainty, HostBasis, Kind, Source


class Provided(Struct, frozen=True):
    repo_id: UUID
    path: str
    fact: Provide

    @property
    def describes(self) -> str | None:
        """The key that it lists, if it is from a schema or an API document."""
        traits = self.fact.traits
        if isinstance(traits, Described):
            return traits.key
        return self.fact.key if isinstance(traits, Route) and traits.documented else None


class Reach(Struct, frozen=True, omit_defaults=True):
    """A link in one state, with what stands at its end."""

    repo_id: UUID
    component: str | None
    key: str
    certainty: Certainty = Certainty.CERTAIN
    environments: tuple[str, ...] = ()
    approximate: bool = False
    # Empty for a link to a host or a repository that is not known to have what is asked for.
    provides: tuple[Provided, ...] = ()
    # What else serves the use: a class's constructors, the overloads that a method's type inherits,
    # or the registration of an RPC's service.
    companions: tuple[Provided, ...] = ()


class Shift(Struct, frozen=True, omit_defaults=True):
    """A use that exists at the head, and what it reaches in each state."""

    repo_id: UUID
    path: str
    use: Use
    before: tuple[Reach, ...]
    after: tuple[Reach, ...]
    # By environment, in each state: how firmly its host is known.
    hosts_before: dict[str, HostBasis] = {}
    hosts_after: dict[str, HostBasis] = {}
    # What its file asked under the same key at the base. None if the change leaves the file alone.
    earlier: tuple[Use, ...] | None = None
    # What its answer at the base looked at and the head lacks.
    causes: tuple[Provided, ...] = ()
    # For a package or one of its symbols: the consumer's manifest entry, and the head's version.
    requirement: Use | None = None
    version: str | None = None

    @property
    def is_inside(self) -> bool:
        """Whether it is a use of a symbol of its own repository, as in `Trial.inside`."""
        return all(reach.repo_id == self.repo_id for reach in self.before)


class Trial(Struct, frozen=True, omit_defaults=True):
    """Files' facts, in layers: the stored ones, then `shared`, then `base` or `head`."""

    repo_id: UUID
    # The generation whose stored facts lie below. None if `shared` is the whole repository.
    generation: int | None = None
    shared: dict[str, FileFacts] = {}
    base: dict[str, FileFacts] = {}
    head: dict[str, FileFacts] = {}
    # Uses of symbols between the repository's own components, which only the scanner links.
    inside: tuple[Shift, ...] = ()


class EdgeShift(Struct, frozen=True):
    """An edge that rests only on uses which the trials bear on."""

    from_repo_id: UUID
    to_repo_id: UUID
    kind: Kind
    source: Source
    at_base: bool
    # The paths and uses behind it at the head.
    at_head: tuple[tuple[str, Use], ...]


class Comparison(Struct, frozen=True):
    shifts: list[Shift]
    edges: list[EdgeShift]
    # What only one of the states provides, places and versions aside.
    gone: list[Provided]
    came: list[Provided]
    # Whether anything that both provide differs in its detail, such as a signature.
    is_altered: bool


class Diff(Struct, frozen=True):
    """A change for the scanner to apply."""

    base: str
    text: str
    # The paths whose content at the head is to be handed back.
    wanted: tuple[str, ...]


class ScannedDiff(Struct, frozen=True):
    trial: Trial
    # Paths with their causes, as a trial scan gives them.
    unreadable: dict[str, str]
    doubtful: dict[str, str]
    files: dict[str, bytes]
