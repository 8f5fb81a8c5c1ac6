"""The blast radius of a symbol or file, line by line, through any number of repositories."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from graphcore.code.model import INHERITS, EdgeKind, SymbolKind, plain_name
from graphcore.facts.services import Route
from graphcore.identity.services import spoken
from graphcore.vocabulary import Role, Scope
from repomesh_operations.code.crossing import Dependent, Versions, dependents_of, service_dependent
from repomesh_operations.code.gaps import code_gaps
from repomesh_operations.code.loading import CodeStore, Place, RepoCode
from repomesh_operations.code.naming import Named
from repomesh_operations.graph.gaps import Gap, GapKind
from repomesh_operations.questions.impact.model import Affected, Impact
from repomesh_operations.services.ends import ServiceStore
from repomesh_operations.services.handlers import is_entry, span_of

# No further hop is followed once this many places are listed. Direct dependents are never cut.
MAX_AFFECTED = 5000

OVERRIDES = "overrides"
_CONSTRUCTORS = ("__init__", "__new__", "constructor", "__construct", "initialize")


class _Way(NamedTuple):
    through: list[str]
    possible: bool


@dataclass
class _Hit:
    first: Dependent
    way: _Way
    lines: set[int] = field(default_factory=set)


async def impact_of(
    store: CodeStore,
    named: Named,
    max_depth: int | None,
    direct: Iterable[Dependent] = (),
    most: int = MAX_AFFECTED,
) -> Impact:
    """Each symbol that a change can reach, once, by its shortest path.

    `direct` are the dependents of a target that is no place, such as a route.
    """
    changed = {
        p for place in named.places for p in _with_members(await store.repo(place.repo), place)
    }
    frontier = dict.fromkeys(changed, _Way([named.label], possible=False))
    crossing = [(each, _Way([named.label], each.possible)) for each in direct]
    services = ServiceStore(store)
    hits: dict[Place, _Hit] = {}
    passed_on, gaps, depth = set(changed), [], 0
    while (frontier or crossing) and depth != max_depth:
        if len(hits) >= most:
            message = f"stopped after depth {depth}, with over {most:,} places listed"
            gaps.append(Gap(kind=GapKind.LIMIT, message=message))
            break
        depth += 1
        found = await _direct(store, frontier, with_overrides=depth == 1) + crossing
        following, crossing = {}, []
        for dependent, way in sorted(found, key=lambda each: (each[1].possible, each[0].line)):
            if dependent.place in changed:
                continue
            hit = hits.setdefault(dependent.place, _Hit(dependent, way))
            if len(hit.way.through) == depth:
                if not dependent.place.name and dependent.line not in hit.lines:
                    crossing += await _callers_of_inline_handler(services, dependent, way)
                hit.lines.add(dependent.line)
            if dependent.place.name and dependent.place not in passed_on:
                passed_on.add(dependent.place)
                label = f"{(await store.repo(dependent.place.repo)).name}:{dependent.place.name}"
                following[dependent.place] = _Way([*way.through, label], way.possible)
        frontier = following
    versions = Versions(store)
    affected = [await _affected(store, versions, hit) for hit in hits.values()]
    affected.sort(
        key=lambda a: (a.depth, a.role != Role.PRODUCTION, a.repo, a.path, a.line, a.symbol or "")
    )
    repos = {place.repo for place in (*named.places, *hits)}
    gaps += await code_gaps(store, repos, vias=None, of=named.places)
    return Impact(target=named.label, affected=affected, gaps=gaps)


async def _callers_of_inline_handler(
    services: ServiceStore, inside: Dependent, way: _Way
) -> list[tuple[Dependent, _Way]]:
    """A handler written where a file registers its route has no symbol to pass a change on."""
    ends = await services.ends(inside.place.repo)
    repo = (await services.code.repo(inside.place.repo)).name
    return [
        (
            service_dependent(end, user, link),
            _Way([*way.through, f"{repo}:{spoken(end.key)}"], way.possible or link.possible),
        )
        for end in ends.provided
        if end.place == inside.place and is_entry(end) and inside.line in span_of(end, ends).lines
        # Those who call through a gateway have links of their own to the routes behind it.
        if not (isinstance(end.traits, Route) and end.traits.forwards_to)
        for user, link in await services.users_of(end)
    ]


def _with_members(code: RepoCode, place: Place) -> Iterator[Place]:
    """A place and all that it defines, with what `impl` blocks and methods elsewhere add."""
    if place.path not in code.files:
        yield place
        return
    for position in code.positions_within(place):
        yield place._replace(name=code.name_of(place.path, position))
    for path, edge in code.edges_to(place.path, place.name):
        if edge.kind is EdgeKind.MEMBER_OF:
            for owner, _ in edge.sites():
                part = Place(code.id, path, code.name_of(path, owner))
                yield from (
                    part._replace(name=code.name_of(path, p)) for p in code.positions_within(part)
                )


async def _direct(
    store: CodeStore, frontier: dict[Place, _Way], with_overrides: bool
) -> list[tuple[Dependent, _Way]]:
    constructed = {
        owner: way
        for place, way in frontier.items()
        if (owner := _class_constructed_by(place)) and owner not in frontier
    }
    found = await dependents_of(store, frontier.keys())
    found += [
        dependent
        for dependent in await dependents_of(store, constructed.keys())
        if dependent.relation in (EdgeKind.CALLS, EdgeKind.USES_DECORATOR)
    ]
    if with_overrides:
        found += await _overrides(store, frontier.keys())
    ways = constructed | frontier
    return [
        (dependent, way._replace(possible=way.possible or dependent.possible))
        for dependent in found
        for way in [ways[dependent.target]]
    ]


def _class_constructed_by(place: Place) -> Place | None:
    owner, _, name = plain_name(place.name).rpartition(".")
    is_constructor = name in _CONSTRUCTORS or name == owner.rpartition(".")[2]
    return place._replace(name=owner) if owner and is_constructor else None


async def _overrides(store: CodeStore, changed: Collection[Place]) -> list[Dependent]:
    """The members that take the place of changed ones in subtypes, at any distance."""
    members_of: dict[Place, dict[str, Place]] = {}
    for place in sorted(changed):
        owner, _, name = plain_name(place.name).rpartition(".")
        if owner and not _class_constructed_by(place):
            members_of.setdefault(place._replace(name=owner), {})[name] = place
    found: list[Dependent] = []
    frontier = list(members_of)
    while frontier:
        subtypes = [d for d in await dependents_of(store, frontier) if d.relation in INHERITS]
        frontier = []
        for subtype in subtypes:
            members = members_of[subtype.target]
            if subtype.place not in members_of:
                members_of[subtype.place] = members
                frontier.append(subtype.place)
                found += _redefined(await store.repo(subtype.place.repo), subtype, members)
    return found


def _redefined(
    code: RepoCode, subtype: Dependent, members: dict[str, Place]
) -> Iterable[Dependent]:
    for symbol in code.files[subtype.place.path].symbols:
        owner, _, name = symbol.name.rpartition(".")
        is_method = symbol.kind is SymbolKind.FUNCTION and name in members
        if is_method and owner == plain_name(subtype.place.name):
            place = subtype.place._replace(name=symbol.unique_name)
            yield subtype._replace(
                place=place, line=symbol.line, target=members[name], relation=OVERRIDES
            )


async def _affected(store: CodeStore, versions: Versions, hit: _Hit) -> Affected:
    first, place = hit.first, hit.first.place
    code = await store.repo(place.repo)
    return Affected(
        owners=[],
        repo=code.name,
        component=code.component_of(place.path),
        path=place.path,
        line=first.line,
        lines=sorted(hit.lines),
        symbol=place.name or None,
        node=code.node_id(place.path, place.name),
        depth=len(hit.way.through),
        through=hit.way.through,
        via=first.via,
        relation=first.relation,
        key=first.key,
        version=await versions.of(first),
        scope=Scope.TEST if first.role == Role.TEST else Scope.RUNTIME,
        role=first.role,
        possible=hit.way.possible,
        dismissed=first.dismissed,
        environments=list(first.environments),
    )
