"""The one expression model that every language's syntax is mapped onto."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

# The names under which a scope keeps what has no name of its own.
CONSTRUCTOR = "<new>"
DEFAULT_EXPORT = "default"
ENUM_NAME = "<name>"
# The name of a call such as `client[method](url)`.
COMPUTED = "<computed>"


class Expr(Struct, eq=False):
    """On its own, an expression of which nothing is known."""


OPAQUE = Expr()
NULL = Expr()


class Literal(Expr):
    text: str
    # Written with no quotes, as a number is.
    is_bare: bool = False


class Template(Expr):
    parts: list[Expr]


class Name(Expr):
    name: str
    scope: "Scope"
    at: int


class This(Expr):
    scope: "Scope"
    is_super: bool = False


class Member(Expr):
    """`a.b` and `a["b"]` alike."""

    target: Expr
    name: str
    scope: "Scope"


class Index(Expr):
    target: Expr
    key: Expr
    scope: "Scope"


class Either(Expr):
    options: list[Expr]
    # Whether each option only stands in for a missing earlier one, as in `a ?? b`.
    is_fallback: bool = False


class Pair(Expr):
    key: Expr
    value: Expr
    # Its path and line.
    place: tuple[str, int] = ("", 0)


class Spread(Expr):
    value: Expr


class Collection(Expr):
    """A list, or with pairs among its items a map."""

    items: list[Expr]
    module: "Module | None" = None


class Element(Expr):
    """Any one item of a collection: a loop's variable."""

    collection: Expr


class TypeName(Expr):
    name: str
    arguments: list["TypeName"]
    scope: "Scope"
    # Whether it stands in a type that is that of a value, as with TypeScript's `typeof`.
    is_query: bool = False
    # All that was written, which for an argument of another type is not kept.
    text: str = ""

    @property
    def spelled(self) -> str:
        given = ", ".join(each.spelled for each in self.arguments)
        return self.text or (f"{self.name}<{given}>" if given else self.name)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


class Cast(Expr):
    value: Expr
    type: TypeName


class Call(Expr):
    """A call, a construction, a struct literal or an annotation."""

    callee: Expr
    scope: "Scope"
    line: int
    # Its number in the file.
    serial: int
    arguments: list[Expr] = []
    named: dict[str, Expr] = {}
    types: list[TypeName] = []
    # For an annotation, what it stands on.
    annotates: "Binding | None" = None
    # The call in whose arguments it stands, and the call that is made on its result.
    within: "Call | None" = None
    then: "Call | None" = None

    @property
    def name(self) -> str:
        """Empty for a call of a call's result, unless that is a required module."""
        callee = self.callee
        if isinstance(callee, _PLAIN):
            return callee.name
        name = name_of(callee)
        if isinstance(callee, Index) or (isinstance(callee, Call) and name == "getattr"):
            return COMPUTED
        return "" if isinstance(callee, Call) and name != "require" else name


class Changed(Expr):
    """A variable after a statement that changes it in place, if it holds text or a URL."""

    before: Expr
    after: Expr


class Output(Expr):
    """What a call leaves in a variable that it is given the address of."""

    call: Call
    position: int


class Binding(Struct, eq=False):
    """One place where a name or a member gets a value."""

    name: str
    # Where that happens, which for a field may be a method.
    scope: "Scope"
    line: int
    value: Expr | None = None
    type: TypeName | None = None
    annotations: list[Call] = []
    # The bytes between which it has certainly happened.
    start: int = 0
    end: int = 0
    declares: bool = True
    # For a parameter. Its `value` is then the default.
    position: int | None = None
    takes_rest: bool = False
    # For `target.name = value`.
    target: Expr | None = None


class Kind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()


class Scope(Expr):
    kind: Kind
    module: "Module"
    parent: "Scope | None" = None
    name: str = ""
    line: int = 1
    start: int = 0
    bindings: dict[str, list[Binding]] = {}
    parameters: list[Binding] = []
    annotations: list[Call] = []
    returns: list[Expr] = []
    result_type: TypeName | None = None
    bases: list[TypeName] = []
    # For a method or block of methods declared apart from its type.
    extends: TypeName | None = None
    super_call: Call | None = None
    # For a function written as an argument.
    passed_to: Call | None = None
    is_getter: bool = False
    is_enum: bool = False
    has_body: bool = True
    # Whether its first parameter may stand before the dot.
    is_extension: bool = False

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def qualified_name(self) -> str:
        own = self.extends.short_name if self.extends and self.kind is Kind.FUNCTION else ""
        names = [scope.name for scope in self.outwards() if scope.name][::-1]
        return ".".join([own, *names] if own else names)

    @property
    def enclosing_class(self) -> "Scope | None":
        return next((scope for scope in self.outwards() if scope.kind is Kind.CLASS), None)

    @property
    def identity(self) -> str:
        return f"{self.module.path}@{self.start if self.parent else ''}"


class Module(Struct, eq=False):
    path: str
    family: str
    # Calls and annotations by their last name.
    calls: dict[str, list[Call]] = {}
    # Assignments to members, and to names that the file does not declare.
    stores: dict[str, list[Binding]] = {}
    # The computed keys under which collections are assigned to, by the collection's name.
    keyed: dict[str, list[Expr]] = {}
    # Reads of members, by the last name of what they are read from.
    reads: dict[str, list[tuple[Member, int]]] = {}
    # Maps by each literal key in them.
    maps: dict[str, list[tuple[Pair, Scope, int]]] = {}
    scopes: list[Scope] = []
    definitions: dict[str, list[Binding]] = {}

    @property
    def top(self) -> Scope:
        return self.scopes[0]


# A union would be built anew at each of very many tests.
_PLAIN = (Member, Name)
_NAMED = (*_PLAIN, Call)


def name_of(expr: Expr | None) -> str:
    """The last name in an expression, which is what a hole left by it is called."""
    if isinstance(expr, _NAMED):
        return expr.name
    return expr.short_name if isinstance(expr, TypeName) else ""
