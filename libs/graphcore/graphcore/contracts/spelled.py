"""The shape of a type expression, in the spelling of any language."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from graphcore.contracts import dialects
from graphcore.contracts.brackets import Group, Tokens, inside, split, tokenised, words
from graphcore.facts.shapes import (
    ANY,
    Field,
    Is,
    Presence,
    Shape,
    either,
    list_of,
    merged,
    object_of,
)

_ABSENT = ("undefined", "NotRequired")
_MAX_TOKENS = 200


@dataclass
class Spelling:
    dialect: dialects.Dialect
    # The shape of a declared type, given its arguments. None if the name is not found.
    named: Callable[[str, list[Shape]], Shape | None]
    path: str
    line: int = 0

    def shape(self, tokens: Tokens) -> Shape:
        tokens = [
            t
            for t in _without_annotations(tokens)
            if isinstance(t, Group) or t not in dialects.MODIFIERS
        ]
        if not tokens or "=>" in tokens or len(tokens) > _MAX_TOKENS:
            return ANY
        if "|" in tokens:
            options = [each for each in split(tokens, "|") if each != ["undefined"]]
            kept = [each for each in options if "".join(words(each)) not in dialects.NULLS]
            shape = either(map(self.shape, kept))
            return replace(shape, nullable=shape.nullable or len(kept) < len(options))
        if "&" in tokens:
            parts = [*map(self.shape, split(tokens, "&"))]
            return parts[0] if len(parts) == 1 else merged(parts)
        return self._affixed(tokens)

    @staticmethod
    def is_optional(tokens: Tokens) -> bool:
        return any(word.rpartition(".")[2] in _ABSENT for word in words(tokens))

    def field(self, name: str, shape: Shape, *, is_optional: bool) -> Field:
        presence = Presence.OPTIONAL if is_optional else Presence.REQUIRED
        return Field(name, shape, presence, path=self.path, line=self.line)

    def _affixed(self, tokens: Tokens) -> Shape:
        first, last = tokens[0], tokens[-1]
        if first == "*" or last == "?":
            return replace(self.shape(tokens[1:] if first == "*" else tokens[:-1]), nullable=True)
        if len(tokens) > 1 and (inside(last, "[") == [] or inside(first, "[") is not None):
            item = tokens[:-1] if inside(last, "[") == [] else tokens[1:]
            return ANY if item == ["byte"] else list_of(self.shape(item))
        if first == "struct":
            return self._struct(inside(last, "{") or [])
        if first == "map":
            return Shape(Is.MAP, item=self.shape(tokens[2:]))
        if isinstance(first, Group):
            if first.bracket == "{":
                return self._literal(first.tokens)
            return self.shape(first.tokens) if "," not in first.tokens else ANY
        if first[0] in "\"'":
            is_name = self.dialect.quotes_types
            return self.shape(tokenised(first[1:-1])) if is_name else Shape(Is.STRING)
        return self._generic(first, split(inside(last, "<[(") or [], ","))

    def _literal(self, tokens: Tokens) -> Shape:
        """TypeScript's `{ a: string; b?: number }`, whose members need no separator."""
        colons = [at for at, token in enumerate(tokens) if token == ":" and at]
        starts = [at - 1 - (tokens[at - 1] == "?") for at in colons]
        fields = []
        for start, colon, end in zip(starts, colons, [*starts[1:], len(tokens)], strict=False):
            if isinstance(name := tokens[start], str):
                written = next(iter(split(tokens[colon + 1 : end], ",", ";")), [])
                is_optional = colon - start == 2 or self.is_optional(written)
                shape = self.shape(written)
                fields.append(self.field(name.strip("\"'"), shape, is_optional=is_optional))
        return object_of(fields, partial=len(fields) < len(colons) or "..." in tokens)

    def _struct(self, tokens: Tokens) -> Shape:
        """Go's unnamed struct. Its line ends are lost here, so only tags part its fields."""
        parts, fields = split(tokens, "`"), []
        for declared, tag in zip(parts[::2], parts[1::2], strict=False):
            found = re.search(r"\bjson : ([^,\s]+)(,omit)?", " ".join(words(tag)))
            if found and found[1] != "-":
                attribute, *written = (token for token in [*declared, ""] if token != ";")
                shape = self.shape(written[:-1])
                presence = Presence.OPTIONAL if found[2] or shape.nullable else Presence.EXPECTED
                field = self.field(found[1], shape, is_optional=False)
                fields.append(replace(field, presence=presence, attribute=str(attribute)))
        has_untagged = len(parts) % 2 or any(len(words(each)) > 3 for each in parts[::2])
        return object_of(fields, partial=bool(has_untagged))

    def _generic(self, name: str, arguments: list[Tokens]) -> Shape:
        short = name.rpartition(".")[2]
        if short in dialects.SCALARS and short[0].islower():
            return Shape(dialects.SCALARS[short])
        if (
            short in ("Partial", "PartialType", "Pick", "PickType", "Omit", "OmitType")
            and arguments
        ):
            return self._narrowed(short, arguments)
        given = [] if short == "Literal" else [*map(self.shape, arguments)]
        declared = self.named(name, given)
        if declared and declared.kind is not Is.ANY:
            return declared
        if short in dialects.LISTS:
            return list_of(given[0] if given else ANY)
        if short in dialects.MAPS:
            return Shape(Is.MAP, item=given[-1] if given else None)
        if given and short in dialects.NULLABLE:
            return replace(given[0], nullable=True)
        if short in dialects.HOLDS_FIRST or short in dialects.HOLDS_LAST:
            return given[0 if short in dialects.HOLDS_FIRST else -1] if given else ANY
        if short == "Union":
            return self.shape([token for each in arguments for token in (*each, "|")])
        if short in dialects.SCALARS:
            return Shape(dialects.SCALARS[short])
        return declared or ANY

    def _narrowed(self, utility: str, arguments: list[Tokens]) -> Shape:
        whole, listed = self.shape(arguments[0]), arguments[-1]
        if whole.outside:
            return ANY
        keys = words(inside(listed[0], "[") or listed)
        if utility.startswith("Partial"):
            fields = [replace(field, presence=Presence.OPTIONAL) for field in whole.fields]
        else:
            fields = [f for f in whole.fields if (f.name in keys) == utility.startswith("Pick")]
        return replace(whole, fields=tuple(fields))


def _without_annotations(tokens: Tokens) -> Iterator[str | Group]:
    for at, token in enumerate(tokens):
        is_arguments = at > 1 and tokens[at - 2] == "@" and inside(token, "(") is not None
        if token != "@" and not (at and tokens[at - 1] == "@") and not is_arguments:
            yield token
