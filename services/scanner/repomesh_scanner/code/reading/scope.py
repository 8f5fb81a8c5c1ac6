"""A stretch of source in which names mean the same."""

from msgspec import Struct

from graphcore.code.model import FILE


class Scope(Struct, gc=False):
    parent: "Scope | None"
    end: int
    # The symbol that edges from here start at, and the one that definitions here belong to.
    owner: int = FILE
    container: int = FILE
    # The type that `this` is: a symbol's position, a path to look up, or nothing.
    receiver: int | str | None = None
    namespace: str = ""
    is_local: bool = False
    is_muted: bool = False
    # The step of each local variable's value, filled in as the expressions are followed. Beside
    # them stand `<T` for a type parameter, `f/2` for a method that is no symbol, and `=a` with the
    # byte from which a class's body has bound a name.
    locals: dict[bytes, int] = {}
    # Until this byte, as in a list of bases, names are those of the scope around.
    header_end: int = 0
    # The name being defined, which keeps its earlier meaning in the header.
    shadows: bytes = b""
    # For the body of a class without a name, the id of its base's node.
    base: int = 0
    # Whether this has a `this` of its own, which is no symbol.
    is_detached: bool = False
    # Until this byte, as in a default or an annotation, a function's locals hide nothing.
    locals_start: int = 0

    def holder_of(self, name: bytes) -> "Scope | None":
        """The nearest scope that has a local of this name."""
        scope: Scope | None = self
        while scope and name not in scope.locals:
            scope = scope.parent
        return scope

    def seen_from_header(self, name: bytes, byte: int) -> "Scope":
        """A method's defaults and annotations see what its class has bound by then."""
        outer = self.parent
        return outer if outer and outer.locals.get(b"=" + name, byte + 1) <= byte else self

    def holder_in_header(self, name: bytes) -> "Scope | None":
        """Of a function's own locals, only the type parameters hold in its header."""
        if b"<" + name.removeprefix(b"<") in self.locals:
            return self
        return self.parent and self.parent.holder_of(name)
