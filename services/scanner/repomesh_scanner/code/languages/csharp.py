"""The import rules of C#."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import RECEIVER_MARK, STAR, Import, Is, Target
from repomesh_scanner.linking.tree import Tree, kept_query

if TYPE_CHECKING:
    from tree_sitter import Node

# The commonest names of the namespaces that projects import implicitly.
_IMPLICIT = {
    "System": r"Console|Math|Guid|DateTime(Offset)?|TimeSpan|Uri|Func|Action|Type|String|Array|Enum"
    r"|Convert|Environment|IDisposable|nameof|(Argument(Null|OutOfRange)?|InvalidOperation"
    r"|NotSupported|NotImplemented)?Exception",
    "System.Collections.Generic": r"I?List|I?Dictionary|HashSet|KeyValuePair|IEnumerable"
    r"|ICollection|IReadOnly(List|Collection|Dictionary)",
    "System.Threading": "CancellationToken(Source)?",
    "System.Threading.Tasks": "(Value)?Task",
    "System.Net.Http": "HttpClient|Http(Request|Response)Message|HttpMethod",
}
_IMPLICIT_NAMES = {namespace: re.compile(names) for namespace, names in _IMPLICIT.items()}


class CSharp(Language):
    name = family = "csharp"
    ecosystem = Ecosystem.NUGET
    patterns = ("*.cs", "*.CS", "*.Cs")
    grammar_source = "tree_sitter_c_sharp:language"
    query_files = ("csharp.scm",)
    names_interfaces = True
    super_names = frozenset({"base"})
    root_alias = "global"
    implicit_receiver = overloads = splits_types = has_global_imports = True
    has_extension_methods = shares_only_types = tells_generics_apart = has_namesakes = True
    decorator_suffix = "Attribute"
    standard_library = re.compile(r"System(\.|\Z)")

    def imports(self, node: "Node") -> Iterator[Import]:
        words = {child.type for child in node.children}
        alias = text_of(node.child_by_field_name("name"))
        written = text_of([child for child in node.named_children if not child.is_extra][-1])
        imported = _using(written, alias, is_static="static" in words, is_global="global" in words)
        yield imported
        module, name = imported.module, imported.name
        # Inside a namespace, a `using` may leave out any start of that namespace.
        parts = _namespace_around(node)
        if not name and module.partition(".")[0] not in ("System", "Microsoft", *parts[:1]):
            for end in range(len(parts), 0, -1):
                yield Import(".".join([*parts[:end], module]), alias=STAR)

    def project_imports(self, tree: Tree, component: str) -> Iterator[Import]:
        for written, how in _project_usings(tree, component):
            is_static = how == "static"
            yield _using(written, "" if is_static else how, is_static=is_static, is_global=True)

    def parameters(self, node: "Node") -> list[tuple[str, bool]]:
        found = []
        for parameter in node.named_children:
            if parameter.type == "parameter":
                written = text_of(parameter.child_by_field_name("type"))
                words = [text_of(child) for child in parameter.children]
                # An extension method's first argument may stand before the dot.
                is_receiver = "this" in words
                found.append((RECEIVER_MARK * is_receiver + written, is_receiver or "=" in words))
        # The grammar gives a `params` parameter no node of its own.
        return found + [
            (f"{text_of(each)}...", True) for each in node.children_by_field_name("type")
        ]

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        words = modifiers.split()
        return (
            "public" in words or "protected" in words or (in_interface and "private" not in words)
        )

    def open_namespaces(self, tree: Tree, path: str, declared: str) -> list[Target]:
        parts = declared.split(".") if declared else []
        names = (".".join(parts[:end]) for end in range(len(parts), -1, -1))
        return [self.namespace(tree, path, name) for name in names]

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        return self.outside(dotted(module.name, name))

    def may_come_from_namespace(self, name: str, is_called: bool) -> bool:
        return not is_called and name[:1].isupper()

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        if name == "System":
            return self.outside(name, Is.PACKAGE)
        found = (ns for ns, names in _IMPLICIT_NAMES.items() if names.fullmatch(name))
        return self.outside(f"{namespace}.{name}") if (namespace := next(found, None)) else None


def _using(written: str, alias: str, *, is_static: bool, is_global: bool) -> Import:
    full_name = re.sub(r"global::|<.*|\s", "", written, flags=re.DOTALL)
    module, _, name = full_name.rpartition(".") if alias or is_static else (full_name, "", "")
    return Import(module, name, alias or STAR, everywhere=is_global, is_generic="<" in written)


@kept_query(list[tuple[str, str]])
def _project_usings(tree: Tree, component: str) -> list[tuple[str, str]]:
    """Kept, so that an edit of a source file loads no manifest and none of their readers."""
    from repomesh_scanner.readers.packages.nuget import usings_of

    projects = (path for path in tree.files_in(component) if path.endswith(".csproj"))
    return [each for project in projects for each in usings_of(tree, project)]


def _namespace_around(using: "Node") -> list[str]:
    holder = using.parent
    if holder and holder.type == "declaration_list":
        holder = holder.parent
    return re.findall(r"\w+", text_of(holder and holder.child_by_field_name("name")))
