"""Follow a request or a message: who sends it, what handles it, and all that this sets off."""

from enum import StrEnum

from pydantic import Field

from graphcore.addresses import Segments, forwarded, parse_route_key
from graphcore.facts.services import Route
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.vocabulary import Outcome, Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in
from repomesh_operations.questions.services.model import ShownEnd, fields_of
from repomesh_operations.services.ends import (
    VIAS,
    End,
    ServiceLink,
    ServiceStore,
    checked_environment,
    is_within,
)
from repomesh_operations.services.handlers import is_entry, reached_from
from repomesh_operations.services.naming import best_routes, is_link_to, lookup_target, not_found

MAX_STEPS = 1000

_Request = tuple[str | None, Segments] | None


class Relation(StrEnum):
    SERVES = "serves"
    FORWARDS = "forwards"
    CALLS = "calls"
    PUBLISHES = "publishes"
    CONSUMES = "consumes"
    PERSISTS_TO = "persists_to"


class TraceRequest(Model):
    target: str = Field(max_length=2000)
    env: str | None = None
    # How many services to follow the flow through.
    depth: int = Field(default=6, ge=1, le=20)


class Step(ShownEnd):
    relation: Relation
    # The position of the step that leads here, and how many lead up to that.
    parent: int | None = None
    level: int = 0
    environments: list[str] = []
    possible: bool = False
    # It gets there through a gateway.
    indirect: bool = False
    # Why the flow is not followed from here.
    note: str | None = None


class Trace(Model):
    target: str
    callers: list[Step]
    # Each step comes after its parent, in the order of a walk down the tree.
    steps: list[Step]
    gaps: list[Gap]


@operation("GET", "/trace")
async def trace(caller: Caller, request: TraceRequest, runtime: Runtime) -> Trace:
    """A route's or topic's callers and handler, and what that calls, publishes and persists."""
    async with snapshot(runtime.pool) as connection:
        environment = await checked_environment(connection, caller.org_id, request.env)
        store = ServiceStore(CodeStore(runtime, connection, caller.org_id, environment))
        target = await lookup_target(store, request.target)
        if target is None:
            raise not_found(request.target)
        walk = _Walk(store, request.depth)
        callers = [
            await walk.step(user, link)
            for end in target.provided
            if is_entry(end) or end.via == Via.DATA
            for user, link in await store.users_of(end)
            if is_link_to(target, link)
        ]
        for end in (*target.provided, *target.unmatched):
            await walk.visit(end, None, None, 1, target.request)
        gaps = await gaps_in(
            connection, caller.org_id, about={e.place.repo for e in walk.seen}, vias=VIAS
        )
    if walk.is_cut:
        message = f"stopped at {request.depth} services or {MAX_STEPS:,} steps"
        gaps.append(Gap(kind=GapKind.LIMIT, message=message))
    distinct = {
        (step.repo, step.path, step.line): step
        for step in sorted(callers, key=lambda s: not s.possible)
    }
    return Trace(
        target=target.label,
        callers=[distinct[at] for at in sorted(distinct)],
        steps=walk.steps,
        gaps=gaps,
    )


