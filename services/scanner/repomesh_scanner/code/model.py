"""What is kept of one source file, and what its names resolve to."""

from collections.abc import Iterator
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from itertools import repeat

from msgspec import Struct

from graphcore.code.model import FILE, SITE, EdgeKind, Symbol, SymbolKind, plain_name
from graphcore.identity.symbols import dotted

# In place of a step's position: an expression of which nothing is known.
UNKNOWN = -1
# In place of the shape of a call's arguments.
NO_CALL = -1
STAR = "*"
# In an overload, before the type that an extension method is called on.
RECEIVER_MARK = "this:"
# The name with which a path such as `\Acme\Client` or `::Acme` starts.
ROOT_NAMESPACE = "::"

# A name may end in `/` and one of these, or in `/` and the number of arguments it is called with.
AS_TYPE = "type"
AS_GENERIC = "generic"  # a type that has type parameters
AS_FIELD = "field"  # anything but a function
AS_FUNCTION = "function"  # a function rather than a field of its name
AS_SHADOWED = "shadowed"  # the meaning that it had before the definition that it stands in

TYPE_KINDS = frozenset(SymbolKind) - {SymbolKind.FUNCTION, SymbolKind.VARIABLE}


class Op(IntEnum):
    NAME = 0  # `label`, looked up from the symbol at `operand`, or below FILE in an unnamed class
    MEMBER = 1  # the member `label` of the step at `operand`
    CALL = 2  # the result of calling the step at `operand`
    INSTANCE = 3  # a value whose type is the step at `operand`
    SUPER = 4  # the bases of the type that is the step at `operand`
    SYMBOL = 5  # the symbol at `operand`
    IMPORT = 6  # the import at `operand`


# (op, operand, label). A file's expressions are shared chains of steps, each after its operand,
# so that `a.b().c` is resolved once however often it is written.
Step = tuple[int, int, str]


class Import(Struct, array_like=True, gc=False):
    # As the language spells it: `..models`, `./client`, `github.com/acme/log`, `com.acme`.
    module: str
    # The dotted name taken from the module. Empty for the module itself.
    name: str = ""
    # The name that it binds in the file: empty for none, `*` for all of the target's members.
    alias: str = ""
    # The name under which the file passes it on, likewise.
    export: str = ""
    line: int = 0
    # The position of the symbol that it stands in.
    scope: int = -1
    # Whether it holds for every file of the package, as C#'s `global using` does.
    everywhere: bool = False
    # Whether the name is written with type arguments, where that makes it another type.
    is_generic: bool = False


class Mention(Struct, array_like=True, gc=False):
    """Every place where one step is used in one way."""

    step: int
    # None for a name that only leads to a member, as `a` does in `a.b`.
    kind: EdgeKind | None
    packed_sites: bytes
    # For each site, the arguments that it is called with. Empty if none is a call.
    shapes: list[int | str] = []

    def sites(self) -> Iterator[tuple[int, int, int | str]]:
        """The symbol, line and shape of each."""
        sites = zip(
            SITE.iter_unpack(self.packed_sites), self.shapes or repeat(NO_CALL), strict=False
        )
        return ((owner, line, shape) for (owner, line), shape in sites)


