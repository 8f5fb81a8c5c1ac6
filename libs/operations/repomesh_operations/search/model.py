"""The question and answer of `search`."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field, StringConstraints

from graphcore.model import Model
from repomesh_operations.graph.gaps import Gap

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class Stage(StrEnum):
    """What ranks the files again after BM25."""

    SIZE = "size"
    WALK = "walk"
    HITS = "hits"


DEFAULT_STAGES = (Stage.SIZE, Stage.WALK)


class SearchRequest(Model):
    query: Words = Field(description="Names, a route, a path or a task in words.")
    repo: str | None = Field(default=None, description="Search this repository alone.")
    limit: int = Field(default=15, ge=1, le=200)
    stages: list[Stage] = Field(
        default=list(DEFAULT_STAGES), max_length=len(Stage), description="Ranking after BM25."
    )


class Hit(Model):
    # `symbol`, `impact` and `context` take it, and for a route or topic `trace` does.
    id: str
    kind: str
    repo: str
    path: str
    line: int
    # Its signature, and the first sentence of its doc comment.
    summary: str
    score: float


class Hits(Model):
    hits: list[Hit]
    gaps: list[Gap]
