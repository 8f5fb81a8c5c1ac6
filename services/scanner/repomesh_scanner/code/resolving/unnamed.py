"""Names that may be members: calls inside Java's `new Base() { ... }`, and a switch's cases."""

from typing import TYPE_CHECKING

from graphcore.code.walk import parent_of
from repomesh_scanner.code.model import Target
from repomesh_scanner.code.resolving import members

if TYPE_CHECKING:
    from repomesh_scanner.code.resolving.names import FileNames


def name(names: "FileNames", outer: int, base: int, label: str) -> Target | None:
    """A member of the step `base`, or else what the name means in the scope around."""
    inherited = (owner := names.step(base)) and members.member(names.tree, owner, label, names)
    if inherited and not inherited.is_outside:
        return inherited
    around = names.name(outer, label)
    # What is defined or imported by name is known. An outside base only may have the name.
    if not inherited or (around and not (around.is_outside and around.place)):
        return around
    paths = (*inherited.import_paths, *(around.import_paths if around else ()))
    holders = tuple(parent_of(path)[0] for path in paths)
    return members.one_of(names.language, holders, label.partition("/")[0])
