"""Text with named holes: as much of an address or a name as one repository can know."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum

from msgspec import Struct


class HoleKind(StrEnum):
    ENV = "env"
    # A key of the application's configuration, spelled as the code spells it.
    CONFIG = "config"
    # A constant of a shared package, named as `identity.services.constant_name` gives it.
    CONSTANT = "constant"
    # Known only at run time. The name, if any, is what the code calls it.
    UNKNOWN = "unknown"


class Hole(Struct, frozen=True, omit_defaults=True):
    kind: HoleKind
    name: str = ""
    # What stands here when nothing sets it. `()` is the empty text; None is no default.
    default: "tuple[str | Hole, ...] | None" = None


Text = tuple[str | Hole, ...]

UNKNOWN = Hole(HoleKind.UNKNOWN)

# While a regular expression works on a text, each hole is one character of this private range.
_FIRST_MARK = 0xE000
MARK = "[\ue000-\uf8ff]"
_MARKS = re.compile(f"({MARK})")


def text(*parts: str | Hole | Text) -> Text:
    """Concatenate, joining adjacent literals so that equal texts compare equal."""
    joined: list[str | Hole] = []
    for part in parts:
        for piece in part if isinstance(part, tuple) else (part,):
            if isinstance(piece, str) and joined and isinstance(joined[-1], str):
                joined[-1] += piece
            elif piece:
                joined.append(piece)
    return tuple(joined)


def literal(value: Text) -> str | None:
    """The string that a text is, if it has no holes."""
    strings = [part for part in value if isinstance(part, str)]
    return "".join(strings) if len(strings) == len(value) else None


def holes(value: Text) -> Iterator[Hole]:
    """Every hole, those inside defaults included."""
    for part in value:
        if isinstance(part, Hole):
            yield part
            yield from holes(part.default or ())


def with_defaults(value: Text) -> Text:
    return text(
        *(
            with_defaults(part.default)
            if isinstance(part, Hole) and part.default is not None
            else part
            for part in value
        )
    )


def shown(value: Text) -> str:
    """`${NAME}` for a named hole and `{}` for an unknown one."""
    return "".join(
        part
        if isinstance(part, str)
        else "{}"
        if part.kind is HoleKind.UNKNOWN
        else f"${{{part.name}}}"
        for part in value
    )


def marked(value: Text) -> tuple[str, Callable[[str], Text]]:
    """The text as a string with one `MARK` for each hole, and the way back from any piece of it."""
    found: dict[str, Hole] = {}
    pieces = []
    for part in value:
        if isinstance(part, Hole):
            found[mark := chr(_FIRST_MARK + len(found))] = part
            pieces.append(mark)
        else:
            pieces.append(_MARKS.sub("", part))

    def unmarked(string: str) -> Text:
        return text(*(found.get(piece, piece) for piece in _MARKS.split(string)))

    return "".join(pieces), unmarked
