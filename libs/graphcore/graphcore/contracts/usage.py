"""Which of a type's fields some code is seen to use."""

from collections.abc import Sequence

from msgspec.structs import replace

from graphcore.facts.shapes import Shape, Usage
from graphcore.identity.services import fold


def with_usage(shape: Shape, usage: Sequence[Usage]) -> Shape:
    """With each field that is used placed where that first happens."""
    if not usage:
        return shape
    first = {each.name: each for each in reversed(usage)}
    fields = []
    for field in shape.fields:
        name = fold(field.attribute or field.name)
        # Generated Java has `getItemsList` for the field `items`.
        if used := first.get(name) or first.get(f"{name}list"):
            inner = with_usage(field.shape, usage)
            field = replace(field, shape=inner, path=used.path, line=used.line, is_read=True)
        fields.append(field)
    return replace(
        shape,
        fields=tuple(fields),
        item=shape.item and with_usage(shape.item, usage),
        outside=tuple(replace(each, usage=tuple(first.values())) for each in shape.outside),
    )
