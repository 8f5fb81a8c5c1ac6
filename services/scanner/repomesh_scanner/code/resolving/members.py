"""The members of modules, types and values, and the results of calls.

Each answer from another file is a query of its own, so an edit relinks only the files for which
one changes. A cycle raises RecursionError, which only the outermost caller handles: that keeps
every stored answer independent of the order of asking.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from graphcore.code.model import FILE, Symbol, SymbolKind, plain_name
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.languages import FAMILIES, language_of, reading_of
from repomesh_scanner.code.model import AS_TYPE, OUTSIDE, STAR, TYPE_KINDS, Is, Target

# Names lead to members, and members to the names of other files.
from repomesh_scanner.code.resolving import names as _file_names
from repomesh_scanner.code.resolving.choice import choose, choose_as_written
from repomesh_scanner.code.resolving.namespaces import (
    extension_key,
    files_with,
    homes,
    is_declared,
    namespace_key,
    root_key,
)
from repomesh_scanner.linking.tree import Tree, query

if TYPE_CHECKING:
    from repomesh_scanner.code.resolving.names import FileNames

# Past this, a chain of members outside the repository is no longer followed.
MAX_OUTSIDE_PATH = 240

# Looking a member up on its enum costs as much as the rest of a step.
_SYMBOL, _SUPER, _NAMESPACE, _EXTERNAL = Is.SYMBOL, Is.SUPER, Is.NAMESPACE, Is.EXTERNAL
_FUNCTION, _VARIABLE = SymbolKind.FUNCTION, SymbolKind.VARIABLE


def member(
    tree: Tree, target: Target, label: str, home: "FileNames | None" = None
) -> Target | None:
    """`home` has the names of a file that the asker has read, and so needs no query for."""
    kind, family, place, name = target.kind, target.language, target.place, target.name
    if kind in OUTSIDE:
        label = label.partition("/")[0]
        if kind == Is.PACKAGE and (found := FAMILIES[family].submodule(tree, target, label)):
            return found
        name = dotted(name, label)
        if len(name) > MAX_OUTSIDE_PATH:
            return None
        return Target(_EXTERNAL, family, place, name, target.is_generic)
    if kind == _NAMESPACE:
        language, short_name = FAMILIES[family], label.partition("/")[0]
        if language.shares_namespaces and is_declared(tree, family, short_name):
            return _in_namespace(tree, family, place, name, label)
        return language.submodule(tree, target, short_name)
    if home and home.path == place:
        own = None if kind == _SUPER else own_member(home, name, label)
        found = own or _inherited_member(home, name, label, home.inherited(name))
        return found or (None if name else _added_to_root(home, label))
    if kind == _SUPER:
        return _inherited_member(names_of(tree, place), name, label, _inherited(tree, place, name))
    return _member(tree, place, name, label)


def result(tree: Tree, target: Target, home: "FileNames | None" = None) -> Target | None:
    """What calling a target gives. Outside the repository, a call leaves no mark on the path."""
    kind, place, name = target.kind, target.place, target.name
    if kind == _SYMBOL:
        return (
            _own_result(home, name) if home and home.path == place else _result(tree, place, name)
        )
    if kind in (_EXTERNAL, _SUPER):
        return target
    if kind == Is.PACKAGE:
        return target.as_kind(Is.EXTERNAL)
    if kind == Is.FILE and (default := callee(tree, target)).kind != Is.FILE:
        return result(tree, default, home)
    return None


def callee(tree: Tree, target: Target) -> Target:
    """What is run when a target is called: for a CommonJS module, the value that it exports."""
    if target.kind == Is.FILE and FAMILIES[target.language].lists_exports:
        return member(tree, target, "default") or target
    return target


def one_of(language: Language, prefixes: tuple[str, ...], name: str) -> Target | None:
    """A name that can only come from one of these places outside the repository."""
    if prefixes and (joined := _joined(prefixes))[1] + len(name) < MAX_OUTSIDE_PATH:
        return Target(_EXTERNAL, language.family, joined[0], name)
    fitting = tuple(each for each in prefixes if len(each + name) < MAX_OUTSIDE_PATH)
    return one_of(language, fitting, name) if fitting else None


@lru_cache(maxsize=1024)
def _joined(prefixes: tuple[str, ...]) -> tuple[str, int]:
    """As a target's place, and the length of the longest. The names of a file share a few."""
    return " ".join(dict.fromkeys(prefixes)), max(map(len, prefixes))


def names_of(tree: Tree, path: str) -> "FileNames":
    return _file_names.FileNames(tree, path)


@query
def _result(tree: Tree, path: str, name: str) -> Target | None:
    return _own_result(names_of(tree, path), name)


