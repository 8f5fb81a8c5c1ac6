"""What an expression may be worth. An evaluation gives a list of these: the alternatives."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts.text import Hole, HoleKind, Text, text
from repomesh_scanner.code.model import Target
from repomesh_scanner.evaluator.expressions import Call, Collection, Expr, Scope, TypeName

MAX_ALTERNATIVES = 400
MAX_OBJECTS = 120
# Starts the path of a value whose origin is not known, and of one defined in the repository.
UNTRACED = "?"
OWN = "~"

# The choices that a value rests on, such as which caller: (what was chosen, the option).
Trail = tuple[tuple[object, object], ...]


class Place(NamedTuple):
    """Where a value was supplied from."""

    scope: Scope
    line: int
    # An argument of a constructor, which says less about where the value is used.
    is_weak: bool = False


class Frame(Struct, eq=False):
    """One run of a function. A function with no frame may have been called by any caller."""

    scope: Scope
    invocation: "Invocation | None"
    outer: "Frame | None" = None
    this: "Value | None" = None


class Invocation(NamedTuple):
    call: Call
    frame: Frame | None


class Value(Struct, eq=False, kw_only=True):
    """On its own, a null."""

    trail: Trail = ()
    place: Place | None = None
    # The expression that it is the value of, for those who ask an evaluator to keep that.
    source: tuple[Expr, Frame | None] | None = None

    def under(self, trail: Trail, place: Place | None = None) -> Self | None:
        """This value given more choices, or None if it cannot arise with them."""
        if not trail and (place is None or self.place):
            return self
        if (merged := merge(self.trail, trail)) is None:
            return None
        return replace(self, trail=merged, place=self.place or place)


NOTHING = Value()


class String(Value):
    """Text, a number or a URL. One that is a setting also stands for the settings below it."""

    text: Text

    @property
    def setting(self) -> Hole | None:
        only = self.text[0] if len(self.text) == 1 else None
        is_setting = isinstance(only, Hole) and only.kind in (HoleKind.ENV, HoleKind.CONFIG)
        return only if is_setting and isinstance(only, Hole) else None


# The settings as a whole, whose members are single settings.
ENVIRONMENT = String((Hole(HoleKind.ENV),))
CONFIGURATION = String((Hole(HoleKind.CONFIG),))


class Record(Value):
    """A list or a map. Its items are evaluated when asked for."""

    collection: Collection
    frame: Frame | None


class Function(Value):
    scope: Scope
    frame: Frame | None = None
    this: Value | None = None


class Class(Value):
    scope: Scope


class Instance(Value):
    scope: Scope
    # None for any instance of the class.
    made: Invocation | None = None
    # Whether it cannot be of a subclass.
    is_exact: bool = False
    # The key that its fields are filled from, if it is a settings object.
    section: str | None = None


class Namespace(Value):
    target: Target


class Outside(Value):
    """Something that the repository does not define, with the chain that led to it."""

    # Its possible import paths. Calls leave no mark on them.
    paths: tuple[str, ...]
    name: str
    # What it is a member of, or with `invocation` the result of calling.
    parent: Value | None = None
    invocation: Invocation | None = None
    # Set while it is only an imported name, or a member of one.
    imported: Target | None = None
    type: TypeName | None = None
    # The function whose parameter it is.
    origin: Scope | None = None
    # The most telling name of a variable that holds it, for the hole that it leaves in a text.
    label: str = ""

    @property
    def is_untraced(self) -> bool:
        return all(path.startswith(UNTRACED) for path in self.paths)

    def chain(self) -> Iterator["Outside"]:
        """Itself, then each link back to the start."""
        link: Value | None = self
        while isinstance(link, Outside):
            yield link
            link = link.parent


class Known(Expr):
    """Values that are already worked out, where an expression is wanted."""

    values: list[Value]


V = TypeVar("V", bound=Value)


def unknown(name: str = "") -> Outside:
    return Outside((UNTRACED + name,), name)


def string(*parts: str | Hole | Text) -> String:
    return String(text(*parts))


def listed(items: Iterable[list[Value]]) -> Record:
    return Record(Collection([Known(item) for item in items]), None)


def is_null(value: Value) -> bool:
    return type(value) is Value


def is_untraced(value: Value) -> bool:
    return isinstance(value, Outside) and value.is_untraced


def merge(first: Trail, second: Trail) -> Trail | None:
    if not first or not second:
        return first or second
    chosen = dict(first)
    for question, option in second:
        if chosen.setdefault(question, option) != option:
            return None
    return tuple(chosen.items())


def given(values: Iterable[V], trail: Trail, place: Place | None = None) -> list[V]:
    return [found for value in values if (found := value.under(trail, place))]


def following(source: Value, values: Iterable[V]) -> list[V]:
    """Values derived from another, which rest on its choices."""
    return given(values, source.trail, source.place)


def without_repeats(values: list[Value]) -> list[Value]:
    if len(values) < 2:
        return values
    texts: dict[object, Value] = {}
    objects: dict[object, Value] = {}
    for value in values:
        if isinstance(value, String):
            texts.setdefault((value.text, value.trail), value)
        elif is_untraced(value):
            objects.setdefault((UNTRACED, identity(value) if len(objects) < 2 else ""), value)
        else:
            objects.setdefault((_what(value), value.trail), value)
    return [*texts.values(), *objects.values()]


def _what(value: Value) -> object:
    match value:
        case Outside():
            return value.paths, tuple(link.invocation for link in value.chain())
        case Instance():
            return value.scope, value.made, value.section
        case Function():
            return value.scope, value.frame, value.this and _what(value.this)
        case Record():
            return value.collection, value.frame
    return type(value), identity(value) or id(value)


def combinations(*groups: list[V]) -> list[tuple[tuple[V, ...], Trail]]:
    """One value from each group, in every way that their choices agree."""
    found: list[tuple[tuple[V, ...], Trail]] = [((), ())]
    for group in groups:
        joined = (
            ((*values, value), merged)
            for values, trail in found
            for value in group
            if (merged := merge(trail, value.trail)) is not None
        )
        found = list(islice(joined, MAX_ALTERNATIVES))
    return found


def identity(value: Value) -> str:
    """What tells one object from another across files. Empty if nothing does."""
    if isinstance(value, Outside):
        links = list(value.chain())
        if (first := next((link.invocation for link in links[::-1] if link.invocation), None)) and (
            not links[-1].origin
        ):
            return f"{first.call.scope.module.path}#{first.call.serial}"
        start = links[-1]
        return start.origin.identity if start.origin else identity(start.parent or NOTHING)
    if isinstance(value, Function | Class | Instance):
        return value.scope.identity
    return f"{value.target.place}@" if isinstance(value, Namespace) else ""
