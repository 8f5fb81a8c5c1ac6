"""What the engine needs to know of a language, beside its queries."""

import importlib
import re
from collections.abc import Iterable
from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, ClassVar

from graphcore.identity.keys import Ecosystem
from repomesh_scanner.code.capture import keyed
from repomesh_scanner.code.model import Import, Is, Target
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import decode_text

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode() if node else ""


class Language:
    """A language's import rules. The defaults suit one whose files declare a namespace."""

    name: ClassVar[str]
    # Languages of one family import each other's files.
    family: ClassVar[str]
    ecosystem: ClassVar[Ecosystem]
    patterns: tuple[str, ...]
    # `module:function` of the tree-sitter wheel, and the files in `languages/queries`.
    grammar_source: ClassVar[str]
    query_files: tuple[str, ...]

    self_names: ClassVar[frozenset[str]] = frozenset({"this"})
    super_names: ClassVar[frozenset[str]] = frozenset({"super"})
    # Names for the enclosing type itself.
    own_type_names: ClassVar[frozenset[str]] = frozenset()
    # Where such a name is a variable: the values that leave it that meaning.
    own_type_values: ClassVar[frozenset[str]] = frozenset()
    # Names for modules that need no import. Such a language's imports may also start at any name.
    module_names: ClassVar[frozenset[str]] = frozenset()
    # The word that may stand before `::` to start at the outermost namespace.
    root_alias: ClassVar[str] = ""
    # Whether a type's members can be named without a receiver inside it.
    implicit_receiver: ClassVar[bool] = False
    # Whether functions are told apart by their parameters.
    overloads: ClassVar[bool] = False
    # Whether `name()` means a function even where a variable of that name is in scope.
    separates_functions: ClassVar[bool] = False
    # Whether a member that is not called, nor captured as a `@function`, is never a method.
    separates_fields: ClassVar[bool] = False
    # Whether a type parameter leaves a value of its name in reach.
    separates_types: ClassVar[bool] = False
    # Whether a local variable hides outer names in all its scope, not only after its declaration.
    hoists: ClassVar[bool] = False
    # Whether a class body is a scope of statements, run in order.
    runs_class_bodies: ClassVar[bool] = False
    # Whether a namespace holds only types, so that other top-level names are a script's locals.
    shares_only_types: ClassVar[bool] = False
    # Whether `Name` and `Name<T>` are two types.
    tells_generics_apart: ClassVar[bool] = False
    # Whether a property that is named as its type leaves that type's static members in reach.
    has_namesakes: ClassVar[bool] = False
    # Whether a field needs a declaration, so that an assignment makes none.
    declares_fields: ClassVar[bool] = False
    # Whether several files may each declare a part of one type.
    splits_types: ClassVar[bool] = False
    # Whether a type names the interfaces that it implements, and must then define their methods.
    names_interfaces: ClassVar[bool] = False
    has_extension_methods: ClassVar[bool] = False
    # Whether blocks in other files can add members to a type.
    extends_types: ClassVar[bool] = False
    # Whether a member may be defined outside its type's body, under a qualified name.
    declares_members_apart: ClassVar[bool] = False
    # Whether other packages can add members to a module.
    reopens_modules: ClassVar[bool] = False
    # Whether an import can hold for all the files of a package.
    has_global_imports: ClassVar[bool] = False
    # Whether top-level names belong to a namespace that spans files, rather than to the file.
    shares_namespaces: ClassVar[bool] = True
    # Whether other packages may declare names in the same namespace.
    has_open_namespaces: ClassVar[bool] = True
    # Whether a module's members are only what it lists as exports.
    lists_exports: ClassVar[bool] = False
    # Whether a decorator without arguments is called, with what it decorates.
    calls_decorators: ClassVar[bool] = False
    # Whether the queries can capture one node both as `@member` and as `@reference`.
    captures_members_as_names: ClassVar[bool] = True
    # What the name of a decorator's class adds to the name as it is written.
    decorator_suffix: ClassVar[str] = ""
    # The decorator that makes a symbol a member of its package's root file, wherever it stands.
    root_decorator: ClassVar[str] = ""
    standard_library: ClassVar[re.Pattern[str]]
    # The dots that may be taken for letters, so that `a.b.c` is read as one name. That spares the
    # parser and the queries a fifth of their work.
    joining_dots: ClassVar[re.Pattern[bytes] | None] = None

    @cached_property
    def grammar(self) -> "tree_sitter.Language":
        import tree_sitter

        module, _, function = self.grammar_source.partition(":")
        return tree_sitter.Language(getattr(importlib.import_module(module), function)())

    @cached_property
    def query_source(self) -> str:
        folder = files("repomesh_scanner.code.languages") / "queries"
        return keyed("\n".join((folder / name).read_text("ascii") for name in self.query_files))

    @cached_property
    def query(self) -> "tree_sitter.Query":
        import tree_sitter

        return tree_sitter.Query(self.grammar, self.query_source)

    def source_of(self, content: bytes) -> bytes:
        """A file's text as UTF-8, with any blanks that `prepare` needs. No line may move."""
        return decode_text(content).encode()

    def parse(self, source: bytes) -> "tree_sitter.Tree":
        import tree_sitter

        parser, source = tree_sitter.Parser(self.grammar), self.prepare(source)
        parsed = parser.parse(source)
        if parsed.root_node.has_error and (repaired := self.repair(source)) != source:
            return parser.parse(repaired)
        return parsed

    def prepare(self, source: bytes) -> bytes:
        """What to parse in a source's place. No byte may move."""
        return source

    def repair(self, source: bytes) -> bytes:
        """Likewise, for a source in which the grammar found an error."""
        return source

    def imports(self, node: "Node") -> Iterable[Import]:
        """The imports in a node that the queries captured as `@import`."""
        raise NotImplementedError

    def project_imports(self, tree: Tree, component: str) -> Iterable[Import]:
        """Those that a manifest adds to every file."""
        return ()

    def parameters(self, node: "Node") -> list[tuple[str, bool]]:
        """Where there are overloads: each parameter's type, and whether a call may leave it out.

        The type of one that takes any number of arguments ends in `...`.
        """
        raise NotImplementedError

    def block_name(self, node: "Node") -> str:
        """The type that a `@definition.extension` is for: a dotted path, or any other in `<>`."""
        raise NotImplementedError

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        """Whether other packages may name a symbol, given the text before its name."""
        return "private" not in modifiers.split()

    def is_standard(self, import_path: str) -> bool:
        return bool(self.standard_library.match(import_path))

    def locate(self, tree: Tree, path: str, scope: str, module: str) -> Target | None:
        """The module that a file names in an import, within its inner module called `scope`."""
        return self.namespace(tree, path, module)

    def namespace(self, tree: Tree, path: str, name: str) -> Target:
        return Target(Is.NAMESPACE, self.family, tree.component_of(path), name)

    def namespace_name(self, path: str, declared: str) -> str:
        """The namespace of a file's symbols, given the one that it declares."""
        return declared

    def open_namespaces(self, tree: Tree, path: str, declared: str) -> list[Target]:
        """The namespaces whose members a file sees without an import, nearest first."""
        return [self.namespace(tree, path, declared)] if self.shares_namespaces else []

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        """A member of a file or namespace that no symbol defines."""
        return None

    def root_of(self, tree: Tree, path: str) -> str:
        """The file that gets those of a file's symbols that have the `root_decorator`."""
        return path

    def may_come_from_namespace(self, name: str, is_called: bool) -> bool:
        """Whether an unknown name could be a member of a namespace that a file has opened."""
        return True

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        """What a name means when nothing defines or imports it, such as a built-in."""
        return None

    def passes_on(self, tree: Tree, path: str, imported: Import) -> bool:
        """Whether others may take an import from the file, though it is not marked as an export."""
        return False

    def module_paths(self, tree: Tree, path: str, namespace: str) -> list[str]:
        """The import paths by which others reach a file's top-level names, the usual one first."""
        return [namespace]

    def is_home_of(self, tree: Tree, path: str, module: str, has_methods: bool) -> bool:
        """Whether a file that declares a module stands for it, or only reopens it."""
        return True

    def outside(self, import_path: str, kind: Is = Is.EXTERNAL) -> Target:
        return Target(kind, self.family, "", import_path)

    def file(self, path: str) -> Target:
        return Target(Is.FILE, self.family, path, "")
