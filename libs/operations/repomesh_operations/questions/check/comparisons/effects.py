"""What each comparison is given, and what it says."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from graphcore.trials import Comparison, Provided, Reach, Shift
from graphcore.vocabulary import Certainty
from repomesh_operations.contracts.types import Types
from repomesh_operations.questions.check.model import ChangeKind


class Effect(NamedTuple):
    """How one change bears on one use. Those with the same `change` become one finding."""

    kind: ChangeKind
    # What changed, as a waiver names it, and the change as a sentence.
    subject: str
    change: str
    # The link through which it is felt.
    reach: Reach
    # Where it was made. None if no single fact stands for it.
    place: Provided | None
    # False if the use may well be unharmed.
    is_sure: bool = True
    note: str | None = None
    # The consumer's line and file, if not those of the use.
    line: int | None = None
    path: str | None = None


@dataclass(frozen=True)
class Changed:
    """What the checked changes do to all that is provided."""

    comparison: Comparison
    # The repositories that hold schemas, and neither serve nor call anything.
    schema_only: Set[UUID]
    # What payloads take from shared packages and schemas.
    types: Types

    @cached_property
    def gone_keys(self) -> dict[tuple[UUID, str], Provided]:
        return {(each.repo_id, each.fact.key): each for each in reversed(self.comparison.gone)}

    @cached_property
    def came_keys(self) -> set[tuple[UUID, str]]:
        came = (x for x in self.comparison.came if not getattr(x.fact.traits, "is_renamed", False))
        return {(each.repo_id, each.fact.key) for each in came}

    @cached_property
    def removed(self) -> dict[tuple[UUID, str], Provided]:
        """What is gone with nothing put in its place under the same key."""
        return {keyed: p for keyed, p in self.gone_keys.items() if keyed not in self.came_keys}

    @cached_property
    def undescribed(self) -> dict[str, list[Provided]]:
        """By the key that they listed, the entries that schemas have lost."""
        found = defaultdict(list)
        for each in self.removed.values():
            if key := each.describes:
                found[key].append(each)
        return found


Compare = Callable[[Shift, Changed], Iterable[Effect]]


def is_certain(reach: Reach) -> bool:
    return reach.certainty not in (Certainty.POSSIBLE, Certainty.PROPOSED)


def counterpart(reach: Reach, others: Iterable[Reach]) -> Reach | None:
    """The link of the other state that leads to the same thing, or else to its replacement."""
    there = [other for other in others if other.repo_id == reach.repo_id and other.provides]
    return next((x for x in there if x.key == reach.key), there[0] if there else None)
