"""Python's import rules."""

import builtins
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphcore.facts import ROOT, folders_around
from graphcore.identity.keys import Ecosystem, package_key
from graphcore.vocabulary import Role
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import STAR, Import, Is, Target
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.readers.packages.lookup import package_at, packages_in
from repomesh_scanner.roles import role_of

if TYPE_CHECKING:
    from tree_sitter import Node

_INIT = "__init__.py"
_SOURCE_FOLDERS = ("src", "lib", "python")
_SCRIPTS = {"setup", "manage", "noxfile", "fabfile", "__main__"}
_BUILTINS = frozenset(vars(builtins)) | {"__file__", "__path__"}
# Standard in some supported version of Python and not in others.
_STANDARD = sys.stdlib_module_names | {"annotationlib", "cgi", "compression", "distutils", "imp"}


class Python(Language):
    name = family = "python"
    ecosystem = Ecosystem.PYPI
    patterns = ("*.py", "*.pyi")
    grammar_source = "tree_sitter_python:language"
    query_files = ("python.scm",)
    self_names = frozenset({"self"})
    own_type_names = frozenset({"cls"})
    own_type_values = frozenset({"type(self)", "self.__class__"})
    hoists = calls_decorators = runs_class_bodies = True
    shares_namespaces = captures_members_as_names = False
    # Not after a digit, which may end a number, and not in what may be a field's definition.
    joining_dots = re.compile(rb"\.(?<=[A-Za-z_]\.)(?=[A-Za-z_][\w\x80-\xff]*+(?! *[=:]))")

    def imports(self, node: "Node") -> Iterator[Import]:
        source = "".join(text_of(node.child_by_field_name("module_name")).split())
        if node.type == "future_import_statement":
            source = "__future__"
        if node.children[-1].type == "wildcard_import":
            yield Import(source, alias=STAR)
        for item in node.children_by_field_name("name"):
            name = text_of(item.child_by_field_name("name") or item)
            alias, line = text_of(item.child_by_field_name("alias")), item.start_point[0] + 1
            if source:
                yield Import(source, name, alias or name, alias if alias == name else "", line)
            elif alias or "." not in name:
                yield Import(name, alias=alias or name, line=line)
            else:
                top = name.partition(".")[0]
                yield from (Import(name, line=line), Import(top, alias=top, line=line))

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        # A leading underscore does not stop sibling projects from importing a name.
        return name[:2] != "__" or (name.endswith("__") and name != "__all__")

    def is_standard(self, import_path: str) -> bool:
        return import_path.partition(".")[0] in _STANDARD

    def locate(self, tree: Tree, path: str, scope: str, module: str) -> Target | None:
        if self.is_standard(module):
            return self.outside(module, Is.PACKAGE)
        folder = folder_of(path)
        found = _module(tree, folder if module[:1] == "." else _import_root(tree, folder), module)
        # `from celery import Celery` in celery.py means the library.
        if found and found.place == path and not (module[0] == "." or path.endswith(_INIT)):
            return self.outside(module, Is.PACKAGE)
        return found

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        if module.kind == Is.NAMESPACE:
            separator = "" if module.name.endswith(".") else "."
            found = _module(tree, module.place, module.name + separator + name)
            return found.as_kind(Is.EXTERNAL) if found and found.is_outside else found
        if module.kind == Is.FILE and module.place.endswith((_INIT, f"{_INIT}i")):
            return _module(tree, folder_of(module.place), f".{name}")
        return None

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        return self.outside(f"builtins.{name}") if name in _BUILTINS else None

    def passes_on(self, tree: Tree, path: str, imported: Import) -> bool:
        if path.endswith((_INIT, f"{_INIT}i")):
            return True
        # A name that has moved within a project is often still imported from its old module.
        module = self.locate(tree, path, "", imported.module) if imported.name else None
        return bool(module and not module.is_outside)

    def module_paths(self, tree: Tree, path: str, namespace: str) -> list[str]:
        if path.endswith(".pyi") and tree.exists(path[:-1]):
            return []
        component = tree.component_of(path)
        folders = [join(component, folder) for folder in _SOURCE_FOLDERS]
        root = next((folder for folder in folders if path.startswith(f"{folder}/")), component)
        # A folder with no `__init__.py` above a package is a namespace, or else just a folder.
        top = _import_root(tree, folder_of(path))
        is_package = top != folder_of(path)
        roots = [top] if is_package and len(top) < len(root) else [root, *[top] * is_package]
        stem = path.rpartition(".")[0].removesuffix("/__init__")
        names = [stem.removeprefix(f"{each}/").split("/") for each in dict.fromkeys(roots)]
        return [
            ".".join(parts)
            for parts in names
            if all(map(str.isidentifier, parts)) and parts[0] not in _SCRIPTS
        ]


