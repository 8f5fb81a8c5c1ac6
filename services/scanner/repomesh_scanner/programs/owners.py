"""Decide which programs of a package are components, and give each its routes, calls and messages.

A package stays whole unless one of its programs serves or consumes, and another has an end too.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from graphcore.code.model import plain_name
from graphcore.facts import FileFacts, Provide, Use, deployment_facts
from graphcore.facts.services import Channel, Lead
from graphcore.vocabulary import Via
from repomesh_scanner.code.languages import FAMILIES, production_sources
from repomesh_scanner.linking.tree import Tree, kept_query, query
from repomesh_scanner.programs.entries import Program, candidates_in, nearest
from repomesh_scanner.programs.reach import Reach, files_loaded_by

Fact = TypeVar("Fact", Provide, Use)

_BETWEEN_SERVICES = (Via.HTTP, Via.GRPC, Via.GRAPHQL, Via.MESSAGE)
# The facts that are a program's. The others are its package's.
OF_PROGRAMS = (*_BETWEEN_SERVICES, Via.DATA, Via.DECLARATION)


class _Kind(Enum):
    SERVES = auto()  # or consumes
    CALLS = auto()  # or publishes
    OTHER = auto()


class _End(NamedTuple):
    path: str
    symbol: str
    kind: _Kind


class _Division(Struct):
    programs: tuple[Program, ...] = ()
    # By path and symbol, the places of the programs that run it.
    runners: dict[str, dict[str, list[str]]] = {}


@query
def programs_in(tree: Tree, package: str) -> tuple[Program, ...]:
    """Those that are components of their own, and the one whose place is the package."""
    return _division(tree, package).programs if candidates_in(tree, package) else ()


def service_of(tree: Tree, path: str) -> str:
    """The component that a file's routes, calls and settings belong to, by its path alone."""
    package = tree.component_of(path)
    return nearest(path, [each.place for each in programs_in(tree, package)], package)


def attributed(tree: Tree, path: str, facts: FileFacts) -> FileFacts:
    """A source file's facts, each in the programs that run it. One file of each names a program."""
    package = tree.component_of(path)
    if not programs_in(tree, package):
        return facts

    def placed(found: tuple[Fact, ...]) -> Iterator[Fact]:
        for fact in found:
            places = _runners(tree, path).get(plain_name(fact.symbol or ""), [])
            if fact.component or not places or (len(places) > 1 and not _is_each_runners(fact)):
                yield fact
            else:
                yield from (replace(fact, component=place) for place in places)

    named = [
        fact
        for program in programs_in(tree, package)
        if program.place != package and path == _first_file(tree, package, program.place)
        for fact in deployment_facts.program(program.place, program.name, package)
    ]
    return FileFacts((*placed(facts.provides), *named), tuple(placed(facts.uses)), facts.blind)


def _is_each_runners(fact: Provide | Use) -> bool:
    """A route would become ambiguous, and shared settings hold the addresses that any one needs."""
    if isinstance(fact, Use):
        return not isinstance(fact.traits, Lead)
    return isinstance(fact.traits, Channel) and not fact.traits.request


@query
def _runners(tree: Tree, path: str) -> dict[str, list[str]]:
    return _division(tree, tree.component_of(path)).runners.get(path, {})


@query
def _first_file(tree: Tree, package: str, place: str) -> str:
    entries = next(each.entries for each in programs_in(tree, package) if each.place == place)
    return (entries or [p for p in _sources(tree, package) if service_of(tree, p) == place])[0]


@kept_query(_Division)
def _division(tree: Tree, package: str) -> _Division:
    ends, programs = _ends(tree, package), candidates_in(tree, package)
    if not any(end.kind is _Kind.SERVES for end in ends):
        return _Division()
    # Leaving a program out seldom changes what the others start from.
    reach_from = cache(partial(Reach, tree, package))
    reaches = _reaches(tree, package, programs, reach_from)
    programs = tuple(p for p in programs if not _is_imported(tree, package, p, reaches))
    reaches = _reaches(tree, package, programs, reach_from)
    running = [(end.kind, set(_running(end, reaches))) for end in ends if end.kind != _Kind.OTHER]
    talking = {place for _, places in running for place in places}
    programs = tuple(program for program in programs if program.place in talking)
    # Two ways to start the same server are one service.
    if not any(kind is _Kind.SERVES and set() < places < talking for kind, places in running):
        return _Division()
    division, reaches = _Division(programs), _reaches(tree, package, programs, reach_from)
    for end in ends:
        division.runners.setdefault(end.path, {})[end.symbol] = _running(end, reaches)
    return division


def _is_imported(tree: Tree, package: str, program: Program, reaches: dict[str, Reach]) -> bool:
    """What other code loads is a part of that code, whatever it is called."""
    entries, own = set(program.entries), reaches[program.place]
    if not entries or program.entries[0].endswith(".go"):
        return False
    others = (path for path in _sources(tree, package) if path not in own.files)
    loaded = chain(
        (reach.files for reach in reaches.values() if reach is not own),
        (files_loaded_by(tree, path) for path in others),
    )
    return any(map(entries.issubset, loaded))


def _reaches(
    tree: Tree,
    package: str,
    programs: tuple[Program, ...],
    reach_from: Callable[[frozenset[str]], Reach],
) -> dict[str, Reach]:
    starts = {program.place: set(program.entries) for program in programs}
    places = list(starts)
    for path in _sources(tree, package):
        if (place := nearest(path, places, package)) != package:
            starts[place].add(path)
    return {place: reach_from(frozenset(paths)) for place, paths in starts.items()}


def _running(end: _End, reaches: dict[str, Reach]) -> list[str]:
    """Of several that load its file, those that reach its symbol, or else the type around that."""
    loading = [place for place, reach in reaches.items() if end.path in reach.files]
    if len(loading) < 2:
        return loading
    running = [p for p in loading if end.symbol and (end.path, end.symbol) in reaches[p].symbols]
    if running:
        return running
    # A framework calls the methods of a guard or a listener. In a type whose other methods the
    # programs call, this one is unused.
    owner = end.symbol.rpartition(".")[0]
    reached = (symbol for place in loading for symbol in reaches[place].symbols)
    if not owner or any(p == end.path and name.startswith(f"{owner}.") for p, name in reached):
        return []
    return [place for place in loading if (end.path, owner) in reaches[place].symbols]


@query
def _sources(tree: Tree, package: str) -> list[str]:
    return _sources_by_package(tree).get(package, [])


@query
def _sources_by_package(tree: Tree) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for family in FAMILIES:
        for path in production_sources(tree, family):
            found.setdefault(tree.component_of(path), []).append(path)
    return found


@query
def _ends(tree: Tree, package: str) -> list[_End]:
    # The rules are imported only by a scan that needs them.
    from repomesh_scanner.frameworks.placing import facts_in

    ends: dict[_End, None] = {}
    for path in _sources(tree, package):
        found = facts_in(tree, path)
        facts: tuple[Provide | Use, ...] = (*found.provides, *found.uses)
        ends |= {_End(path, plain_name(fact.symbol or ""), _kind_of(fact)): None for fact in facts}
    return list(ends)


def _kind_of(fact: Provide | Use) -> _Kind:
    if fact.via not in _BETWEEN_SERVICES:
        return _Kind.OTHER
    is_one_way = isinstance(fact.traits, Channel) and not fact.traits.request
    return _Kind.SERVES if isinstance(fact, Use) == is_one_way else _Kind.CALLS
