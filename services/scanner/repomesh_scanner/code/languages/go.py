"""Go's import rules. A package is a namespace named after its folder."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from graphcore.facts import ROOT
from graphcore.identity.keys import Ecosystem
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import STAR, Import, Is, Target
from repomesh_scanner.linking.tree import Tree, folder_of, join, query
from repomesh_scanner.readers.packages.lookup import package_of, packages_in

if TYPE_CHECKING:
    from tree_sitter import Node

_BUILTINS = re.compile(
    r"append|cap|clear|close|complex|copy|delete|len|make|max|min|new|panic|print(ln)?|recover"
    r"|any|bool|byte|error|rune|string|u?int(8|16|32|64|ptr)?|float(32|64)"
)


class Go(Language):
    name = family = "go"
    ecosystem = Ecosystem.GO
    patterns = ("*.go",)
    grammar_source = "tree_sitter_go:language"
    query_files = ("go.scm",)
    self_names = super_names = frozenset()
    declares_members_apart = True
    has_open_namespaces = False
    standard_library = re.compile(r"[^./#]+[/#]")

    def imports(self, node: "Node") -> Iterator[Import]:
        module = text_of(node.child_by_field_name("path")).strip('"`')
        alias = text_of(node.child_by_field_name("name")) or _assumed_name(module)
        yield Import(module, alias={".": STAR, "_": ""}.get(alias, alias))

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        return name[:1].isupper()

    def locate(self, tree: Tree, path: str, scope: str, module: str) -> Target | None:
        if folder := _folder(tree, tree.component_of(path), module):
            return Target(Is.NAMESPACE, self.family, ROOT, f"{folder}#")
        return self.outside(f"{module}#", Is.PACKAGE)

    def namespace_name(self, path: str, declared: str) -> str:
        return folder_of(path) + (" test#" if declared.endswith("_test") else "#")

    def open_namespaces(self, tree: Tree, path: str, declared: str) -> list[Target]:
        return [Target(Is.NAMESPACE, self.family, ROOT, self.namespace_name(path, declared))]

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        return self.outside(f"builtin#{name}") if _BUILTINS.fullmatch(name) else None

    def module_paths(self, tree: Tree, path: str, namespace: str) -> list[str]:
        package = package_of(tree, self.ecosystem, path)
        if not package or not package.name or namespace == "main":
            return []
        return [join(package.name, folder_of(path.removeprefix(f"{package.folder}/"))) + "#"]


def _assumed_name(module: str) -> str:
    """The name that a package has by convention, which is when goimports writes no alias."""
    last = re.sub(r"(?<=[^/])/v([2-9]|\d\d+)\Z", "", module).rpartition("/")[2]
    return re.split(r"\W", last.removeprefix("go-"))[0]


@query
def _folder(tree: Tree, component: str, module: str) -> str | None:
    """The folder of a package in this repository: in the module with the longest path to it."""
    holders = [
        (len(name), root == component, root, name)
        for name in accumulate(module.split("/"), "{}/{}".format)
        for root in _module_folders(tree).get(name, ())
    ]
    for _, _, root, name in sorted(holders, reverse=True):
        folder = join(root, module.removeprefix(name).lstrip("/"))
        if any(path.endswith(".go") for path in tree.files_in(folder)):
            return folder
    return None if packages_in(tree, Ecosystem.GO) else _folder_without_module(tree, module)


@query
def _module_folders(tree: Tree) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for package in packages_in(tree, Ecosystem.GO):
        if package.name:
            found.setdefault(package.name, []).append(package.folder)
    return found


def _folder_without_module(tree: Tree, module: str) -> str | None:
    """With no go.mod, as under GOPATH, an import ends in the path from the repository's root."""
    parts = module.split("/")
    for start in range(3 if "." in parts[0] else 1, len(parts) + 1):
        folder = "/".join(parts[start:]) or ROOT
        is_distinctive = "/" in folder or parts[start - 1] == tree.url.rpartition("/")[2]
        if is_distinctive and any(path.endswith(".go") for path in tree.files_in(folder)):
            return folder
    return None
