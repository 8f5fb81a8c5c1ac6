"""The members of modules, types and values, and the results of calls.

Each answer is a query of its own, so an edit relinks only the files for which one changes. A
cycle raises RecursionError, which only the outermost caller handles: that keeps every stored
answer independent of the order of asking.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from graphcore.code.model import FILE, SymbolKind, plain_name
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.languages import FAMILIES, language_of, reading_of
from repomesh_scanner.code.model import AS_TYPE, STAR, TYPE_KINDS, Is, Target
from repomesh_scanner.code.resolving.choice import choose
from repomesh_scanner.code.resolving.namespaces import (
    extension_key,
    files_with,
    homes,
    namespace_key,
)
from repomesh_scanner.linking.tree import Tree, query

if TYPE_CHECKING:
    from repomesh_scanner.code.resolving.names import FileNames

# Past this, a chain of members outside the repository is no longer followed.
MAX_OUTSIDE_PATH = 240


def member(tree: Tree, target: Target, label: str) -> Target | None:
    kind, family, place, name = target
    if kind == Is.INSTANCE:
        kind = Is.SYMBOL
    elif kind in (Is.EXTERNAL, Is.PACKAGE):
        label = label.partition("/")[0]
        if kind == Is.PACKAGE and (found := FAMILIES[family].submodule(tree, target, label)):
            return found
        name = dotted(name, label)
        return Target(Is.EXTERNAL, family, place, name) if len(name) <= MAX_OUTSIDE_PATH else None
    return _member(tree, kind, family, place, name, label)


def result(tree: Tree, target: Target) -> Target | None:
    """What calling a target gives. Outside the repository, a call leaves no mark on the path."""
    if target.kind in (Is.EXTERNAL, Is.SUPER):
        return target
    if target.kind == Is.PACKAGE:
        return target._replace(kind=Is.EXTERNAL)
    if target.kind == Is.FILE:
        default = callee(tree, target)
        return result(tree, default) if default.kind != Is.FILE else None
    return _result(tree, target.place, target.name) if target.kind == Is.SYMBOL else None


def callee(tree: Tree, target: Target) -> Target:
    """What is run when a target is called: for a CommonJS module, the value that it exports."""
    if target.kind == Is.FILE and FAMILIES[target.language].lists_exports:
        return member(tree, target, "default") or target
    return target


def one_of(language: Language, prefixes: Iterable[str], name: str) -> Target | None:
    """A name that can only come from one of these places outside the repository."""
    candidates = dict.fromkeys(prefixes)
    return Target(Is.EXTERNAL, language.family, " ".join(candidates), name) if candidates else None


def _names(tree: Tree, path: str) -> "FileNames":
    # Names lead to members, and members to the names of other files.
    from repomesh_scanner.code.resolving.names import FileNames

    return FileNames(tree, path)


@query
def value_of(tree: Tree, path: str, name: str) -> Target | None:
    """A variable's value, a function's result or what a type is an alias of."""
    names = _names(tree, path)
    values = names.reading.values
    steps = [values[position] for position in names.reading.named(name) if position in values]
    return names.step(steps[0]) if steps else None


@query
def _result(tree: Tree, path: str, name: str) -> Target | None:
    reading = reading_of(tree, path)
    kinds = {reading.symbols[position].kind for position in reading.named(name)}
    if SymbolKind.FUNCTION in kinds:
        return value_of(tree, path, name)
    if SymbolKind.VARIABLE not in kinds:
        return Target(Is.INSTANCE, language_of(path).family, path, name)
    value = value_of(tree, path, name)
    return value and result(tree, value)


@query
def _member(tree: Tree, kind: str, family: str, place: str, name: str, label: str) -> Target | None:
    """Look in a target, then in all that it inherits from, then outside the repository."""
    if kind == Is.NAMESPACE:
        return _in_namespace(tree, Target(kind, family, place, name), label)
    if kind != Is.SUPER and (own := _own_member(tree, Target(kind, family, place, name), label)):
        return own
    maybe: list[str] = []
    for target in lineage(tree, family, place, name)[1:]:
        if target.is_outside:
            maybe += target.import_paths
        elif found := _own_member(tree, target, label):
            return found
    return one_of(FAMILIES[family], maybe, label.partition("/")[0])


def _in_namespace(tree: Tree, namespace: Target, label: str) -> Target | None:
    language = FAMILIES[namespace.language]
    name, _, want = label.partition("/")
    full_name = dotted(namespace.name, name)
    if not language.shares_namespaces:
        return language.submodule(tree, namespace, name)
    for path in homes(tree, language.family, namespace.place, full_name):
        if found := choose(language_of(path), path, reading_of(tree, path), name, want):
            return found
    if files_with(tree, language.family, namespace_key(full_name)):
        return namespace._replace(name=full_name)
    return language.submodule(tree, namespace, name)


def _own_member(tree: Tree, target: Target, label: str) -> Target | None:
    if target.kind == Is.NAMESPACE:
        return member(tree, target, label)
    if target.kind == Is.FILE:
        return _in_file(tree, target, label)
    name, _, want = label.partition("/")
    for path, owner in parts_of(tree, target.place, target.name):
        language, reading = language_of(path), reading_of(tree, path)
        qualified = f"{owner}.{name}"
        if qualified in reading.positions:
            parent = reading.symbols[reading.positions[qualified][0]].parent
            if parent != FILE and reading.symbols[parent].kind is SymbolKind.FUNCTION:
                continue
            if found := choose(language, path, reading, qualified, want):
                return found
        if language.module_names:
            for scope in reading.positions.get(owner, ()):
                is_module = reading.symbols[scope].kind is SymbolKind.MODULE
                if is_module and (found := _names(tree, path).declared(scope, label)):
                    return found
    return _declared_apart(tree, target, name, want)


def _declared_apart(tree: Tree, target: Target, name: str, want: str) -> Target | None:
    """A method that another file of the namespace declares for a type, as in Go."""
    language = language_of(target.place)
    if language.declares_members_apart:
        qualified = f"{target.name}.{name}"
        namespace = language.namespace_name(target.place, reading_of(tree, target.place).namespace)
        for path in files_with(tree, language.family, dotted(namespace, qualified)):
            return choose(language, path, reading_of(tree, path), qualified, want)
    return None


def _in_file(tree: Tree, module: Target, label: str) -> Target | None:
    names, name = _names(tree, module.place), label.partition("/")[0]
    if not names.language.lists_exports:
        return names.declared(FILE, label) or names.language.submodule(tree, module, name)
    if name in names.reading.exports:
        return names.step(names.reading.exports[name])
    for imported in names.reading.imports:
        if imported.export == name:
            return names.imported(imported)
    # Importing the default of a CommonJS module gives its whole table of exports.
    return module if name == "default" else None


@query
def parts_of(tree: Tree, path: str, name: str) -> list[tuple[str, str]]:
    """The files that give a symbol its members, each with the symbol's name there."""
    language, name = language_of(path), plain_name(name)
    parts = {(path, name): None}
    if language.shares_namespaces and language.implicit_receiver:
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
    names, found = _names(tree, path), []
    for symbol in names.reading.symbols:
        is_block = symbol.kind is SymbolKind.EXTENSION
        is_named = is_block and symbol.name.rpartition(".")[2] == short_name
        if is_named and (extended := names.name(symbol.parent, f"{short_name}/{AS_TYPE}")):
            found.append((symbol.name, extended))
    return found


