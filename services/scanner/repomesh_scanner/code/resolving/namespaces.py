"""Which files hold a name, in languages whose namespaces and types span files."""

from msgspec.structs import replace

from graphcore.code.model import FILE, SymbolKind
from graphcore.code.walk import parent_of
from graphcore.identity.symbols import dotted
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import FAMILIES, language_of, reading_of, sources_of
from repomesh_scanner.code.model import RECEIVER_MARK, TYPE_KINDS, Import
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.roles import role_of


def namespace_key(name: str) -> str:
    return f"namespace {name}"


def extension_key(name: str) -> str:
    """The key of the blocks that extend a type of this name, or of extension methods of it."""
    return f"extension {name.rpartition('.')[2]}"


def root_key(name: str) -> str:
    """The key of the files that add a symbol of this name to their package's root."""
    return f"root {name}"


def _everywhere_key(component: str) -> str:
    return f"everywhere {component}"


@query
def files_with(tree: Tree, family: str, key: str) -> list[str]:
    """The files that declare a full dotted name, or that are filed under one of the keys above."""
    return _index(tree, family).get(key, [])


@query
def imported_everywhere(tree: Tree, family: str, component: str) -> list[Import]:
    """What holds for every file of a component. With no lines, so that a move relinks nothing."""
    paths = files_with(tree, family, _everywhere_key(component))
    written = (each for path in paths for each in reading_of(tree, path).imports if each.everywhere)
    added = FAMILIES[family].project_imports(tree, component)
    return [replace(each, line=0) for each in (*written, *added)]


@query
def is_declared(tree: Tree, family: str, name: str) -> bool:
    """Whether any symbol or namespace has this last name. Most that are asked for do not."""
    return name in _holders(tree, family)


@query
def holders_of(tree: Tree, family: str, name: str) -> frozenset[str]:
    """The namespaces that may have a member of this name."""
    return frozenset(_holders(tree, family).get(name, ()))


@query
def _holders(tree: Tree, family: str) -> dict[str, list[str]]:
    holders: dict[str, list[str]] = {}
    for key in _index(tree, family):
        holder, name = parent_of(key.removeprefix(namespace_key("")))
        holders.setdefault(name, []).append(holder)
    return holders


@query
def declared_namespaces(tree: Tree, family: str) -> list[str]:
    """With those around them."""
    start = namespace_key("")
    return sorted(key.removeprefix(start) for key in _index(tree, family) if key.startswith(start))


def homes(tree: Tree, family: str, component: str, full_name: str) -> list[str]:
    """The files that define a name for a component: its own, else the one other that has it."""
    paths = files_with(tree, family, full_name)
    if not paths or (len(paths) == 1 and not _is_in_the_root(full_name)):
        return paths
    own, for_others = _homes_by_component(tree, family, full_name)
    return own.get(component, for_others)


def _is_in_the_root(full_name: str) -> bool:
    return not parent_of(full_name)[0]


@query
def _homes_by_component(
    tree: Tree, family: str, full_name: str
) -> tuple[dict[str, list[str]], list[str]]:
    """Each of hundreds of projects may have a `Program`."""

    def best(paths: list[str]) -> list[str]:
        paths = [path for path in paths if role_of(path) is Role.PRODUCTION] or paths
        # Of a partial class's files, `Store.cs` comes before `Store.Write.cs`.
        return sorted(paths, key=len) if len(set(map(tree.component_of, paths))) == 1 else []

    everywhere = files_with(tree, family, full_name)
    grouped: dict[str, list[str]] = {}
    for path in everywhere:
        grouped.setdefault(tree.component_of(path), []).append(path)
    if _is_in_the_root(full_name):
        # Every file sees the root namespace, but no other project is built with a sample.
        everywhere = [path for path in everywhere if role_of(path) is not Role.EXAMPLE]
    return {component: best(paths) for component, paths in grouped.items()}, best(everywhere)


@query
def _index(tree: Tree, family: str) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in sources_of(tree, family):
        for key in _keys(tree, path):
            index.setdefault(key, []).append(path)
    return index


@query
def _keys(tree: Tree, path: str) -> list[str]:
    language, reading = language_of(path), reading_of(tree, path)
    keys = set()
    hidden = set(reading.hidden)
    for position, symbol in enumerate(reading.symbols):
        if position in hidden:
            continue
        if symbol.kind is SymbolKind.EXTENSION or RECEIVER_MARK in symbol.overload:
            keys.add(extension_key(symbol.name))
        if language.shares_namespaces and (symbol.parent == FILE or symbol.kind in TYPE_KINDS):
            namespace = language.namespace_name(path, reading.namespace_of(position))
            keys.add(dotted(namespace, symbol.name))
    for namespace in {reading.namespace, *reading.namespaces.values()}:
        parts = namespace.split(".")
        keys.update(namespace_key(".".join(parts[: end + 1])) for end in range(len(parts)))
    keys.update(map(root_key, reading.decorated_with(language.root_decorator)))
    if any(imported.everywhere for imported in reading.imports):
        keys.add(_everywhere_key(tree.component_of(path)))
    return sorted(keys)
