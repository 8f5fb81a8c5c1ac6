"""The question and answer of `context`."""

from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from graphcore.model import Model
from repomesh_operations.search.model import Words

MIN_BUDGET = 1536
DEFAULT_BUDGET = 8192
MAX_BUDGET = 2**20


class Mode(StrEnum):
    PLANNING = "planning"
    DEBUG = "debug"
    FIX = "fix"
    REVIEW = "review"
    CHANGE_IMPACT = "change-impact"


class Section(StrEnum):
    TARGET = "target"
    SOURCE = "source"
    MEMBERS = "members"
    RELATED = "related"
    UPSTREAM = "upstream"
    DOWNSTREAM = "downstream"
    CALLEES = "callees"
    CALLEE_SOURCE = "callee-source"
    CALLERS = "callers"
    INDIRECT = "indirect"
    TESTS = "tests"
    OWNERS = "owners"
    REPOS = "repos"


class Reason(StrEnum):
    BUDGET = "over the budget"
    TOO_LONG = "longer than half the budget"
    NOT_AGREED = "another team's text, with no agreed edge"
    NO_TEXT = "its text is not kept, or changed since the scan"
    DISMISSED = "people dismissed the dependency"


class ContextRequest(Model):
    target: str | None = Field(
        default=None,
        min_length=1,
        max_length=1000,
        description="An id, symbol, REPO:PATH, route, topic or repository.",
    )
    task: Words | None = Field(default=None, description="The work in words, in place of a target.")
    repo: str | None = Field(default=None, description="The repository that you work in.")
    mode: Mode = Mode.PLANNING
    budget: int = Field(
        default=DEFAULT_BUDGET, ge=MIN_BUDGET, le=MAX_BUDGET, description="In bytes."
    )

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if bool(self.target) == bool(self.task):
            raise ValueError("give either a target or a task")
        return self


class Item(Model):
    section: Section
    # For an owner, the handle.
    id: str
    repo: str | None = None
    path: str | None = None
    line: int | None = None
    summary: str = ""
    # A whole definition, from `line` on.
    source: str | None = None


class Omitted(Model):
    reason: Reason
    # By section, or `gaps` or `next`.
    counts: dict[str, int]


class NextCall(Model):
    tool: str
    arguments: dict[str, str]


class Pack(Model):
    """Neither as compact JSON nor as Markdown is it longer than its budget."""

    subject: str
    mode: Mode
    budget: int
    # The commit that the graph reflects, for each repository named. None for a plain folder.
    commits: dict[str, str | None]
    # The highest rank first.
    items: list[Item]
    omitted: list[Omitted]
    gaps: list[str]
    next: list[NextCall]