def _own_result(names: "FileNames", name: str) -> Target | None:
    positions = names.reading.named(name)
    kinds = [names.reading.symbols[position].kind for position in positions]
    if _FUNCTION in kinds:
        return names.value(positions)
    if _VARIABLE not in kinds:
        return Target(Is.INSTANCE, names.language.family, names.path, name)
    value = names.value(positions)
    return value and result(names.tree, value)


@query
def _member(tree: Tree, path: str, name: str, label: str) -> Target | None:
    names = names_of(tree, path)
    own = own_member(names, name, label)
    found = own or _inherited_member(names, name, label, _inherited(tree, path, name))
    return found or (None if name else _added_to_root(names, label))


def _added_to_root(root: "FileNames", label: str) -> Target | None:
    """What any file of a package adds to its root file, as Rust's `#[macro_export]` does."""
    tree, language = root.tree, root.language
    name, _, want = label.partition("/")
    if not language.root_decorator or want == AS_TYPE:
        return None
    for path in files_with(tree, language.family, root_key(name)):
        if language.root_of(tree, path) == root.path:
            symbol = reading_of(tree, path).decorated_with(language.root_decorator)[name]
            return Target(_SYMBOL, language.family, path, symbol.unique_name)
    return None


def _inherited_member(
    names: "FileNames", name: str, label: str, bases: list[Target]
) -> Target | None:
    """Look in all that a symbol or file inherits from, and last outside the repository."""
    tree = names.tree
    if len(bases) == 1 and bases[0].kind == _SYMBOL and bases[0].place != names.path:
        # The commonest case, whose answer all the subclasses of one base share.
        return member(tree, bases[0], label)
    if not bases:
        return None
    reading = names.reading
    if bases[0].is_generic and any(
        reading.symbols[p].kind is _VARIABLE for p in reading.named(name)
    ):
        # Its type's name stays apart from the namespaces, so that it is still known as generic.
        return member(tree, bases[0], label)
    if not all(base.is_outside for base in bases):
        bases = lineage(tree, names.language.family, names.path, name)[1:]
    maybe: list[str] = []
    for base in bases:
        if base.is_outside:
            maybe += base.import_paths
        elif base.kind == _NAMESPACE:
            if (found := member(tree, base, label)) and not found.is_outside:
                return found
        elif base.place == names.path:
            if found := own_member(names, base.name, label):
                return found
        elif found := defined(tree, base.place, base.name, label):
            return found
    return one_of(names.language, tuple(maybe), label.partition("/")[0])


@query
def defined(tree: Tree, path: str, name: str, label: str) -> Target | None:
    return own_member(names_of(tree, path), name, label)


@query
def _in_namespace(tree: Tree, family: str, place: str, namespace: str, label: str) -> Target | None:
    language = FAMILIES[family]
    name, _, want = label.partition("/")
    full_name = dotted(namespace, name)
    for path in homes(tree, family, place, full_name):
        if found := choose_as_written(language_of(path), path, reading_of(tree, path), name, want):
            return found
    if files_with(tree, family, namespace_key(full_name)):
        return Target(Is.NAMESPACE, family, place, full_name)
    return language.submodule(tree, Target(Is.NAMESPACE, family, place, namespace), name)


def own_member(home: "FileNames", owner: str, label: str) -> Target | None:
    """What a symbol, or with no name a file, defines itself."""
    if not owner:
        return _in_file(home, label)
    tree, language = home.tree, home.language
    name, _, want = label.partition("/")
    for path, part in _parts(home, owner):
        reading = home.reading if path == home.path else reading_of(tree, path)
        if positions := reading.positions.get(qualified := f"{part}.{name}"):
            parent = reading.symbols[positions[0]].parent
            is_local = parent != FILE and reading.symbols[parent].kind is _FUNCTION
            if not is_local and (found := choose(language, path, reading, qualified, want)):
                return found
    for scope in home.reading.positions.get(owner, ()) if language.module_names else ():
        if home.reading.symbols[scope].kind is SymbolKind.MODULE:
            return home.declared(scope, label)
    return (
        _declared_apart(home, f"{owner}.{name}", want) if language.declares_members_apart else None
    )


def _declared_apart(home: "FileNames", qualified: str, want: str) -> Target | None:
    """A member that another file of the namespace declares for a type, as Go's methods are."""
    tree, language = home.tree, home.language
    namespace = language.namespace_name(home.path, home.reading.namespace)
    for path in files_with(tree, language.family, dotted(namespace, qualified)):
        return choose(language, path, reading_of(tree, path), qualified, want)
    return None


def _in_file(names: "FileNames", label: str) -> Target | None:
    module, name = names.language.file(names.path), label.partition("/")[0]
    if not names.language.lists_exports:
        return names.declared(FILE, label) or names.language.submodule(names.tree, module, name)
    if name in names.reading.exports:
        return names.step(names.reading.exports[name])
    for imported in names.reading.imports:
        if imported.export == name:
            return names.imported(imported)
    # Importing the default of a CommonJS module gives its whole table of exports.
    return module if name == "default" else None


