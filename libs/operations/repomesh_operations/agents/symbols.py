"""A symbol's definition, callers and callees in one answer."""

from functools import partial

from pydantic import Field

from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.vocabulary import Role
from repomesh_operations.code.crossing import dependents_of
from repomesh_operations.code.gaps import code_gaps
from repomesh_operations.code.ids import place_id
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.code.naming import find_named
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, GapKind
from repomesh_operations.questions.code.calls import RUNS, calls_from
from repomesh_operations.search.operation import offering_candidates, search


class SymbolRequest(Model):
    target: str = Field(
        min_length=1, max_length=1000, description="An id, a name, an import path or REPO:PATH."
    )
    limit: int = Field(default=25, ge=1, le=5000, description="The most entries of each list.")


class Defined(Model):
    id: str
    kind: str
    repo: str
    path: str
    line: int
    end_line: int
    signature: str = ""
    doc: str = ""


class Calling(Model):
    """The other end of some calls."""

    # Outside the scanned repositories, an import path.
    id: str
    # Those of the calls, in the caller's file.
    lines: list[int]
    external: bool = False
    possible: bool = False


class SymbolFacts(Model):
    target: str
    # One for each overload or part.
    definitions: list[Defined]
    # Production code comes first, and of that other repositories'.
    callers: list[Calling]
    callees: list[Calling]
    gaps: list[Gap]


@operation("GET", "/symbol")
async def symbol(caller: Caller, request: SymbolRequest, runtime: Runtime) -> SymbolFacts:
    """Where a symbol or file is defined, who calls it in any repository, and what it calls."""
    async with (
        offering_candidates(request.target, partial(search, caller, runtime=runtime)),
        snapshot(runtime.pool) as connection,
    ):
        store = CodeStore(runtime, connection, caller.org_id)
        named = await find_named(store, request.target)
        places = list(dict.fromkeys(named.places))
        definitions = [await _defined(store, place) for place in places[: request.limit]]
        callers = await _callers(store, places)
        callees = await _callees(store, places[: request.limit])
        gaps = await code_gaps(store, {place.repo for place in places})
    counts = {"definitions": len(places), "callers": len(callers), "callees": len(callees)}
    cuts = [
        Gap(kind=GapKind.LIMIT, message=f"{request.limit} of {count} {what} are listed")
        for what, count in counts.items()
        if count > request.limit
    ]
    return SymbolFacts(
        target=named.label,
        definitions=definitions,
        callers=callers[: request.limit],
        callees=callees[: request.limit],
        gaps=cuts + gaps,
    )


async def _defined(store: CodeStore, place: Place) -> Defined:
    code = await store.repo(place.repo)
    found = next(iter(code.symbols_at(place.path, place.name)), None)
    return Defined(
        id=place_id(code.name, place.path, place.name),
        kind=found.kind if found else "file",
        repo=code.name,
        path=place.path,
        line=found.line if found else 1,
        end_line=found.end_line if found else code.files[place.path].line_count,
        signature=found.signature if found else "",
        doc=found.doc if found else "",
    )


async def _callers(store: CodeStore, places: list[Place]) -> list[Calling]:
    found = [each for each in await dependents_of(store, places) if each.relation in RUNS]
    found.sort(key=lambda each: (each.role != Role.PRODUCTION, each.place.repo == places[0].repo))
    names = {each.place.repo: (await store.repo(each.place.repo)).name for each in found}
    return _grouped(
        [
            (place_id(names[each.place.repo], *each.place[1:]), each.line, False, each.possible)
            for each in found
        ]
    )


async def _callees(store: CodeStore, places: list[Place]) -> list[Calling]:
    calls = [call for place in places for call in await calls_from(store, place)]
    return _grouped(
        [
            (
                place_id(to.repo or "", to.path or "", to.symbol or ""),
                c.line,
                not to.repo,
                c.possible,
            )
            for c in sorted(calls, key=lambda call: (not call.callee.repo, call.line))
            for to in [c.callee]
        ]
    )


def _grouped(calls: list[tuple[str, int, bool, bool]]) -> list[Calling]:
    lines: dict[tuple[str, bool, bool], set[int]] = {}
    for name, line, external, possible in calls:
        lines.setdefault((name, external, possible), set()).add(line)
    return [
        Calling(id=name, lines=sorted(found), external=external, possible=possible)
        for (name, external, possible), found in lines.items()
    ]
