"""What a payload looks like on the wire, whichever language or schema states it."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace


class Is(StrEnum):
    # Nothing is known of it, or it takes anything.
    ANY = "any"
    STRING = "string"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    FLOAT = "float"
    # Either of the two above.
    NUMBER = "number"
    LIST = "list"
    MAP = "map"
    OBJECT = "object"


class Presence(StrEnum):
    # A writer always sends it, and a reader fails without it.
    REQUIRED = "required"
    # A reader counts on it, and goes on with a zero value when it is left out.
    EXPECTED = "expected"
    OPTIONAL = "optional"


class Style(StrEnum):
    """How one place serialises a type, beyond what the type says of itself."""

    ATTRIBUTE_NAMES = "attribute-names"
    OMITS_NULL = "omits-null"
    CAMEL_CASE = "camel"
    SNAKE_CASE = "snake"
    REJECTS_UNKNOWN = "rejects-unknown"
    # The payload's entries are passed as a constructor's keywords.
    KEYWORDS = "keywords"


class Usage(Struct, frozen=True):
    """A member that code reads from a value, or gives to it. Its name is folded."""

    name: str
    path: str
    line: int


class Outside(Struct, frozen=True, omit_defaults=True):
    """A type that the repository does not define: a shared package's, or a schema's."""

    name: str
    # The symbol keys that it may have.
    keys: tuple[str, ...] = ()
    styles: tuple[Style, ...] = ()
    usage: tuple[Usage, ...] = ()


class Shape(Struct, frozen=True, omit_defaults=True):
    kind: Is = Is.ANY
    name: str = ""
    fields: tuple["Field", ...] = ()
    item: "Shape | None" = None
    nullable: bool = False
    # A reader refuses fields that it does not list.
    closed: bool = False
    # There may be fields that are not listed.
    partial: bool = False
    # The types that it is, or inherits from, and that are only known across repositories.
    outside: tuple[Outside, ...] = ()

    @property
    def is_known(self) -> bool:
        return self.kind is not Is.ANY or bool(self.outside)

    @property
    def is_structured(self) -> bool:
        """Whether it has named fields, or is a list of what has."""
        return self.item.is_structured if self.item else bool(self.fields or self.outside)

    def walk(self) -> Iterator["Shape"]:
        yield self
        for inner in (self.item, *(field.shape for field in self.fields)):
            yield from inner.walk() if inner else ()


ANY = Shape()


class Field(Struct, frozen=True, omit_defaults=True):
    # On the wire.
    name: str
    shape: Shape = ANY
    presence: Presence = Presence.REQUIRED
    # The other names that a reader takes.
    aliases: tuple[str, ...] = ()
    # Its name in code, where that differs.
    attribute: str = ""
    # Its name matches whatever the case, and with `loose` whatever the underscores too.
    any_case: bool = False
    loose: bool = False
    # Protobuf's identity of a field.
    number: int | None = None
    # Where it is declared or, if that was seen, where it is read.
    path: str = ""
    line: int = 0
    is_read: bool = False


def object_of(fields: Iterable[Field], *, partial: bool = False) -> Shape:
    """Of fields with one name, the last holds."""
    return Shape(Is.OBJECT, fields=tuple({f.name: f for f in fields}.values()), partial=partial)


def list_of(item: Shape) -> Shape:
    return Shape(Is.LIST, item=item)


def unplaced(shape: Shape) -> Shape:
    fields = (replace(f, path="", line=0, shape=unplaced(f.shape)) for f in shape.fields)
    return replace(shape, fields=tuple(fields), item=shape.item and unplaced(shape.item))


def merged(parts: Iterable[Shape]) -> Shape:
    """An object with the fields of all the parts, as inheritance and spreading make one."""
    listed = list(parts)
    whole = object_of(
        (field for part in listed for field in part.fields),
        partial=any(p.partial or not (p.kind is Is.OBJECT or p.outside) for p in listed),
    )
    outside = tuple(dict.fromkeys(each for part in listed for each in part.outside))
    return replace(whole, outside=outside, closed=any(part.closed for part in listed))


def either(options: Iterable[Shape]) -> Shape:
    """What holds of a value that is any one of the options."""
    listed = list(dict.fromkeys(options))
    if len(listed) < 2:
        return listed[0] if listed else ANY
    kinds, nullable = {each.kind for each in listed}, any(each.nullable for each in listed)
    if kinds <= {Is.INTEGER, Is.FLOAT, Is.NUMBER} and len(kinds) > 1:
        return Shape(Is.NUMBER, nullable=nullable)
    if len(kinds) > 1 or any(each.outside for each in listed):
        return Shape(nullable=nullable)
    by_name: dict[str, list[Field]] = {}
    for field in (field for each in listed for field in each.fields):
        by_name.setdefault(field.name, []).append(field)
    complete = [{field.name for field in each.fields} for each in listed if not each.partial]
    fields = []
    for name, alike in by_name.items():
        is_optional = any(name not in names for names in complete) or any(
            field.presence is Presence.OPTIONAL for field in alike
        )
        presence = Presence.OPTIONAL if is_optional else alike[0].presence
        fields.append(replace(alike[0], shape=either(f.shape for f in alike), presence=presence))
    items = [each.item for each in listed if each.item]
    return Shape(
        listed[0].kind,
        fields=tuple(fields),
        item=either(items) if items else None,
        nullable=nullable,
        closed=all(each.closed for each in listed),
        partial=len(complete) < len(listed),
    )
