"""Rust's import rules. Modules follow the layout of files that Cargo expects."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphcore.identity.keys import Ecosystem
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import STAR, Import, Is, Target
from repomesh_scanner.linking.tree import Tree, folder_of, join, query
from repomesh_scanner.readers.packages.lookup import package_at, package_of, packages_in
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_ROOT_NAMES = ("lib.rs", "main.rs")
_PRELUDE = re.compile(
    r"Option|Some|None|Result|Ok|Err|Vec|String|Box|Clone|Copy|Default|Debug|Drop|Send|Sync|Sized"
    r"|Unpin|From|Into|Try(From|Into)|As(Ref|Mut)|(Into)?Iterator|(Partial)?(Eq|Ord)|Hash|ToString"
    r"|Fn(Mut|Once)?|drop|vec|format|write(ln)?|e?print(ln)?|panic|todo|unreachable|unimplemented"
    r"|matches|(debug_)?assert(_eq|_ne)?|derive|cfg(_attr)?|test|allow|inline|doc|must_use"
)
_PATH = regex(r"(?:::)?[\w#]++(?>::[\w#]++)*+")
# Module paths and lifetimes, and the characters that separate the parts of a symbol's name.
_NO_PART_OF_A_NAME = regex(r"\b\w++::|'\w++|[./:]")
_BRACKETS = str.maketrans("()", "<>")
# A macro such as `cfg_if_client! { pub mod client; }`, as rustfmt lays it out.
_ITEM_MACRO = re.compile(
    rb"^(?P<indent> *)(?P<open>[\w:]+! \{)[ \t]*\n"
    rb"(?=\s*(?:#|//|(?:pub|mod|use|impl|fn|struct|enum|trait|type)\b|[\w:]+! \{))",
    re.MULTILINE,
)


class Rust(Language):
    name = family = "rust"
    ecosystem = Ecosystem.CARGO
    patterns = ("*.rs",)
    grammar_source = "tree_sitter_rust:language"
    query_files = ("rust.scm",)
    names_interfaces = True
    self_names = frozenset({"self"})
    own_type_names = frozenset({"Self"})
    super_names = frozenset()
    module_names = frozenset({"crate", "super", "self"})
    separates_functions = extends_types = True
    shares_namespaces = False
    root_decorator = "macro_export"
    standard_library = re.compile(r"(std|core|alloc|proc_macro)(\.|\Z)")

    def prepare(self, source: bytes) -> bytes:
        """Blank out the macros that only wrap items, whose content the grammar leaves unparsed."""
        prepared = bytearray(source)
        for macro in _ITEM_MACRO.finditer(source):
            closing = source.find(b"\n%s}" % macro["indent"], macro.end("open"))
            if closing < 0:
                break
            prepared[macro.start("open") : macro.end("open")] = b" " * len(macro["open"])
            prepared[closing + len(macro["indent"]) + 1] = ord(" ")
        return bytes(prepared)

    def imports(self, node: "Node") -> Iterator[Import]:
        name = text_of(node.child_by_field_name("name"))
        is_public = text_of(node.children[0]) == "pub"
        if node.type == "mod_item":
            yield Import("self", name)
        elif node.type == "extern_crate_declaration":
            alias = text_of(node.child_by_field_name("alias")) or name
            yield Import(name, "", alias, alias if is_public else "")
        elif argument := node.child_by_field_name("argument"):
            for parts, alias, line in _use_tree(argument):
                yield Import(parts[0], ".".join(parts[1:]), alias, alias * is_public, line)

    def block_name(self, node: "Node") -> str:
        written = node.child_by_field_name("type")
        if written and written.type == "generic_type":
            written = written.child_by_field_name("type")
        name = text_of(written)
        is_path = written and written.type != "primitive_type" and _PATH.fullmatch(name)
        parameters = node.child_by_field_name("type_parameters")
        if is_path and not any(
            text_of(each.child_by_field_name("name")) == name
            for each in (parameters.named_children if parameters else ())
        ):
            return name.removeprefix("::").replace("::", ".")
        name = _NO_PART_OF_A_NAME.sub(" ", name).translate(_BRACKETS)
        name = re.sub(r"\B | \B", "", " ".join(name.split()))
        return name if written and written.type in ("tuple_type", "unit_type") else f"<{name}>"

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        return in_interface or not {"pub", "macro_rules!"}.isdisjoint(modifiers.split())

    def locate(self, tree: Tree, path: str, scope: str, module: str) -> Target | None:
        if module == "crate":
            return self.file(_crate_root(tree, path))
        if module in ("self", "super"):
            if module == "super" and not scope:
                return self.submodule(tree, self.file(path), module)
            inner = scope if module == "self" else scope.rpartition(".")[0]
            return Target(Is.SYMBOL, self.family, path, inner) if inner else self.file(path)
        found = self.unbound(tree, path, module)
        return found or (self.outside(module, Is.PACKAGE) if module.islower() else None)

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        if module.kind != Is.FILE:
            return None
        path = _parent(tree, module.place) if name == "super" else _child(tree, module.place, name)
        return self.file(path) if path else None

    def root_of(self, tree: Tree, path: str) -> str:
        return _crate_root(tree, path)

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        if self.is_standard(name):
            return self.outside(name, Is.PACKAGE)
        if _PRELUDE.fullmatch(name):
            return self.outside(f"std.prelude.{name}")
        if child := self.submodule(tree, self.file(path), name):
            return child
        return _crates(tree, tree.component_of(path)).get(name)

    def module_paths(self, tree: Tree, path: str, namespace: str) -> list[str]:
        package = package_of(tree, self.ecosystem, path)
        if not package or not package.name or not _crate_root(tree, path).endswith("lib.rs"):
            return []
        inside = path.removeprefix(f"{package.folder}/").removeprefix("src/").removesuffix(".rs")
        modules = [] if inside == "lib" else inside.removesuffix("/mod").split("/")
        return [".".join([_crate_name(package.name), *modules])]


def _use_tree(root: "Node") -> Iterator[tuple[list[str], str, int]]:
    """Each path in a `use`, the name that it binds and its line."""
    pending: list[tuple[list[str], Node]] = [([], root)]
    while pending:
        prefix, node = pending.pop()
        written = text_of(node.child_by_field_name("path") if "use_" in node.type else node)
        if node.type == "use_wildcard":
            written = text_of(node).removesuffix(STAR)
        parts = [*prefix, *re.findall(r"[\w#]+", written)]
        if node.type in ("scoped_use_list", "use_list"):
            items = (node.child_by_field_name("list") or node).named_children
            pending += [(parts, item) for item in reversed(items) if not item.is_extra]
        elif parts:
            parts = parts[:-1] if prefix and parts[-1] == "self" else parts
            alias = STAR if node.type == "use_wildcard" else parts[-1]
            alias = text_of(node.child_by_field_name("alias")) or alias
            yield parts, "" if alias == "_" else alias, node.start_point[0] + 1


def _crate_name(package_name: str) -> str:
    return package_name.replace("-", "_")


def _is_root(path: str) -> bool:
    """Whether Cargo builds a crate from this file."""
    *_, folder, name = f"/{path}".split("/")
    is_target = folder in ("tests", "examples", "benches", "bin") and name != "mod.rs"
    return (
        name in (*_ROOT_NAMES, "build.rs") or (is_target and "src/" not in path) or folder == "bin"
    )


def _own_folder(path: str) -> str:
    """The folder of a module's submodules."""
    return folder_of(path) if _is_root(path) or path.endswith("mod.rs") else path[: -len(".rs")]


