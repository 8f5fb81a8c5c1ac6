"""The question and answer of `impact`."""

from collections import Counter
from dataclasses import dataclass, field

from pydantic import Field

from graphcore.model import Model
from graphcore.vocabulary import Role
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.graph.owners import Notified


class ImpactRequest(Model):
    target: str
    # How many hops to follow. All of them if unset.
    depth: int | None = Field(default=None, ge=1)
    # Leave out the service links that hold only in other environments.
    env: str | None = None
    # The most places to list, shared out among the repositories. `notify` still covers all.
    limit: int | None = Field(default=None, ge=1)


# No model, since a hub's answer has one for every repository and a model is five times slower.
@dataclass(slots=True)
class Affected:
    """A place that a change can reach."""

    repo: str
    component: str | None
    # The place of the use. An edge that a person declared has none.
    path: str | None
    line: int | None
    symbol: str | None
    depth: int
    # What leads here, from the target to the thing that this place uses.
    through: list[str]
    owners: list[str]
    via: str
    key: str | None
    # The version that the consumer asks for.
    version: str | None
    scope: str
    # Not certain: it rests on an ambiguous use, or on an edge that waits for confirmation.
    possible: bool
    # People dismissed the pair's edge, but the code still states it.
    dismissed: bool
    # Those in which a service link holds. Empty if it holds in all.
    environments: list[str] = field(default_factory=list)
    # For the impact of a symbol or file: all the lines in `symbol`, the first of which is `line`;
    # how that line depends on the last of `through`; the role of the file; the id of the node.
    lines: list[int] = field(default_factory=list)
    relation: str | None = None
    role: str | None = None
    node: str | None = None


class Impact(Model):
    target: str
    affected: list[Affected]
    gaps: list[Gap]
    notify: list[Notified] = []


def in_turns(affected: list[Affected]) -> list[Affected]:
    """Repositories take turns, so that a heavy user hides no other. Tests and doubts come last."""
    seen: Counter[tuple[str, bool]] = Counter()
    turns = []
    for each in affected:
        is_minor = each.possible or each.role not in (None, Role.PRODUCTION)
        turns.append(((is_minor, seen[each.repo, is_minor]), each))
        seen[each.repo, is_minor] += 1
    return [each for _, each in sorted(turns, key=lambda turn: turn[0])]