@query
def _import_root(tree: Tree, folder: str) -> str:
    """The folder above the outermost package that holds this one, or else this one."""
    root = folder
    for above in folders_around(folder):
        if above != ROOT and tree.exists(f"{above}/{_INIT}"):
            root = folder_of(above)
        elif root != folder or package_at(tree, Ecosystem.PYPI, above):
            break
    return root


@query
def _module(tree: Tree, folder: str, module: str) -> Target | None:
    """The module that a name means: a relative one in a folder, any other from an import root."""
    name = module.lstrip(".")
    relative = name.replace(".", "/")
    if name != module:
        roots = [join(folder, "../" * (len(module) - len(name) - 1))]
    else:
        roots = _roots(tree, folder, name.partition(".")[0])
    for root in roots:
        if path := _file_at(tree, join(root, relative), "package" if not name else ""):
            return Target(Is.FILE, "python", path, "")
    if any(_holds_python(tree, join(root, relative)) for root in roots):
        return Target(Is.NAMESPACE, "python", folder, module)
    if name != module or any(_file_at(tree, join(r, name.partition(".")[0]), "") for r in roots):
        return None
    return Target(Is.PACKAGE, "python", "", module)


@query
def _roots(tree: Tree, folder: str, top: str) -> list[str]:
    """The folders that hold a name and may be on the import path of a file, the likeliest first."""
    if not (holders := _holders_of(tree, top)):
        return []
    component = tree.component_of(f"{folder}/{_INIT}")
    roots = _project_roots(tree, component)
    if package_key(Ecosystem.PYPI, top) not in _required(tree, component):
        own, homes = len(_SOURCE_FOLDERS) + 1, _package_homes(tree, component).get(top, ())
        roots = [folder, *roots[:own], *folders_above(folder), *roots[own:], *homes]
    return list(dict.fromkeys(filter(holders.__contains__, roots)))


@query
def _project_roots(tree: Tree, component: str) -> list[str]:
    projects = dict.fromkeys((component, ROOT))
    projects.update({package.folder: None for package in packages_in(tree, Ecosystem.PYPI)})
    return [join(project, inner) for project in projects for inner in (*_SOURCE_FOLDERS, ".")]


@query
def _required(tree: Tree, component: str) -> frozenset[str]:
    package = package_at(tree, Ecosystem.PYPI, component)
    required = package.requires if package else ()
    return frozenset(package_key(Ecosystem.PYPI, each.name) for each in required)


@query
def _holders_of(tree: Tree, name: str) -> frozenset[str]:
    return frozenset(_holders(tree).get(name, ()))


@query
def _holders(tree: Tree) -> dict[str, list[str]]:
    """For the name of each module and of each folder above one, the folders that hold it."""
    stems = (path.rpartition(".")[0] for path in tree.glob(*Python.patterns))
    holders: dict[str, list[str]] = {}
    for path in (*stems, *sorted(_python_folders(tree))):
        holders.setdefault(path.rpartition("/")[2], []).append(folder_of(path))
    return holders


@query
def _package_homes(tree: Tree, component: str) -> dict[str, list[str]]:
    """One distribution may gather its packages from several folders: where each one is."""
    homes: dict[str, list[str]] = {}
    for path in tree.glob(_INIT):
        home, _, name = folder_of(path).rpartition("/")
        is_own = tree.component_of(path) == component and role_of(path) is Role.PRODUCTION
        if home and is_own and _import_root(tree, folder_of(path)) == home:
            homes.setdefault(name, []).append(home)
    return {name: found for name, found in homes.items() if len(found) == 1}


def _file_at(tree: Tree, stem: str, only: str) -> str | None:
    endings = (f"/{_INIT}", f"/{_INIT}i") if only else (f"/{_INIT}", ".py", f"/{_INIT}i", ".pyi")
    return next(filter(tree.exists, ((stem + end).removeprefix("./") for end in endings)), None)


@query
def _holds_python(tree: Tree, folder: str) -> bool:
    return folder in _python_folders(tree)


@query
def _python_folders(tree: Tree) -> frozenset[str]:
    folders = set(map(folder_of, tree.glob(*Python.patterns)))
    return frozenset(folders.union(*map(folders_above, folders)))
