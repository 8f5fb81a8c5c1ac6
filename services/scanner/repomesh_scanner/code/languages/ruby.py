"""Ruby's import rules. Constants are global, whichever file loads them."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import Import, Is, Target
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.readers.packages.lookup import package_of, packages_in

if TYPE_CHECKING:
    from tree_sitter import Node


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


class Ruby(Language):
    name = family = "ruby"
    ecosystem = Ecosystem.GEM
    patterns = ("*.rb",)
    grammar_source = "tree_sitter_ruby:language"
    query_files = ("ruby.scm",)
    self_names = frozenset({"self"})
    implicit_receiver = splits_types = declares_members_apart = reopens_modules = True
    standard_library = re.compile(
        r"(Object|Kernel|String|Symbol|Integer|Float|Array|Hash|Range|Regexp|Proc|Struct|Set|Time"
        r"|Date|File|Dir|IO|ENV|JSON|YAML|URI|Net|Logger|Thread|Mutex|Class|Module|Comparable"
        r"|Enumerable|(Standard|Argument|Runtime|Type|NotImplemented)Error)(\.|\Z)"
        r"|(json|yaml|set|time|date|uri|logger|securerandom|fileutils|net/\w+)#"
    )

    def imports(self, node: "Node") -> Iterator[Import]:
        if arguments := node.child_by_field_name("arguments"):
            is_relative = text_of(node.child_by_field_name("method")) == "require_relative"
            feature = text_of(arguments.named_children[0]).strip("\"'").removesuffix(".rb")
            yield Import("./" * is_relative + feature)

    def locate(self, tree: Tree, path: str, scope: str, module: str) -> Target | None:
        folders = [folder_of(path)]
        if not module.startswith("."):
            gems = (package.folder for package in packages_in(tree, self.ecosystem))
            folders = [join(each, "lib") for each in (tree.component_of(path), *gems)]
        if found := next(filter(tree.exists, (join(f, f"{module}.rb") for f in folders)), None):
            return self.file(found)
        return None if module.startswith(".") else self.outside(f"{module}#", Is.PACKAGE)

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        return self.outside(dotted(module.name, name))

    def may_come_from_namespace(self, name: str, is_called: bool) -> bool:
        return name[:1].isupper()

    def is_home_of(self, tree: Tree, path: str, module: str, has_methods: bool) -> bool:
        """The file, or for a module with methods the gem, bears its name or an outer module's."""
        names = {*accumulate(map(_letters, module.split(".")))}
        gem = package_of(tree, self.ecosystem, path)
        homes = [*self.module_paths(tree, path, ""), gem.name if gem and has_methods else ""]
        return any(_letters(home) in names for home in homes if home)

    def module_paths(self, tree: Tree, path: str, namespace: str) -> list[str]:
        gem = package_of(tree, self.ecosystem, path)
        library = join(gem.folder, "lib") + "/" if gem and gem.name else None
        if not library or not path.startswith(library):
            return []
        return [namespace, path.removeprefix(library).removesuffix(".rb") + "#"]
