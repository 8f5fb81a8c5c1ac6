"""What goes into a picture, and the picture itself."""

from enum import StrEnum
from typing import NamedTuple

from graphcore.model import Model
from graphcore.vocabulary import Kind, Status


class Shape(StrEnum):
    REPO = "repo"
    COMPONENT = "component"
    # What an impact was asked for.
    TARGET = "target"
    # These two stand for several: a collapsed group, and the rest of an open one.
    GROUP = "group"
    MORE = "more"


class Member(NamedTuple):
    shape: Shape
    name: str
    group: str
    note: str = ""
    # What the picture is about. It is never collapsed.
    is_subject: bool = False
    is_stale: bool = False


class Place(Model):
    repo: str
    path: str
    line: int
    key: str


class Tie(NamedTuple):
    dependent: Member
    target: Member
    kind: Kind
    status: Status
    place: Place | None = None


class Box(Model):
    shape: Shape
    name: str
    group: str
    # The name, cut to fit.
    label: str
    note: str
    is_subject: bool
    is_stale: bool
    x: int
    y: int
    width: int
    height: int


class Line(Model):
    # Positions in `boxes`.
    dependent: int
    target: int
    kind: Kind
    # The firmest among the edges that it stands for.
    status: Status
    count: int
    # In SVG's notation, from the dependent.
    path: str
    # In a crowded picture, it shows only while one of its ends is pointed at.
    is_minor: bool
    # Only between components, which have no edge to ask about.
    places: list[Place]


class Lane(Model):
    label: str
    y: int
    height: int


class Picture(Model):
    width: int
    height: int
    lanes: list[Lane]
    boxes: list[Box]
    lines: list[Line]
    # The group that is shown member by member while others are collapsed.
    opened: str | None = None
    # The `offset` that shows its next members.
    next: int | None = None
