"""What services tell each other. Every event is versioned and keyed by its repository."""

from typing import Annotated, Any, ClassVar, Literal
from uuid import UUID, uuid4

import msgspec
from pydantic import Field, PlainSerializer, PlainValidator

from graphcore.facts import Afresh, FileFacts
from graphcore.history.model import History
from graphcore.model import Edge, Model
from graphcore.vocabulary import Kind


def _as_struct(kind: type[msgspec.Struct]) -> PlainValidator:
    return PlainValidator(
        lambda value: value if isinstance(value, kind) else msgspec.convert(value, kind),
        json_schema_input_type=dict[str, Any],
    )


_AS_OBJECT = PlainSerializer(lambda value: msgspec.to_builtins(value), return_type=dict[str, Any])

Facts = Annotated[FileFacts, _as_struct(FileFacts), _AS_OBJECT]


class Event(Model):
    topic: ClassVar[str]

    version: Literal[1] = 1
    org_id: UUID
    repo_id: UUID
    # The same from a trigger to the edges that it changes.
    correlation_id: str = Field(default_factory=lambda: uuid4().hex)


class ScanRequested(Event):
    topic = "scan.requested"

    rev: str | None = None
    # Skip the request if a scan has begun since the repository was last noted as owing one.
    if_owed: bool = False


class DependencyDetected(Event):
    """One file whose facts differ from those of the scan's base generation."""

    topic = "dependency.detected"

    scan_id: UUID
    path: str
    # None keeps the facts that are stored.
    facts: Facts | None
    # The hash, in hex, of the stored value that holds the file's symbols and local edges.
    value_hash: str | None = None
    # That of the value without its doc comments, which is what a snapshot commits to.
    graph_hash: str | None = None
    problem: str | None = None
    # Whether the facts come from an earlier, readable state of the file.
    stale: bool = False
    # What a first scan would find, where the facts build on another file's stale ones.
    afresh: Annotated[Afresh, _as_struct(Afresh), _AS_OBJECT] | None = None


class ScanCompleted(Event):
    topic = "scan.completed"

    scan_id: UUID
    base_generation: int
    # How many `dependency.detected` events the scan sent.
    file_count: int
    removed_paths: list[str]
    # It sent every file that has facts, so any other stored file is gone.
    is_whole: bool = False
    rev: str | None = None
    commit: str | None = None
    # The files differ from the commit's, or there is no commit.
    dirty: bool = False
    files_read: int = 0


class ScanFailed(Event):
    topic = "scan.failed"

    scan_id: UUID
    base_generation: int
    reason: str


class RepoChanged(Event):
    """A repository was onboarded, edited, renamed, deactivated, reactivated or removed."""

    topic = "repo.changed"


class InferenceRequested(Event):
    topic = "inference.requested"

    run_id: UUID


class InferredEdge(Model):
    to_repo_id: UUID
    kind: Kind
    confidence: float = Field(ge=0, le=1)
    reason: str


class InferenceCompleted(Event):
    """A model's checked claims, or why there are none."""

    topic = "inference.completed"

    run_id: UUID
    edges: list[InferredEdge] = []
    # The confidence from which a claim within one team needs no confirmation.
    threshold: float
    dropped: list[str] = []
    failure: str | None = None


class Job(Event):
    """Work whose result the publisher awaits. The store holds its request."""

    job_id: UUID = Field(default_factory=uuid4)


class CheckRequested(Job):
    """Compare the base and the head of trial scans. `repoId` is that of the first."""

    topic = "check.requested"


class ProofRequested(Job):
    """Prove a link from this repository to another."""

    topic = "proof.requested"


class FsckRequested(Job):
    """Check the whole organisation, whose id stands as `repoId` too."""

    topic = "fsck.requested"


class DiffReceived(Job):
    """Make a trial scan of a diff, on its base commit."""

    topic = "diff.received"


class HistoryRequested(Job):
    """Bring a history up to the last scan's commit. The publisher watches its cursor."""

    topic = "history.requested"


class HistoryDetected(Event):
    """A repository's recent history, less the commits that the one at `base` has."""

    topic = "history.detected"

    # The cursor that it was read from, and the one that it leads to.
    base: str | None
    commit: str
    # All its commits, the newest first. A stored one that is not among them goes.
    window: list[str] = []
    found: Annotated[History, _as_struct(History), _AS_OBJECT] = Field(default_factory=History)
    failure: str | None = None


class EdgeChanged(Event):
    """`before` is null for a new edge, and `after` for a retired one."""

    topic = "edge.changed"

    # Counts the organisation's changes, in commit order and without holes.
    number: int
    from_repo: str
    to_repo: str
    before: Edge | None
    after: Edge | None


def event_types() -> dict[str, type[Event]]:
    """Every event, by topic."""
    found, kinds = {}, [Event]
    for kind in kinds:
        kinds += kind.__subclasses__()
        if "topic" in vars(kind):
            found[kind.topic] = kind
    return found