def whole_of(names: "FileNames", position: int) -> Target | None:
    """The type that a symbol is a separately declared part of, if it can be one."""
    symbol = names.reading.symbols[position]
    owner, _, name = symbol.name.rpartition(".")
    if symbol.kind is SymbolKind.EXTENSION:
        return names.name(symbol.parent, f"{name}/{AS_TYPE}")
    if symbol.kind is SymbolKind.FUNCTION and symbol.parent == FILE and owner:
        return names.name(FILE, f"{owner}/{AS_TYPE}")
    if symbol.kind in TYPE_KINDS and "partial" in symbol.signature.split():
        first = min(parts_of(names.tree, names.path, symbol.name), key=lambda p: (len(p[0]), p))
        return Target(Is.SYMBOL, names.language.family, *first)
    return None


@query
def inherited(tree: Tree, path: str, name: str) -> list[Target]:
    """Where a symbol, or with no name a file, gets the members that it does not define."""
    names = _names(tree, path)
    reading = names.reading
    found: list[Target | None] = []
    if not name and names.language.lists_exports:
        found += [names.imported(each) for each in reading.imports if each.export == STAR]
        module = names.language.file(path)
        found += [each for each in [_in_file(tree, module, "default")] if each != module]
    elif not name:
        found += names.stars(FILE)
    else:
        kinds = {reading.symbols[position].kind for position in reading.named(name)}
        if kinds & TYPE_KINDS:
            for part, owner in parts_of(tree, path, name):
                found += _bases_in(names if part == path else _names(tree, part), owner)
        if SymbolKind.MODULE in kinds and names.language.reopens_modules:
            found.append(names.language.outside(name))
        found.append(value_of(tree, path, name))
    return [t._replace(kind=Is.SYMBOL) if t.kind == Is.INSTANCE else t for t in found if t]


def _bases_in(names: "FileNames", owner: str) -> Iterable[Target | None]:
    for position in names.reading.positions.get(owner, ()):
        yield from map(names.step, names.reading.bases.get(position, ()))
        yield from names.stars(position)


@query
def lineage(tree: Tree, family: str, path: str, name: str) -> list[Target]:
    """A symbol or file and all that it inherits from, each before its own bases."""
    start = Target(Is.SYMBOL if name else Is.FILE, family, path, name)
    finished: list[Target] = []
    seen = {start}
    stack = [(start, list(inherited(tree, path, name)))]
    while stack:
        bases = stack[-1][1]
        if not bases:
            finished.append(stack.pop()[0])
        elif (base := bases.pop()) not in seen:
            seen.add(base)
            is_local = base.kind in (Is.SYMBOL, Is.FILE)
            stack.append((base, list(inherited(tree, base.place, base.name)) if is_local else []))
    return finished[::-1]
