"""The base of every model that crosses a boundary, and the models that several services share."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from graphcore.vocabulary import Kind, Source, Status


class Model(BaseModel):
    """Frozen, and camelCase on the wire."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )


class RepoState(StrEnum):
    ACTIVE = "active"
    INACTIVE = "inactive"
    # Its facts are gone. The row stays so that decisions about it outlast re-onboarding.
    REMOVED = "removed"


class Repo(Model):
    id: UUID
    org_id: UUID
    team_id: UUID
    name: str
    url: str
    former_urls: list[str]
    package_names: list[str]
    description: str
    local_path: bytes | None
    state: RepoState
    generation: int
    commit: str | None
    scanned_at: datetime | None
    failure: str | None
    clone_url: str | None = None
    # The server or bundle that its facts come from, if it is not scanned here.
    imported_from: str | None = None
    # The server that says what its team and `packageNames` are.
    synced_from: str | None = None


class Edge(Model):
    """An edge between two repositories, from the dependent."""

    id: UUID
    from_repo_id: UUID
    to_repo_id: UUID
    kind: Kind
    source: Source
    status: Status
    confidence: float
