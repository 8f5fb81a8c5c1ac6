"""The shape of a schema that is built by calls, as those of zod, Joi and yup are."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.contracts.brackets import Tokens, inside, split, words
from graphcore.contracts.spelled import Spelling
from graphcore.facts.shapes import ANY, Is, Presence, Shape, list_of, merged, object_of

_KINDS = {
    "string": Is.STRING,
    "email": Is.STRING,
    "uuid": Is.STRING,
    "url": Is.STRING,
    "number": Is.NUMBER,
    "int": Is.INTEGER,
    "integer": Is.INTEGER,
    "boolean": Is.BOOLEAN,
    "record": Is.MAP,
}
_OPTIONAL = frozenset({"optional", "nullish", "default", "catch"})
# In these a field is optional until it is said to be required.
_LENIENT = ("Joi", "joi", "yup", "Yup")
_LIBRARIES = ("z", "zod", *_LENIENT)

Step = tuple[str, Tokens]


def validated(spelling: Spelling, tokens: Tokens) -> Shape:
    steps = list(_steps(tokens))
    if not steps or any(name in ("coerce", "preprocess", "or", "union") for name, _ in steps):
        return ANY
    start = steps[0][0]
    shape = ANY if start in _LIBRARIES else spelling.named(start, []) or ANY
    for name, given in steps[1:]:
        shape = _after(spelling, shape, name, given)
        if name == "object" and start.lower() == "joi":
            shape = replace(shape, closed=True)
    return shape


def _steps(tokens: Tokens) -> Iterator[Step]:
    """Each name of a chain, with the arguments that it is called with."""
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if isinstance(token, str) and token != ".":
            *names, last = token.split(".")
            yield from ((name, []) for name in names)
            yield last, inside(following, "(") or []


def _after(spelling: Spelling, shape: Shape, name: str, given: Tokens) -> Shape:
    entries = inside(given[0], "{") if given else None
    if name in ("object", "strictObject", "looseObject"):
        made = _object(spelling, entries) if entries is not None else Shape(Is.OBJECT)
        return replace(made, closed=name == "strictObject")
    if name in ("extend", "keys", "shape", "merge", "and") and given:
        more = validated(spelling, given) if entries is None else _object(spelling, entries)
        return merged([shape, more])
    if name in ("pick", "omit") and entries:
        kept = (f for f in shape.fields if (f.name in words(entries)) == (name == "pick"))
        return replace(shape, fields=tuple(kept))
    if name == "partial":
        fields = (replace(field, presence=Presence.OPTIONAL) for field in shape.fields)
        return replace(shape, fields=tuple(fields))
    if name in ("array", "items", "of"):
        return list_of(validated(spelling, given) if given else shape)
    if name in ("strict", "noUnknown", "passthrough", "strip", "unknown"):
        return replace(shape, closed=name in ("strict", "noUnknown"))
    if name in ("nullable", "nullish") or (name == "allow" and "null" in given):
        return replace(shape, nullable=True)
    if name in _KINDS and shape.kind in (Is.ANY, Is.NUMBER):
        return replace(shape, kind=_KINDS[name])
    return shape


def _object(spelling: Spelling, tokens: Tokens) -> Shape:
    fields, entries = [], split(tokens, ",")
    for key, *rest in entries:
        if isinstance(key, str) and key != "...":
            value = rest[1:] or [key]
            names = [name for name, _ in _steps(value)]
            is_lenient = any(name in _LENIENT for name in names[:1]) and "required" not in names
            is_optional = is_lenient or not _OPTIONAL.isdisjoint(names)
            shape = validated(spelling, value)
            fields.append(spelling.field(key.strip("\"'"), shape, is_optional=is_optional))
    return object_of(fields, partial=len(fields) < len(entries))
