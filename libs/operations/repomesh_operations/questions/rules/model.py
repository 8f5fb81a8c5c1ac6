"""The rules, as their file spells them, and what breaks them."""

from typing import Annotated, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from graphcore.model import Model
from graphcore.vocabulary import Kind
from repomesh_operations.graph.edges import ShownEdge

_listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

# A glob for a repository's name, or after `team:` for its team's name or one of its owners.
Selectors = Annotated[list[str], _listed, Field(min_length=1, max_length=1000)]


class _Strict(Model):
    # A misspelt key would otherwise make a rule that never fails.
    model_config = ConfigDict(extra="forbid")


class _Rule(_Strict):
    # All kinds of edge if empty.
    kinds: Annotated[list[Kind], _listed] = []
    reason: str | None = None


class PairRule(_Rule):
    from_: Selectors = Field(serialization_alias="from", validation_alias="from")
    to: Annotated[list[str], _listed, Field(max_length=1000)]


class CycleRule(_Rule):
    among: Selectors = ["*"]


class Rules(_Strict):
    forbidden: list[PairRule] = []
    # A repository that any of these names in `from` may depend only on what those name in `to`.
    allowed: list[PairRule] = []
    # Lifts the other rules for the edges that it names.
    exceptions: list[PairRule] = []
    no_cycles: Annotated[
        list[CycleRule],
        BeforeValidator(lambda value: [{}] * value if isinstance(value, bool) else value),
    ] = Field(default=[], alias="no-cycles")

    @model_validator(mode="after")
    def _has_a_rule(self) -> Self:
        if not (self.forbidden or self.allowed or self.no_cycles):
            raise ValueError("give at least one of forbidden, allowed and no-cycles")
        return self


class Violation(Model):
    # The rule's place in the file, such as `forbidden[0]`.
    rule: str
    message: str
    reason: str | None
    edges: list[ShownEdge]
