"""What is compared."""

from typing import NamedTuple


class Reference(NamedTuple):
    """A line of one repository names a definition in another. Paths start with the repository."""

    path: str
    line: int
    target_path: str
    name: str


class Oracle(NamedTuple):
    # Each reference, and whether it is an imported name or a dotted path that starts with one.
    references: dict[Reference, bool]
    # The files that the tool looked at.
    paths: set[str]
