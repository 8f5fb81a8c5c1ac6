"""The `context` operation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from graphcore.identity.services import spoken
from graphcore.identity.symbols import readable as readable_key
from graphcore.model import Repo
from graphcore.prompts import flattened
from graphcore.store import snapshot
from repomesh_operations.agents.neighbours import neighbours_of
from repomesh_operations.agents.sharing import readable
from repomesh_operations.code.crossing import service_dependent
from repomesh_operations.code.ids import MAX_SUMMARY
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.code.naming import Named
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import component_graph
from repomesh_operations.graph.gaps import Gap, GapKind, gaps_in
from repomesh_operations.graph.names import find_repo, lookup_repo
from repomesh_operations.graph.owners import ownership, to_notify
from repomesh_operations.packs import surroundings
from repomesh_operations.packs.fitting import Material, fitted
from repomesh_operations.packs.model import (
    ContextRequest,
    Item,
    Mode,
    NextCall,
    Pack,
    Reason,
    Section,
)
from repomesh_operations.packs.modes import WEIGHTS
from repomesh_operations.packs.snippets import sources_of
from repomesh_operations.packs.subject import Subject, item_at, of_target, of_task
from repomesh_operations.questions.impact.model import Affected, Impact
from repomesh_operations.questions.impact.repos import dependents_of
from repomesh_operations.questions.impact.symbols import MAX_AFFECTED, impact_of
from repomesh_operations.search.operation import offering_candidates, search
from repomesh_operations.services.ends import ServiceStore

# Outside `change-impact`, no further hop is followed once this many dependents are known.
NEAR_DEPENDENTS = 100
MAX_SOURCES = 8


@operation("POST", "/context")
async def context(caller: Caller, request: ContextRequest, runtime: Runtime) -> Pack:
    """For a target or a task: the code, what it must honour and what it may break, in a budget."""
    # A snapshot must not wait for a second connection, so this is loaded before it.
    whole = request.target and await lookup_repo(runtime.pool, caller.org_id, request.target)
    graph = await component_graph(runtime, caller.org_id, dependents_of=whole.id) if whole else None
    async with (
        offering_candidates(request.target or "", partial(search, caller, runtime=runtime)),
        snapshot(runtime.pool) as connection,
    ):
        store = CodeStore(runtime, connection, caller.org_id)
        home = await find_repo(connection, caller.org_id, request.repo) if request.repo else None
        if request.target:
            subject = await of_target(store, request.target, home)
        else:
            subject = await of_task(caller, runtime, store, request.task or "", home)
        home = home or await find_repo(connection, caller.org_id, str(subject.repo))
        if graph and not subject.places and not subject.ends:
            affected, reached = dependents_of(graph, subject.repo, None)
            gaps = await gaps_in(connection, caller.org_id, about=reached)
            impact = Impact(target=subject.label, affected=affected, gaps=gaps)
        else:
            impact = await _impact(store, subject, request.mode)
        material = Material(subject.label, items=list(subject.items))
        await _Gathering(caller, store, home, subject, request.mode, material).gather(impact)
    return fitted(material, request.mode, request.budget)


async def _impact(store: CodeStore, subject: Subject, mode: Mode) -> Impact:
    services = ServiceStore(store)
    direct = [
        service_dependent(end, *user)
        for end in subject.ends
        if end.question is None
        for user in await services.users_of(end)
    ]
    names = [item.id for item in subject.items if item.section is Section.TARGET]
    named = Named(names[0] if len(names) == 1 else "a target", tuple(subject.places))
    most = MAX_AFFECTED if mode is Mode.CHANGE_IMPACT else NEAR_DEPENDENTS
    return await impact_of(store, named, 1 if mode is Mode.DEBUG else None, direct, most)


@dataclass
class _Gathering:
    caller: Caller
    store: CodeStore
    home: Repo
    subject: Subject
    mode: Mode
    material: Material

    async def gather(self, impact: Impact) -> None:
        material, wanted = self.material, WEIGHTS[self.mode]
        targets = [item for item in material.items if item.section is Section.TARGET]
        affected = surroundings.without_dismissed(impact.affected)
        if dismissed := len(impact.affected) - len(affected):
            material.left_out[Reason.DISMISSED, Section.DOWNSTREAM] = dismissed
        repos = {item.repo or "" for item in targets}
        material.items += await surroundings.dependent_items(self.store, affected, repos)
        if Section.UPSTREAM in wanted:
            material.items += await surroundings.upstream_of(self.store, self.subject)
        if Section.OWNERS in wanted:
            material.items += await self._owners(targets, affected)
        if Section.REPOS in wanted:
            material.items += await self._repos()
        await self._code()
        material.items = list({(i.section, i.id, i.line): i for i in material.items}.values())
        names = list({item.repo for item in material.items if item.repo})
        fetch = self.store.connection.fetch
        rows = await fetch(surroundings.SQL["commits"], self.store.org_id, names)
        material.commits = {row["name"]: row["commit"] for row in rows}
        material.gaps = [_described(gap) for gap in impact.gaps if gap.kind is not GapKind.SKIPPED]
        material.next = list(self._next_calls(targets[0]))

    async def _code(self) -> None:
        places = self.subject.places
        members: list[Place] = []
        callees: list[Place] = []
        for place in places:
            code = await self.store.repo(place.repo)
            members += surroundings.members_of(code, place)
            callees += surroundings.callees_of(code, place)
        for section, found in ((Section.MEMBERS, members), (Section.CALLEES, callees)):
            if section in WEIGHTS[self.mode]:
                self.material.items += [await item_at(self.store, section, p) for p in found]
        # A route that is handled where it is registered has only its file to show.
        shown = places or [end.place for end in self.subject.ends]
        for section, found in ((Section.SOURCE, shown), (Section.CALLEE_SOURCE, callees)):
            if section in WEIGHTS[self.mode]:
                await self._sources(section, list(dict.fromkeys(found)))

    async def _sources(self, section: Section, places: list[Place]) -> None:
        left_out = self.material.left_out
        if len(places) > MAX_SOURCES:
            left_out[Reason.BUDGET, section] += len(places) - MAX_SOURCES
        places = places[:MAX_SOURCES]
        repos = {place.repo for place in places}
        allowed = await readable(self.store.connection, self.caller, self.home.id, repos)
        sources = await sources_of(self.store, [p for p in places if p.repo in allowed])
        for place in places:
            if place in sources:
                item = await item_at(self.store, section, place)
                changes = {"summary": "", "source": sources[place]}
                self.material.items.append(item.model_copy(update=changes))
            else:
                left_out[
                    Reason.NO_TEXT if place.repo in allowed else Reason.NOT_AGREED, section
                ] += 1

    async def _owners(self, targets: list[Item], affected: list[Affected]) -> list[Item]:
        places = {(each.repo or "", each.path) for each in targets}
        places |= {(each.repo, each.path) for each in affected}
        owned = await ownership(self.store.connection, self.store.org_id, {r for r, _ in places})
        return [
            Item(section=Section.OWNERS, id=each.owner, summary=_listed(each.repos))
            for each in to_notify((repo, owned[repo].of(path)) for repo, path in places)
            if each.owner
        ]

    async def _repos(self) -> list[Item]:
        upstream, downstream = await neighbours_of(self.store.connection, self.home)
        return [
            Item(section=Section.REPOS, id=repo.name, summary=f"{side} ({_listed(repo.kinds)})")
            for side, repos in (("upstream", upstream), ("downstream", downstream))
            for repo in repos
        ]

    def _next_calls(self, first: Item) -> Iterator[NextCall]:
        target = {"target": first.id}
        if self.mode in (Mode.FIX, Mode.REVIEW):
            yield NextCall(tool="check", arguments={"repo": self.home.name})
        if self.mode is Mode.CHANGE_IMPACT and first.repo:
            yield NextCall(tool="order", arguments={"target": first.repo})
        if first.id == first.repo:
            yield NextCall(tool="overview", arguments={"repo": first.id})
        elif f":{first.path}" not in first.id:
            yield NextCall(tool="trace", arguments=target)
        elif self.mode in (Mode.PLANNING, Mode.DEBUG):
            yield NextCall(tool="symbol", arguments=target)
        yield NextCall(tool="impact", arguments=target)


def _listed(names: Sequence[str]) -> str:
    return flattened(", ".join(names), MAX_SUMMARY)


def _described(gap: Gap) -> str:
    where = ":".join(str(part) for part in (gap.repo, gap.path, gap.line) if part)
    parts = (gap.kind, where, readable_key(spoken(gap.key or "")), gap.message)
    return flattened(": ".join(filter(None, parts)), MAX_SUMMARY)
