"""The code that runs when a route or a message is handled, and the ends that it reaches."""

from collections.abc import Iterator
from typing import NamedTuple

from graphcore.code.model import INHERITS, EdgeKind, SymbolKind, plain_name
from graphcore.facts.services import Channel
from graphcore.vocabulary import Via
from repomesh_operations.code.loading import Place, RepoCode
from repomesh_operations.services.ends import End, RepoEnds

MAX_FUNCTIONS = 2000

_LAST_LINE = 2**31


class Span(NamedTuple):
    place: Place
    lines: range = range(_LAST_LINE)


def is_entry(end: End) -> bool:
    """Whether control comes in here. A consumer uses its topic, and is an entry all the same."""
    is_provided = end.question is None
    if isinstance(end.traits, Channel):
        return is_provided == end.traits.request
    return is_provided and end.via != Via.DATA


def span_of(entry: End, ends: RepoEnds) -> Span:
    """Inline handlers share the symbol that registers them, so each runs up to the next."""
    beside = (
        e.line for e in (*ends.provided, *ends.used) if e.place == entry.place and is_entry(e)
    )
    lines = sorted({entry.line, *beside})
    # Decorators stacked on one function stand on consecutive lines.
    if entry.place.name and lines[-1] - lines[0] < len(lines):
        return Span(entry.place)
    return Span(
        entry.place, range(entry.line, next((n for n in lines if n > entry.line), _LAST_LINE))
    )


def reached_from(entry: End, code: RepoCode, ends: RepoEnds) -> list[End]:
    """What a handler calls, sends and stores, itself or through its repository's functions."""
    first = span_of(entry, ends)
    spans = {first.place: first}
    pending = [first]
    while pending and len(spans) < MAX_FUNCTIONS:
        for place in _called(code, pending.pop()):
            if place not in spans:
                pending.append(spans.setdefault(place, Span(place)))
    outgoing = [e for e in ends.provided if e.via == Via.MESSAGE] + ends.used
    return [
        e
        for e in outgoing
        if not is_entry(e) and e.place in spans and e.line in spans[e.place].lines
    ]


def _called(code: RepoCode, span: Span) -> Iterator[Place]:
    path, name = span.place[1:]
    if path not in code.files:
        return
    own = code.position_of(path, name)
    # A class that handles a route does so in its methods.
    inside = code.positions_within(span.place) if name else {own}
    yield from (span.place._replace(name=code.name_of(path, p)) for p in inside)
    yield from _implementations(code, span.place)
    for edge in code.files[path].edges:
        may_run = edge.path and edge.name and edge.kind in (EdgeKind.CALLS, EdgeKind.REFERENCES)
        if may_run and any(owner == own and line in span.lines for owner, line in edge.sites()):
            # Naming or constructing a class runs none of its methods.
            for place in code.meant_by(edge):
                kinds = {symbol.kind for symbol in code.symbols_at(place.path, place.name)}
                if kinds & {SymbolKind.FUNCTION, SymbolKind.VARIABLE}:
                    yield place


def _implementations(code: RepoCode, place: Place) -> Iterator[Place]:
    """A call to an interface's method runs that of a class which implements it."""
    owner, _, method = plain_name(place.name).rpartition(".")
    for path, edge in code.edges_to(place.path, owner) if owner else ():
        for position, _ in edge.sites() if edge.kind in INHERITS else ():
            name = f"{code.name_of(path, position)}.{method}"
            yield from (
                Place(code.id, path, s.unique_name)
                for s in code.files[path].symbols
                if s.name == name
            )
