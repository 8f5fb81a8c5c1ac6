"""Who calls a function, and what it calls."""

from graphcore.code.model import EdgeKind
from graphcore.identity.hashes import virtual_node_id
from graphcore.identity.symbols import known_part, split_symbol_key
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.vocabulary import Role
from repomesh_operations.code.crossing import Definition, definitions_behind, dependents_of, fitting
from repomesh_operations.code.gaps import code_gaps
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.code.naming import find_named
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap

RUNS = (EdgeKind.CALLS, EdgeKind.USES_DECORATOR)


class CallsRequest(Model):
    symbol: str


class End(Model):
    """One end of a call. Outside the scanned repositories it has only its import path."""

    node: str
    repo: str | None = None
    path: str | None = None
    # Where it is defined.
    line: int | None = None
    symbol: str | None = None


class Call(Model):
    caller: End
    callee: End
    # The line of the call, in the caller's file.
    line: int
    role: str
    confidence: float
    # It may mean another overload, or another repository's symbol of this name.
    possible: bool


class Calls(Model):
    target: str
    calls: list[Call]
    gaps: list[Gap]


@operation("GET", "/callers")
async def callers(caller: Caller, request: CallsRequest, runtime: Runtime) -> Calls:
    """Every call of a function, or construction of a class, in any repository."""
    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id)
        named = await find_named(store, request.symbol)
        found = [d for d in await dependents_of(store, named.places) if d.relation in RUNS]
        calls = [
            Call(
                caller=await _end(store, each.place),
                callee=await _end(store, each.target),
                line=each.line,
                role=each.role,
                confidence=each.confidence,
                possible=each.possible,
            )
            for each in found
        ]
        repos = {place.repo for place in (*named.places, *(each.place for each in found))}
        gaps = await code_gaps(store, repos, of=named.places)
        return Calls(target=named.label, calls=_sorted(calls), gaps=gaps)


@operation("GET", "/callees")
async def callees(caller: Caller, request: CallsRequest, runtime: Runtime) -> Calls:
    """Every call that a function, class or file makes, in its own body or in what it defines."""
    async with snapshot(runtime.pool) as connection:
        store = CodeStore(runtime, connection, caller.org_id)
        named = await find_named(store, request.symbol)
        calls = [call for place in named.places for call in await calls_from(store, place)]
        gaps = await code_gaps(store, {place.repo for place in named.places})
        return Calls(target=named.label, calls=_sorted(calls), gaps=gaps)


async def calls_from(store: CodeStore, place: Place) -> list[Call]:
    code = await store.repo(place.repo)
    file = code.files[place.path]
    inside = code.positions_within(place)
    linked = await definitions_behind(store, place.repo, [place.path])
    calls = []
    for edge in file.edges:
        sites = [site for site in edge.sites() if site[0] in inside and edge.kind in RUNS]
        reached = await fitting(store, linked.get((place.path, edge.name), []), edge)
        if sites and edge.path:
            places = code.meant_by(edge) or [Place(code.id, edge.path)]
            reached = [Definition(each, "", False) for each in places]
        ends = [await _end(store, each.place) for each in reached if sites]
        ends = ends or [
            End(node=virtual_node_id(edge.name), symbol=known_part(split_symbol_key(edge.name)[1]))
        ]
        calls += [
            Call(
                caller=await _end(store, place._replace(name=code.name_of(place.path, owner))),
                callee=end,
                line=line,
                role=file.role,
                confidence=edge.resolver.confidence,
                possible=len(ends) > 1,
            )
            for owner, line in sites
            for end in ends
        ]
    return calls


async def _end(store: CodeStore, place: Place) -> End:
    code = await store.repo(place.repo)
    symbols = code.symbols_at(place.path, place.name)
    return End(
        node=code.node_id(place.path, place.name),
        repo=code.name,
        path=place.path,
        line=symbols[0].line if symbols else None,
        symbol=place.name or None,
    )


def _sorted(calls: list[Call]) -> list[Call]:
    def order(call: Call) -> tuple[object, ...]:
        where = (call.caller.repo, call.caller.path, call.line)
        return (call.role != Role.PRODUCTION, *where, call.callee.symbol or "")

    return sorted(dict.fromkeys(calls), key=order)
