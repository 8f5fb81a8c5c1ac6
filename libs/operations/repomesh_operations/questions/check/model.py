"""What a check is asked, and what it finds."""

from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Annotated, Any

import msgspec
from pydantic import ConfigDict, Field, PlainSerializer, PlainValidator, StringConstraints

from graphcore.facts.codec import holds_nul
from graphcore.model import Model
from graphcore.trials import Trial
from graphcore.vocabulary import Via
from repomesh_operations.graph.gaps import Gap
from repomesh_operations.history.together import CoChange
from repomesh_operations.questions.rules.model import Rules

WAIVERS_NAME = "repomesh-waivers.yaml"
MAX_REPOS = 100


class Severity(StrEnum):
    """The gravest first."""

    BREAKING = "breaking"
    VIOLATION = "violation"
    UNKNOWN = "unknown"
    UPGRADE_NEEDED = "upgrade-needed"
    WARNING = "warning"
    INFO = "info"
    WAIVED = "waived"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class ChangeKind(StrEnum):
    REMOVED = "removed"
    SIGNATURE = "signature"
    INTERFACE = "interface"
    INPUTS = "inputs"
    PAYLOAD = "payload"
    STRANDED = "stranded"
    DEPENDENCY = "dependency"
    CYCLE = "cycle"
    RULE = "rule"


_Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class Waiver(Model):
    model_config = ConfigDict(extra="forbid")

    # A finding's subject, exactly.
    subject: _Filled
    reason: _Filled
    # The last day on which it holds, in UTC.
    expires: date
    # The repositories whose breaking is accepted. All if empty.
    consumers: list[str] = []

    @property
    def is_in_force(self) -> bool:
        return datetime.now(UTC).date() <= self.expires


class Waivers(Model):
    model_config = ConfigDict(extra="forbid")

    waivers: list[Waiver] = []


def _as_trial(value: object) -> Trial:
    trial = value if isinstance(value, Trial) else msgspec.convert(value, Trial)
    # Encoding refuses half a surrogate pair.
    if holds_nul(msgspec.json.encode(trial)):
        raise ValueError("it holds a NUL character")
    return trial


class CheckedRepo(Model):
    trial: Annotated[
        Trial,
        PlainValidator(_as_trial, json_schema_input_type=dict[str, Any]),
        PlainSerializer(lambda trial: msgspec.to_builtins(trial), return_type=dict[str, Any]),
    ]
    rules: Rules | None = None
    waivers: list[Waiver] = []


class CheckRequest(Model):
    repos: list[CheckedRepo] = Field(min_length=1, max_length=MAX_REPOS)


class Consumer(Model):
    repo: str
    component: str
    path: str
    line: int
    symbol: str | None = None
    owners: list[str] = []
    # The version or ref that it is on, and its manifest's constraint.
    version: str | None = None
    constraint: str | None = None
    environments: list[str] = []
    # Why this use is affected, or why that is not certain.
    note: str | None = None
    # People have vetoed its dependency, and it is there all the same.
    dismissed: bool = False


class Finding(Model):
    severity: Severity
    change: str
    kind: ChangeKind
    via: Via | None = None
    # What changed, as a waiver names it.
    subject: str
    # Where: at the base for what is gone, else at the head.
    repo: str
    path: str | None = None
    line: int | None = None
    consumers: list[Consumer] = []
    consumer_count: int = 0
    # The waiver that accepts it or, unless it is waived, the one that has expired.
    waiver: Waiver | None = None


class Checked(Model):
    findings: list[Finding]
    gaps: list[Gap]
    # The files that usually change with the changed ones, and did not. They fail no check.
    unchanged: list[CoChange] = []
