"""The value stored for each source file: its symbols, and the edges that leave them."""

import struct
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

import msgspec
from msgspec import Struct

from graphcore.vocabulary import Role

# Stands for the file itself wherever the position of a symbol is expected.
FILE = -1
# A symbol's position and a line. Packed, a large repository's sites take a tenth of the memory.
SITE = struct.Struct("<ii")
# Ends the name of a function where the number of arguments does not tell its overloads apart.
ANY_OVERLOAD = "(*)"


class SymbolKind(StrEnum):
    CLASS = "class"
    INTERFACE = "interface"
    ENUM = "enum"
    TYPE = "type"
    MODULE = "module"
    # A block that adds members to a type declared elsewhere, such as Rust's `impl`.
    EXTENSION = "extension"
    FUNCTION = "function"
    VARIABLE = "variable"


class EdgeKind(StrEnum):
    IMPORTS = "imports"
    EXPORTS = "exports"
    CALLS = "calls"
    EXTENDS = "extends"
    IMPLEMENTS = "implements"
    REFERENCES = "references"
    USES_DECORATOR = "uses_decorator"
    # From a method, an `impl` block or a partial class to its type in another file.
    MEMBER_OF = "member_of"


INHERITS = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)


class Resolver(StrEnum):
    """How an edge's target was found."""

    SCOPE = "scope"  # a name defined in the same file
    IMPORT = "import"  # through imports, packages and namespaces
    RECEIVER = "receiver"  # a member of a value whose type is declared or constructed nearby

    @property
    def confidence(self) -> float:
        # A subclass, or another assignment, may stand in for a receiver's type at run time.
        return 0.9 if self is Resolver.RECEIVER else 1.0


class Symbol(Struct, array_like=True, gc=False):
    # Qualified within its file: `Outer.Inner.method`.
    name: str
    kind: SymbolKind
    line: int
    end_line: int
    # The position of the symbol that defines it.
    parent: int = FILE
    signature: str = ""
    # The first sentence of its doc comment.
    doc: str = ""
    # Whether code in another package may name it.
    exported: bool = False
    # What tells it from others of its name, such as `(int,String)`.
    overload: str = ""
    # Where there are overloads: the fewest and the most arguments that it takes.
    arity: tuple[int, int] | None = None
    # What its attributes, tags and default say of how it is serialised: a mark to a line.
    wire: str = ""

    @property
    def unique_name(self) -> str:
        return self.name + self.overload

    def takes(self, arguments: int | None) -> bool:
        return arguments is None or not self.arity or self.arity[0] <= arguments <= self.arity[1]

    def answers_to(self, target: str) -> bool:
        return target == self.name + self.overload or (
            self.kind is SymbolKind.FUNCTION and target == self.name + ANY_OVERLOAD
        )


def plain_name(unique_name: str) -> str:
    return unique_name.partition("(")[0]


class Edge(Struct, array_like=True, gc=False):
    """All the places in a file that reach one target in one way."""

    kind: EdgeKind
    resolver: Resolver
    # The file that holds the target. Empty for a target outside the repository.
    path: str
    # In a file: a name that its symbols answer to, or empty for the file itself.
    # Outside: the key of the shared symbol.
    name: str
    packed_sites: bytes
    # For a call in a language that has overloads: the number of its arguments.
    arguments: int | None = None

    def sites(self) -> Iterator[tuple[int, int]]:
        return SITE.iter_unpack(self.packed_sites)


class FileCode(Struct, array_like=True, dict=True):
    language: str
    role: Role
    # The import path of the file's module, package or namespace.
    module: str
    line_count: int
    symbols: list[Symbol]
    edges: list[Edge]
    # Calls whose target could not be told from imports and declared types.
    unresolved_calls: int

    @cached_property
    def answering(self) -> dict[str, list[int]]:
        """The positions of the symbols that each target's name stands for."""
        positions: dict[str, list[int]] = {}
        for position, symbol in enumerate(self.symbols):
            for name in filter(symbol.answers_to, {symbol.unique_name, symbol.name + ANY_OVERLOAD}):
                positions.setdefault(name, []).append(position)
        return positions

    @cached_property
    def outside_edges(self) -> dict[str, list[Edge]]:
        by_key: dict[str, list[Edge]] = {}
        for edge in self.edges:
            if not edge.path:
                by_key.setdefault(edge.name, []).append(edge)
        return by_key


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(FileCode).decode
