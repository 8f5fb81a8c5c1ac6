"""What the name of a setting that nothing sets says about where it leads."""

import re

from graphcore.facts.text import Hole, HoleKind, Text, holes
from graphcore.identity.deployment import stem, telling_words, words_of


def names_a_service(value: Text) -> bool:
    """`ORDERS_SERVICE_URL` does, where `PAYMENTS_URL` may be that of an outside provider."""
    hole = first_hole(value)
    return bool(hole and re.search(r"(?i:service|svc)|(\b|_)(MS|ms)(\b|_)", hole.name))


def names_the_gateway(value: Text) -> bool:
    """`API_GATEWAY_URL` does, and `PAYMENT_GATEWAY_URL` does not."""
    hole = first_hole(value)
    return bool(hole and "gateway" in words_of(hole.name) and not telling_words(hole.name))


def first_hole(value: Text) -> Hole | None:
    """The hole to name as what stopped a use: the first that something could have set."""
    found = list(holes(value))
    settable = (hole for hole in found if hole.kind is not HoleKind.UNKNOWN)
    return next(settable, found[0] if found else None)


def hint_in(value: Text) -> list[str]:
    """The telling words of the first hole. Of a dotted key, those of its last telling part."""
    hole = first_hole(value)
    parts = map(telling_words, reversed(re.split("[.:]|__", hole.name if hole else "")))
    return next(filter(None, parts), [])


def points_at(hint: list[str], names: tuple[str, ...]) -> bool:
    wanted = {stem("-".join(hint[start:])) for start in range(len(hint))} - {""}
    known = {
        stem("-".join(words_of(n)[start:])) for n in names for start in range(len(words_of(n)))
    }
    return bool(wanted & known)


def stands_in(hint: list[str], names: tuple[str, ...]) -> bool:
    """Whether one of the names has all its words, as `shop-user-search` has `user`."""
    return any({*map(stem, hint)} <= {*map(stem, words_of(name))} for name in names)


def stopped_by(value: Text) -> str:
    hole = first_hole(value)
    if hole is None:
        return "it names no host"
    if hole.kind is HoleKind.UNKNOWN:
        return f"{hole.name or 'a part of it'} is known only at run time"
    kind = {HoleKind.ENV: "variable", HoleKind.CONFIG: "setting"}.get(hole.kind, "constant")
    return f"nothing sets the {kind} {hole.name.removeprefix('__shared__')}"
