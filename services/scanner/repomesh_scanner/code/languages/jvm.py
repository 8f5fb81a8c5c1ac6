"""The import rules of Java and Kotlin, which share their packages."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from graphcore.identity.keys import Ecosystem
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import STAR, Import, Is, Target
from repomesh_scanner.code.reading.describe import ATTRIBUTES
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_JAVA_LANG = re.compile(
    r"Object|String(Builder|Buffer)?|CharSequence|Integer|Long|Short|Byte|Double|Float|Boolean|Void"
    r"|Character|Number|Math|System|Thread(Local)?|Runnable|Iterable|Comparable|Class(Loader)?|Enum"
    r"|AutoCloseable|Cloneable|Override|Deprecated|SuppressWarnings|FunctionalInterface|SafeVarargs"
    r"|Throwable|(Assertion)?Error|(Runtime|Illegal(Argument|State|Access)|NullPointer|Interrupted"
    r"|UnsupportedOperation|NumberFormat|IndexOutOfBounds|ClassCast|ClassNotFound)?Exception"
)
_KOTLIN = re.compile(
    r"Any|Unit|Nothing|Int|Char|Array|Pair|(Mutable)?(List|Map|Set)|(mutable)?([lL]ist|[mM]ap|[sS]et)Of"
    r"|empty(List|Map|Set)|arrayOf|print(ln)?|lazy|require|check|error|run|with|repeat|TODO"
)
# A string, a character or a comment; or else the space before a brace that closes on its line.
_BEFORE_A_BRACE = re.compile(
    rb'(?s:""".*?(?:"""|\Z)|/\*.*?(?:\*/|\Z))|//.*|"(?>\\.|\$\{[^{}\n]*\}|[^"\n])*+"?|\'\\?.\''
    rb"|(?<=[^\s{;,])(?<!->)( )(?= *\})"
)
# Context parameters, the prefix of a string that needs several `$` to interpolate, and what the
# grammar cannot look past for a constructor or an accessor on a new line.
_UNKNOWN_TO_THE_GRAMMAR = regex(
    rb'(?m)(?<=[\s(])\$\$++(?=")|^[ \t]*+(?:context\(\w++: .*\)(?=[ \t]*+$)'
    rb"|(?:actual|internal)(?= constructor\b)|@\w++(?= [gs]et\())"
)
# At the top level. The group is set if they belong to the declaration above.
_ANNOTATIONS = regex(
    rb"(?m)^(?=@(?!file:))%s((?>[a-z]++ ){0,2}(?:constructor|[gs]et)\b)?" % ATTRIBUTES
)
_IDLE_MODIFIER = b"noinline "
_ROOM = b"\f" * len(_IDLE_MODIFIER)
_TOP_PACKAGES = frozenset({"java", "javax", "jakarta", "kotlin", "com", "org", "net", "io", "dev"})


class Java(Language):
    name = "java"
    family = "jvm"
    ecosystem = Ecosystem.MAVEN
    patterns: tuple[str, ...] = ("*.java",)
    grammar_source = "tree_sitter_java:language"
    query_files: tuple[str, ...] = ("java.scm",)
    implicit_receiver = overloads = separates_functions = separates_fields = names_interfaces = True
    # Only in the names of imports: nothing else is followed by one.
    joining_dots: ClassVar[re.Pattern[bytes] | None] = re.compile(rb"\.(?=[\w.]++;\s++import )")
    standard_library = re.compile(r"(java|jdk|sun|kotlin)(\.|\Z)")

    def imports(self, node: "Node") -> Iterator[Import]:
        words = [text_of(child) for child in node.children if not child.is_extra]
        written = next((word for word in words if word not in ("import", "static")), "")
        parts = "".join(written.split()).replace("`", "").split(".")
        # Packages are written in lower case, so the first capital starts the name in one.
        split = next((at for at, part in enumerate(parts) if part[:1].isupper()), None)
        if split is None:
            split = len(parts) if STAR in words else len(parts) - 1
        alias = STAR if STAR in words else words[words.index("as") + 1] if "as" in words else ""
        yield Import(".".join(parts[:split]), ".".join(parts[split:]), alias or parts[-1])

    def parameters(self, node: "Node") -> list[tuple[str, bool]]:
        found = []
        for parameter in node.named_children:
            if parameter.type == "formal_parameter":
                found.append((text_of(parameter.child_by_field_name("type")), False))
            elif parameter.type == "spread_parameter":
                written = next(c for c in parameter.named_children if c.type != "modifiers")
                found.append((f"{text_of(written)}...", True))
        return found

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        words = modifiers.split()
        return (
            "public" in words or "protected" in words or (in_interface and "private" not in words)
        )

    def submodule(self, tree: Tree, module: Target, name: str) -> Target | None:
        full_name = dotted(module.name, name)
        return self.outside(full_name, Is.EXTERNAL if name[:1].isupper() else Is.PACKAGE)

    def may_come_from_namespace(self, name: str, is_called: bool) -> bool:
        return name[:1].isupper()

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        if name in _TOP_PACKAGES:
            return self.namespace(tree, path, name)
        return self.outside(f"java.lang.{name}") if _JAVA_LANG.fullmatch(name) else None


class Kotlin(Java):
    name = "kotlin"
    patterns = ("*.kt",)
    grammar_source = "tree_sitter_kotlin:language"
    query_files = ("kotlin.scm",)
    separates_functions = separates_fields = False
    joining_dots = None

    def source_of(self, content: bytes) -> bytes:
        return _ANNOTATIONS.sub(
            lambda m: m[0] if m[1] else _ROOM + m[0], super().source_of(content)
        )

    def prepare(self, source: bytes) -> bytes:
        """Put a modifier that says nothing before a top-level declaration's annotations.

        Without one, the grammar may read `@Name class A {}` as an expression, and report no error.
        """
        return source.replace(_ROOM, _IDLE_MODIFIER)

    def repair(self, source: bytes) -> bytes:
        """Blank what the grammar does not know, and end a class's last member with a semicolon."""
        known = _UNKNOWN_TO_THE_GRAMMAR.sub(lambda m: b" " * len(m[0]), source)
        return _BEFORE_A_BRACE.sub(lambda m: b";" if m[1] else m[0], known)

    def parameters(self, node: "Node") -> list[tuple[str, bool]]:
        found: list[tuple[str, bool]] = []
        suffix = ""
        for child in node.children:
            if child.type == "parameter":
                written = text_of(child.named_children[-1])
                # A last function may be passed outside the brackets, where it is not counted.
                found.append((written + suffix, bool(suffix) or "->" in written))
            elif child.type == "=" and found:
                found[-1] = (found[-1][0], True)
            suffix = (
                "..." if child.type == "parameter_modifiers" and "vararg" in text_of(child) else ""
            )
        return found

    def is_exported(self, name: str, modifiers: str, in_interface: bool) -> bool:
        return {"private", "internal"}.isdisjoint(modifiers.split())

    def may_come_from_namespace(self, name: str, is_called: bool) -> bool:
        return is_called or name[:1].isupper()

    def unbound(self, tree: Tree, path: str, name: str) -> Target | None:
        if _KOTLIN.fullmatch(name):
            return self.outside(f"kotlin.{name}")
        return super().unbound(tree, path, name)