class _Walk:
    def __init__(self, store: ServiceStore, max_depth: int) -> None:
        self.steps: list[Step] = []
        self.seen: set[End] = set()
        self.is_cut = False
        self._store, self._max_depth = store, max_depth

    async def step(self, end: End, link: ServiceLink | None, parent: int | None = None) -> Step:
        fields = fields_of(end, (await self._store.code.repo(end.place.repo)).name)
        if link:
            fields |= {
                "environments": link.environments,
                "possible": link.possible,
                "indirect": link.indirect,
            }
            fields["name"] = link.name or fields["name"]
        level = 0 if parent is None else self.steps[parent].level + 1
        return Step(**fields, relation=_relation(end), parent=parent, level=level)

    async def visit(
        self,
        end: End,
        link: ServiceLink | None,
        parent: int | None,
        depth: int,
        request: _Request = None,
    ) -> None:
        if len(self.steps) >= MAX_STEPS or depth > self._max_depth:
            self.is_cut = True
            return
        position, is_new = len(self.steps), end not in self.seen
        self.steps.append(await self.step(end, link, parent))
        self.seen.add(end)
        if not is_new and _relation(end) is not Relation.FORWARDS:
            self._note(position, "shown above")
        elif _relation(end) is Relation.FORWARDS:
            await self._forward(end, position, depth, request)
        elif is_entry(end):
            code, ends = (
                await self._store.code.repo(end.place.repo),
                await self._store.ends(end.place.repo),
            )
            for reached in await self._distinct(reached_from(end, code, ends)):
                await self.visit(reached, None, position, depth)
        elif end.via != Via.DATA:
            await self._cross(end, position, depth)

    async def _cross(self, end: End, position: int, depth: int) -> None:
        """From a call to its handlers, or from a publisher to its consumers."""
        if end.question is None:
            found = await self._store.users_of(end)
        else:
            links = await self._links_of(end)
            # The call's own links through a gateway already end at the handler.
            found = [(p, link) for link in links for p in await self._store.providers_of(link)]
            if any(link.indirect for link in links):
                gateways = [pair for pair in found if _relation(pair[0]) is Relation.FORWARDS]
                for gateway, link in gateways:
                    self.steps.append(await self.step(gateway, link, position))
                    position = len(self.steps) - 1
                found = [pair for pair in found if pair not in gateways]
            if not found:
                self._note(position, await self._dead_end(end, links))
        for other, link in dict(found).items():
            await self.visit(other, link, position, depth + 1, parse_route_key(end.key))

    async def _forward(self, gateway: End, position: int, depth: int, request: _Request) -> None:
        """Rewrite the path as the gateway does, and find the route that then fits."""
        ends, own = await self._store.ends(gateway.place.repo), parse_route_key(gateway.key)
        assert own
        method, path = request or own
        calls = (use for use in ends.used if (use.place, use.line) == (gateway.place, gateway.line))
        for link in [link for call in calls for link in await self._links_of(call)]:
            onward = parse_route_key(link.key)
            asked = forwarded(path, own[1], onward[1]) if onward else ()
            fitting = _fitting((await self._store.ends(link.to_repo)).provided, link, method, asked)
            for handler in fitting or await self._store.providers_of(link):
                await self.visit(handler, link, position, depth + 1, (method, asked))
            if len(self.steps) == position + 1:
                self._note(position, await self._dead_end(gateway, [link]))

    async def _links_of(self, use: End) -> list[ServiceLink]:
        links = await self._store.links(leaving=use.place.repo)
        return [link for link in links if link.question == use.question]

    async def _distinct(self, ends: list[End]) -> list[End]:
        """One line may be read in several ways. Keep one for each handler that it leads to."""
        found: dict[object, End] = {}
        aimless: dict[object, End] = {}
        for end in ends:
            links = await self._links_of(end)
            handlers = [p for link in links for p in await self._store.providers_of(link)]
            if end.via == Via.DATA:
                found.setdefault(end.key, end)
            elif handlers or end.question is None:
                found.setdefault((end.place, end.line, tuple(handlers) or end.key), end)
            elif end.outcome != Outcome.IGNORED:
                aimless.setdefault((end.place, end.line), end)
        settled = {(end.place, end.line) for end in found.values()}
        kept = {*found.values(), *(end for at, end in aimless.items() if at not in settled)}
        return [end for end in ends if end in kept]

    async def _dead_end(self, end: End, links: list[ServiceLink]) -> str:
        names = sorted({(await self._store.code.repo(link.to_repo)).name for link in links})
        if names:
            return f"goes to {', '.join(names)}, where no handler is known to fit"
        return end.reason or "it leads nowhere in this environment"

    def _note(self, position: int, note: str) -> None:
        self.steps[position] = self.steps[position].model_copy(update={"note": note})


def _fitting(
    provided: list[End], link: ServiceLink, method: str | None, path: Segments
) -> list[End]:
    inside = [end for end in provided if is_within(end, link)]
    # The first segment may be a context path, which a route's key does not hold.
    return best_routes(inside, method, path) or best_routes(inside, method, path[1:])


def _relation(end: End) -> Relation:
    if end.via == Via.DATA:
        return Relation.PERSISTS_TO
    if isinstance(end.traits, Route) and end.traits.forwards_to:
        return Relation.FORWARDS
    if end.question is None:
        return Relation.SERVES if is_entry(end) else Relation.PUBLISHES
    return Relation.CONSUMES if is_entry(end) else Relation.CALLS
