"""Parsers of data formats that keep line numbers and are safe on hostile input.

Each raises `Malformed`, whose message gives a cause and a position and never quotes the file.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from repomesh_scanner.reader import Unreadable

T = TypeVar("T")

MAX_DEPTH = 100


class Malformed(Exception):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"{cause} at line {line}" if line else cause)


def too_deep(line: int | None = None) -> Malformed:
    return Malformed(f"nested more than {MAX_DEPTH} levels deep", line)


def or_unreadable(read: Callable[[bytes], T]) -> Callable[[bytes], T | Unreadable]:
    """Make a reader's `read` from a function that raises `Malformed`."""

    @wraps(read)
    def guarded(content: bytes) -> T | Unreadable:
        try:
            return read(content)
        except Malformed as error:
            return Unreadable(str(error))

    return guarded
