"""Questions about source code, for the linking of other readers.

All answers are recorded by the tree, so their askers are relinked when one changes. None
parses a file again: they use its cached reading.
"""

from collections.abc import Iterator
from contextlib import suppress

from graphcore.code.model import FILE, SITE, EdgeKind, plain_name
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.languages import language_of, production_sources, reading_of
from repomesh_scanner.code.model import Is, Op, Reading, Target
from repomesh_scanner.code.resolving import members
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.code.resolving.namespaces import imported_everywhere
from repomesh_scanner.linking.tree import Tree, query

_CALLING, _NAME = (EdgeKind.CALLS, EdgeKind.USES_DECORATOR), int(Op.NAME)


def resolve_name(tree: Tree, path: str, name: str, inside: str = "") -> Target | None:
    """What a dotted name means in a file, or inside one of its symbols. Locals are not seen."""
    first, *rest = name.split(".")
    with suppress(RecursionError):
        target = _meaning(tree, path, first, inside)
        for part in rest:
            target = target and members.member(tree, target, part)
        return target
    return None


@query
def _meaning(tree: Tree, path: str, name: str, inside: str) -> Target | None:
    names = FileNames(tree, path)
    return names.name(next(iter(names.reading.named(inside)), FILE), name)


def member_of(tree: Tree, target: Target, name: str) -> Target | None:
    with suppress(RecursionError):
        return members.member(tree, target, name)
    return None


def ancestry_of(tree: Tree, target: Target) -> list[Target]:
    """A target, then its declared type or value, then their bases, outside ones included.

    So a field declared as `RestTemplate`, or a class that extends it, has that in its ancestry.
    """
    if target.kind in (Is.SYMBOL, Is.INSTANCE, Is.SUPER):
        with suppress(RecursionError):
            return members.lineage(tree, target.language, target.place, target.name)
    return [target]


def imported_paths(tree: Tree, path: str) -> list[str]:
    """All that a file imports, as written, with what its project imports for every file."""
    language = language_of(path)
    imports = list(reading_of(tree, path).imports)
    if language.has_global_imports:
        imports += imported_everywhere(tree, language.family, tree.component_of(path))
    return list(dict.fromkeys(dotted(each.module, each.name) for each in imports))


def names_in(reading: Reading) -> set[str]:
    """The last name of everything that a file calls or refers to, where its start is known."""
    return {label.partition("/")[0] for _, _, label in reading.steps}


@query
def callers_of(tree: Tree, path: str, name: str) -> list[tuple[str, str, int]]:
    """The path, enclosing symbol and line of each call of a function or class in production code.

    A call through a base type or interface is a call of that one's method, not of this.
    """
    short_name = plain_name(name).rpartition(".")[2]
    return [
        (other, caller, line)
        for other in _files_calling(tree, language_of(path).family, short_name)
        for target, caller, line in calls_named(tree, other, short_name)
        if target.place == path and _may_be(target.name, name)
    ]


def _may_be(called: str, name: str) -> bool:
    exact = called == name or called.endswith("(*)") or "(" not in name
    return exact and plain_name(called) == plain_name(name)


@query
def calls_named(tree: Tree, path: str, short_name: str) -> list[tuple[Target, str, int]]:
    """The target, enclosing symbol and line of each call of one name in a file."""
    names, found = FileNames(tree, path), []
    symbols = names.reading.symbols
    for _, step, sites in (call for call in _calls(names.reading) if call[0] == short_name):
        with suppress(RecursionError):
            if target := names.step(step):
                for owner, line in SITE.iter_unpack(sites):
                    found.append(
                        (target, "" if owner == FILE else symbols[owner].unique_name, line)
                    )
    return found


def _calls(reading: Reading) -> Iterator[tuple[str, int, bytes]]:
    renamed = {each.alias: each.name for each in reading.imports if each.name != "default"}
    for mention in reading.mentions:
        if mention.kind in _CALLING:
            op, _, label = reading.steps[mention.step]
            name = label.partition("/")[0]
            original = renamed.get(name) if op == _NAME else None
            yield (original or name).rpartition(".")[2], mention.step, mention.packed_sites


@query
def _files_calling(tree: Tree, family: str, short_name: str) -> list[str]:
    return _call_index(tree, family).get(short_name, [])


@query
def _call_index(tree: Tree, family: str) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in production_sources(tree, family):
        for name in _called_names(tree, path):
            index.setdefault(name, []).append(path)
    return index


@query
def _called_names(tree: Tree, path: str) -> list[str]:
    return sorted({name for name, _, _ in _calls(reading_of(tree, path))})