class Reading(Struct, array_like=True, dict=True):
    line_count: int = 0
    symbols: list[Symbol] = []
    imports: list[Import] = []
    steps: list[Step] = []
    mentions: list[Mention] = []
    # By symbol position: the step of a variable's value, a function's result or an alias's type.
    values: dict[int, int] = {}
    # By symbol position: the steps of a type's bases.
    bases: dict[int, list[int]] = {}
    # The file's first namespace, and by position that of each top-level symbol in another.
    namespace: str = ""
    namespaces: dict[int, str] = {}
    # The positions of symbols that stand in a callback or block, where no other file sees them.
    hidden: list[int] = []
    # The step behind each name that the file lists as exported.
    exports: dict[str, int] = {}
    unresolved_calls: int = 0
    # Why the file, or a part of it, was left out.
    skipped: str = ""
    # The lines at which the grammar lost its way. The rest of the file is read all the same.
    syntax_errors: list[int] = []
    # The first of those where whole calls or definitions may be lost, or else 0.
    lost_at: int = 0
    # The positions of the methods that a subtype must define.
    abstract: list[int] = []
    # The position of the symbol that each type parameter belongs to.
    generic: list[int] = []
    # The types that are declared again, perhaps with other type parameters.
    redeclared: list[int] = []
    # For each class without a name, where a name is sought next, and the step of its base.
    unnamed: list[tuple[int, int]] = []

    @cached_property
    def generic_types(self) -> set[int]:
        return {p for p in self.generic if p != FILE and self.symbols[p].kind in TYPE_KINDS}

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, symbol in enumerate(self.symbols):
            positions.setdefault(symbol.name, []).append(position)
        return positions

    @cached_property
    def members(self) -> dict[int, list[Symbol]]:
        members: dict[int, list[Symbol]] = {}
        for symbol in self.symbols:
            members.setdefault(symbol.parent, []).append(symbol)
        return members

    @cached_property
    def superclass_steps(self) -> dict[int, int]:
        """By the position of the type that extends it."""
        return {owner: each.step for each in self.superclasses for owner, _, _ in each.sites()}

    @cached_property
    def superclasses(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind is EdgeKind.EXTENDS]

    @cached_property
    def bindings(self) -> dict[tuple[int, str], list[Import]]:
        """The imports by scope and the name that they bind."""
        bindings: dict[tuple[int, str], list[Import]] = {}
        for imported in self.imports:
            bindings.setdefault((imported.scope, imported.alias), []).append(imported)
        return bindings

    def decorated_with(self, name: str) -> dict[str, Symbol]:
        """The symbols that have a decorator of this name, by their last name."""
        return {
            self.symbols[owner].name.rpartition(".")[2]: self.symbols[owner]
            for mention in (self.mentions if name else ())
            if mention.kind is EdgeKind.USES_DECORATOR and self.steps[mention.step][2] == name
            for owner, _, _ in mention.sites()
            if owner != FILE
        }

    def namespace_of(self, position: int) -> str:
        while position >= 0 and self.symbols[position].parent >= 0:
            position = self.symbols[position].parent
        return self.namespaces.get(position, self.namespace)

    def symbol_around(self, line: int) -> str | None:
        """The unique name of the innermost symbol that holds a line."""
        around = [symbol for symbol in self.symbols if symbol.line <= line <= symbol.end_line]
        return around[-1].unique_name if around else None

    def named(self, unique_name: str) -> list[int]:
        """The positions of the symbols that a target's name stands for."""
        positions = self.positions.get(plain_name(unique_name), [])
        if len(positions) == 1 and not self.symbols[positions[0]].overload:
            return positions
        return [p for p in positions if self.symbols[p].answers_to(unique_name)]


class Is(StrEnum):
    """What a target is, and so what its `place` and `name` hold."""

    FILE = "file"  # a file as a module: its path
    SYMBOL = "symbol"  # a definition: its path and name
    INSTANCE = "instance"  # a value of the type with that path and name
    SUPER = "super"  # the bases of that type
    NAMESPACE = "namespace"  # a dotted name or a folder, and the place that it is seen from
    PACKAGE = "package"  # a module outside the repository: no place, and its import path
    EXTERNAL = "external"  # anything else outside: its import path


OUTSIDE = frozenset({Is.EXTERNAL, Is.PACKAGE})


class Target(Struct, frozen=True, array_like=True, gc=False):
    """What an expression means. It holds no line, so moving code changes no target."""

    kind: str
    language: str
    place: str
    name: str
    # Outside the repository: whether the first part of `name` is written with type arguments.
    is_generic: bool = False

    def as_kind(self, kind: Is) -> "Target":
        return Target(kind, self.language, self.place, self.name, self.is_generic)

    @property
    def is_outside(self) -> bool:
        return self.kind in OUTSIDE

    @property
    def import_paths(self) -> tuple[str, ...]:
        """The import paths that a target outside the repository may have. Empty for any other.

        There are several when the name may come from any of some wildcard imports or bases, which
        `place` then lists. Where a module's name can hold dots, `#` ends it: `net/http#Client.Do`.
        Calls leave no mark: `requests.Session().get` is `requests.Session.get`.
        """
        if self.kind not in OUTSIDE:
            return ()
        return _spelled_out(self.place, self.name) if self.place else (self.name,)


@lru_cache(maxsize=1024)
def _spelled_out(prefixes: str, name: str) -> tuple[str, ...]:
    return tuple(dotted(prefix, name) for prefix in prefixes.split(" "))
