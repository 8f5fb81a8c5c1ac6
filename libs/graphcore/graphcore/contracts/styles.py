"""Naming policies, and the other ways in which one place serialises a type."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from graphcore.facts.shapes import Field, Presence, Shape, Style

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")


def recased(name: str, policy: str) -> str:
    """`policy` is any library's name for one, such as `to_camel` or `SCREAMING_SNAKE_CASE`."""
    policy, parts = policy.lower(), [word.lower() for word in _WORD.findall(name)]
    if "pascal" in policy or "uppercamel" in policy.replace("_", ""):
        return "".join(map(str.title, parts))
    if "camel" in policy:
        return "".join([*parts[:1], *map(str.title, parts[1:])])
    joined = (
        "-".join(parts) if "kebab" in policy else "_".join(parts) if "snake" in policy else name
    )
    if "screaming" in policy or "upper" in policy:
        return joined.upper()
    return joined.lower() if "lower" in policy else joined


def styled(shape: Shape, styles: Collection[Style]) -> Shape:
    """A shape in some styles. A type from outside keeps them until it is known."""
    if not styles:
        return shape
    inherited: list[Style] = [style for style in styles if style is not Style.KEYWORDS]
    return replace(
        shape,
        fields=tuple(_field(field, inherited) for field in shape.fields),
        item=shape.item and styled(shape.item, inherited),
        closed=shape.closed or (Style.REJECTS_UNKNOWN in styles and bool(shape.fields)),
        outside=tuple(replace(each, styles=(*each.styles, *styles)) for each in shape.outside),
    )


def _field(field: Field, styles: list[Style]) -> Field:
    field = replace(field, shape=styled(field.shape, styles))
    if Style.OMITS_NULL in styles and field.shape.nullable:
        field = replace(field, presence=Presence.OPTIONAL)
    if Style.ATTRIBUTE_NAMES in styles and field.attribute:
        return replace(field, name=field.attribute, attribute="")
    for policy in (Style.SNAKE_CASE, Style.CAMEL_CASE):
        if policy in styles and not field.attribute:
            return replace(field, name=recased(field.name, policy), attribute=field.name)
    return field