@query
def _child(tree: Tree, path: str, name: str) -> str | None:
    stem = join(_own_folder(path), name)
    found = next(filter(tree.exists, (f"{stem}.rs", f"{stem}/mod.rs")), None)
    return found if found and found != path and not found.endswith(_ROOT_NAMES) else None


@query
def _parent(tree: Tree, path: str) -> str | None:
    if _is_root(path):
        return None
    folder = folder_of(_own_folder(path))
    candidates = (f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", *_ROOT_NAMES)))
    return next((each for each in candidates if each != path and tree.exists(each)), None)


@query
def _crate_root(tree: Tree, path: str) -> str:
    while parent := _parent(tree, path):
        path = parent
    return path


@query
def _crates(tree: Tree, folder: str) -> dict[str, Target]:
    """The crates that a package's code can name: its own, its workspace's, and those outside."""
    libraries = {
        _crate_name(each.name): Target(Is.FILE, "rust", library, "")
        for each in packages_in(tree, Ecosystem.CARGO)
        if each.name and tree.exists(library := join(each.folder, "src/lib.rs"))
    }
    package = package_at(tree, Ecosystem.CARGO, folder)
    own = _crate_name(package.name or "") if package else ""
    crates = {own: libraries[own]} if own in libraries else {}
    for required in package.requires if package else ():
        name = _crate_name(required.name)
        target = libraries.get(name) or Target(Is.PACKAGE, "rust", "", name)
        crates[_crate_name(required.alias or name)] = target
    return crates
