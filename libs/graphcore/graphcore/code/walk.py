"""Follow an import path through re-exports, bases and result types to its definition."""

from collections.abc import Callable
from typing import NamedTuple

from graphcore.facts.symbols import Exported
from graphcore.identity.symbols import dotted

# The lookups that one walk may make. It bounds cycles that grow the path as they go round.
MAX_LOOKUPS = 300


class Reached(NamedTuple):
    import_path: str
    traits: Exported


class Walk:
    """`find` gives the traits of what is provided under an import path, or None."""

    def __init__(self, find: Callable[[str], Exported | None]) -> None:
        self._find = find
        self._lookups = 0
        self._open: set[tuple[str, ...]] = set()

    def reach(self, import_path: str) -> Reached | None:
        """The definition behind a path, or the last re-export of one that nobody provides."""
        if (import_path,) in self._open or self._lookups > MAX_LOOKUPS:
            return None
        self._open.add((import_path,))
        try:
            if found := self._exactly(import_path):
                return found
            prefix, name = parent_of(import_path)
            owner = self.reach(prefix) if prefix else None
            return owner and self._member(owner, name)
        finally:
            self._open.remove((import_path,))

    def default_of(self, reached: Reached) -> Reached:
        """For a module with a default export, that."""
        for _ in range(MAX_LOOKUPS):
            is_module = reached.traits.is_module and reached.import_path.endswith("#")
            default = self._exactly(f"{reached.import_path}default") if is_module else None
            if default is None:
                break
            reached = default
        return reached

    def _exactly(self, import_path: str) -> Reached | None:
        self._lookups += 1
        traits = self._find(import_path) if self._lookups <= MAX_LOOKUPS else None
        if traits is None:
            return None
        return next(filter(None, map(self.reach, traits.same_as)), Reached(import_path, traits))

    def _member(self, owner: Reached, name: str) -> Reached | None:
        if (owner.import_path, name) in self._open:
            return None
        self._open.add((owner.import_path, name))
        try:
            if found := self._exactly(dotted(owner.import_path, name)):
                return found
            bases = filter(None, map(self.reach, owner.traits.inherits))
            return next(filter(None, (self._member(base, name) for base in bases)), None)
        finally:
            self._open.remove((owner.import_path, name))


def parent_of(import_path: str) -> tuple[str, str]:
    """The path of what holds the last name of a path, and that name."""
    module, mark, names = import_path.rpartition("#")
    outer, _, name = names.rpartition(".")
    return (module + mark + outer, name) if names else ("", import_path)
