"""The methods that an interface leaves to others, and what its implementers define."""

import re
from collections import defaultdict

from graphcore.code.model import FILE, Symbol, SymbolKind
from graphcore.facts.symbols import Implementer
from repomesh_scanner.code.model import Mention, Reading

_IMPLEMENTERS = (SymbolKind.CLASS, SymbolKind.ENUM, SymbolKind.EXTENSION)
# Its subclasses, its other parts, a delegate or the compiler may supply a method.
_OPEN_ENDED = re.compile(r"\b(?:abstract|partial|record|by)\b")


def abstract_members(reading: Reading) -> dict[int, tuple[str, ...]]:
    """By the position of their type."""
    found = defaultdict(set)
    for position in reading.abstract:
        symbol = reading.symbols[position]
        found[symbol.parent].add(_member(symbol))
    return {position: tuple(sorted(members)) for position, members in found.items()}


def implementer(reading: Reading, position: int, base: Mention) -> Implementer | None:
    """The type at a position, which names a base. None if it need implement nothing."""
    if position == FILE or (symbol := reading.symbols[position]).kind not in _IMPLEMENTERS:
        return None
    has_superclass = any(
        mention is not base and any(owner == position for owner, _, _ in mention.sites())
        for mention in reading.superclasses
    )
    members = {_member(member) for member in reading.members.get(position, ())}
    is_whole = not has_superclass and not _OPEN_ENDED.search(symbol.signature)
    return Implementer(tuple(sorted(members)), is_whole)


def _member(symbol: Symbol) -> str:
    name = symbol.name.rpartition(".")[2]
    return f"{name}/{symbol.arity[1]}" if symbol.arity else name
