"""PHP's import rules."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import Import, Target
from repomesh_scanner.linking.tree import Tree

if TYPE_CHECKING:
    from tree_sitter import Node


class Php(Language):
    name = family = "php"
    ecosystem = Ecosystem.COMPOSER
    patterns = ("*.php", "*.PHP")
    grammar_source = "tree_sitter_php:language_php"
    query_files = ("php.scm",)
    self_names = frozenset({"$this"})
    own_type_names = frozenset({"self", "static"})
    super_names = frozenset({"parent"})
    separates_functions = True
    # PHP's own classes and functions are those outside every namespace, which Composer forbids.
    standard_library = re.compile(r"\w+\Z|\w+\.[a-z_]")

    def imports(self, node: "Node") -> Iterator[Import]:
        group = node.child_by_field_name("body")
        prefix = next((text_of(c) for c in node.children if c.type == "namespace_name"), "")
        for clause in (group or node).named_children:
            if clause.type == "namespace_use_clause":
                *module, name = re.findall(r"\w+", f"{prefix} {text_of(clause.named_children[0])}")
                alias = text_of(clause.child_by_field_name("alias")) or name
                yield Import(".".join(module), name, alias, line=clause.start_point[0] + 1)

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        return self.outside(dotted(module.name, name))

    def may_come_from_namespace(self, name: str, is_called: bool) -> bool:
        return name[:1].isupper()

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        # A function that its namespace lacks is a global one.
        return self.outside(name) if name[:1].islower() else None
