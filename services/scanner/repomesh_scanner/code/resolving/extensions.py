"""Extension methods: static functions that are called as members of their first parameter."""

import re
from typing import TYPE_CHECKING

from graphcore.code.model import Symbol
from repomesh_scanner.code.model import AS_GENERIC, AS_TYPE, RECEIVER_MARK, Is, Target
from repomesh_scanner.code.resolving import members
from repomesh_scanner.code.resolving.namespaces import extension_key, files_with
from repomesh_scanner.linking.tree import Tree, query

if TYPE_CHECKING:
    from repomesh_scanner.code.resolving.names import FileNames

_RECEIVER = re.compile(rf"\({RECEIVER_MARK}(\w+)([,)<?])")


def receiver_of(names: "FileNames", symbol: Symbol) -> Target | None:
    """The type that a symbol extends, if it is an extension method."""
    if not (written := _RECEIVER.match(symbol.overload)):
        return None
    want = AS_GENERIC if written[2] == "<" else AS_TYPE
    return names.name(symbol.parent, f"{written[1]}/{want}")


def extension_method(names: "FileNames", receiver: Target, label: str) -> Target | None:
    """The repository's one extension method of a name for a value, in a namespace that is open."""
    tree, (name, _, count) = names.tree, label.partition("/")
    by_namespace = _extending_files(tree, receiver.language, name) if count.isdigit() else {}
    if not by_namespace:
        return None
    types = [receiver]
    if receiver.kind in (Is.SYMBOL, Is.INSTANCE):
        types = members.lineage(tree, receiver.language, receiver.place, receiver.name)
    identities = set().union(*map(_identities, types))
    visible = {module.name for module in names.open_modules()}
    found = {
        holder
        for opened in visible
        for path in by_namespace.get(opened, ())
        for namespace, extended, holder in _methods(tree, path, name)
        if namespace == opened and not identities.isdisjoint(_identities(extended))
    }
    return (
        members.member(tree, found.pop(), f"{name}/{int(count) + 1}") if len(found) == 1 else None
    )


def _identities(target: Target) -> set[str]:
    return set(target.import_paths) or {f"{target.place}:{target.name}"}


@query
def _extending_files(tree: Tree, family: str, name: str) -> dict[str, list[str]]:
    """For each namespace that has extension methods of a name, their files."""
    found: dict[str, list[str]] = {}
    for path in files_with(tree, family, extension_key(name)):
        for namespace in dict.fromkeys(each[0] for each in _methods(tree, path, name)):
            found.setdefault(namespace, []).append(path)
    return found


@query
def _methods(tree: Tree, path: str, name: str) -> list[tuple[str, Target, Target]]:
    """The namespace, extended type and class of each extension method of a name in a file."""
    names = members.names_of(tree, path)
    return [
        (names.reading.namespace_of(position), extended, names.symbol(symbol.parent))
        for position, symbol in enumerate(names.reading.symbols)
        if symbol.name.endswith(f".{name}") and (extended := receiver_of(names, symbol))
    ]