def _parts(names: "FileNames", name: str) -> list[tuple[str, str]]:
    language = names.language
    if language.extends_types or language.splits_types:
        return parts_of(names.tree, names.path, name)
    return [(names.path, plain_name(name))]


@query
def parts_of(tree: Tree, path: str, name: str) -> list[tuple[str, str]]:
    """The files that give a symbol its members, each with the symbol's name there."""
    language, name = language_of(path), plain_name(name)
    parts = {(path, name): None}
    if language.splits_types:
        reading = reading_of(tree, path)
        for position in reading.positions.get(name, ())[:1]:
            full_name = dotted(reading.namespace_of(position), name)
            others = homes(tree, language.family, tree.component_of(path), full_name)
            parts.update({(other, name): None for other in others})
    if language.extends_types:
        for other in files_with(tree, language.family, extension_key(name)):
            for block, extended in extended_types(tree, other, name.rpartition(".")[2]):
                if (extended.place, extended.name) == (path, name):
                    parts[other, block] = None
    return list(parts)


@query
def extended_types(tree: Tree, path: str, short_name: str) -> list[tuple[str, Target]]:
    """The name of each block in a file that extends a type of this name, and that type."""
    names, found = names_of(tree, path), []
    for symbol in names.reading.symbols:
        is_block = symbol.kind is SymbolKind.EXTENSION
        is_named = is_block and symbol.name.rpartition(".")[2] == short_name
        if is_named and (extended := _extended_by(names, symbol)):
            found.append((symbol.name, extended))
    return found


def _extended_by(names: "FileNames", block: Symbol) -> Target | None:
    around = "" if block.parent == FILE else f"{names.reading.symbols[block.parent].name}."
    first, *rest = f"{block.name.removeprefix(around)}/{AS_TYPE}".split(".")
    found = names.name(block.parent, first)
    for label in rest:
        found = found and member(names.tree, found, label, names)
    return found


def whole_of(names: "FileNames", position: int) -> Target | None:
    """The type that a symbol is a separately declared part of, if it can be one."""
    symbol = names.reading.symbols[position]
    owner = symbol.name.rpartition(".")[0]
    if symbol.kind is SymbolKind.EXTENSION:
        return _extended_by(names, symbol)
    if symbol.kind is SymbolKind.FUNCTION and symbol.parent == FILE and owner:
        return names.name(FILE, f"{owner}/{AS_TYPE}")
    if symbol.kind in TYPE_KINDS and "partial" in symbol.signature.split():
        first = min(parts_of(names.tree, names.path, symbol.name), key=lambda p: (len(p[0]), p))
        return Target(Is.SYMBOL, names.language.family, *first)
    return None


def inherited(names: "FileNames", name: str) -> list[Target]:
    """Where a symbol, or with no name a file, gets the members that it does not define."""
    reading = names.reading
    found: list[Target | None] = []
    if not name and names.language.lists_exports:
        found += [names.imported(each) for each in reading.imports if each.export == STAR]
        module = names.language.file(names.path)
        found += [each for each in [_in_file(names, "default")] if each != module]
    elif not name:
        found += names.stars(FILE)
    else:
        positions = reading.named(name)
        kinds = {reading.symbols[position].kind for position in positions}
        if kinds & TYPE_KINDS:
            for path, part in _parts(names, name):
                found += _bases_in(
                    names if path == names.path else names_of(names.tree, path), part
                )
        if SymbolKind.MODULE in kinds and names.language.reopens_modules:
            found.append(names.language.outside(name))
        found.append(names.value(positions))
    return [t.as_kind(_SYMBOL) if t.kind == Is.INSTANCE else t for t in found if t]


@query
def _inherited(tree: Tree, path: str, name: str) -> list[Target]:
    return inherited(names_of(tree, path), name)


def _bases_in(names: "FileNames", owner: str) -> Iterable[Target | None]:
    for position in names.reading.positions.get(owner, ()):
        yield from (names.base(position, step) for step in names.reading.bases.get(position, ()))
        yield from names.stars(position)


@query
def lineage(tree: Tree, family: str, path: str, name: str) -> list[Target]:
    """A symbol or file and all that it inherits from, each before its own bases."""
    start = Target(Is.SYMBOL if name else Is.FILE, family, path, name)
    finished: list[Target] = []
    seen = {start}
    stack = [(start, list(_inherited(tree, path, name)))]
    while stack:
        bases = stack[-1][1]
        if not bases:
            finished.append(stack.pop()[0])
        elif (base := bases.pop()) not in seen:
            seen.add(base)
            is_local = base.kind in (Is.SYMBOL, Is.FILE)
            stack.append((base, list(_inherited(tree, base.place, base.name)) if is_local else []))
    return finished[::-1]
