"""What a pack is about: the places that a target names, or those that a task's words lead to."""

from dataclasses import dataclass, field
from uuid import UUID

from graphcore.model import Repo
from repomesh_operations.agents.neighbours import neighbours_of
from repomesh_operations.code.ids import end_id, place_id, summary_of
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.code.naming import find_named
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.operation import Caller, Runtime
from repomesh_operations.graph.names import lookup_repo
from repomesh_operations.packs.model import Item, Section
from repomesh_operations.search.model import Hit
from repomesh_operations.services.ends import End, ServiceStore
from repomesh_operations.services.naming import lookup_target

MAX_FOCUS = 3
MAX_RELATED = 40
# A hit is a target of a task if it scores this share of the best.
FOCUS_SHARE = 0.6


@dataclass
class Subject:
    label: str
    # The repository of the first target.
    repo: UUID
    # With no place and no end, it is the whole repository.
    places: list[Place] = field(default_factory=list)
    ends: list[End] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)


async def item_at(store: CodeStore, section: Section, place: Place) -> Item:
    code = await store.repo(place.repo)
    symbol = next(iter(code.symbols_at(place.path, place.name)), None)
    return Item(
        section=section,
        id=place_id(code.name, place.path, place.name),
        repo=code.name,
        path=place.path,
        line=symbol.line if symbol else None,
        summary=summary_of(symbol) if symbol else "",
    )


async def of_target(store: CodeStore, target: str, home: Repo | None) -> Subject:
    """A name in the repository at hand comes before its namesakes elsewhere."""
    if repo := await lookup_repo(store.connection, store.org_id, target):
        item = Item(section=Section.TARGET, id=repo.name, repo=repo.name)
        return Subject(repo.name, repo.id, items=[item])
    if home:
        try:
            return await _named(store, f"{home.name}:{target}")
        except RefusalError as refusal:
            if refusal.status != 404:
                raise
    return await _named(store, target)


async def _named(store: CodeStore, reference: str) -> Subject:
    if found := await lookup_target(ServiceStore(store), reference):
        ends = found.provided or found.unmatched
        places = list(dict.fromkeys(end.place for end in ends if end.place.name))
        items = [await _end_item(store, end) for end in ends]
        items += [await item_at(store, Section.TARGET, place) for place in places]
        return Subject(found.label, ends[0].place.repo, places, ends, items)
    named = await find_named(store, reference)
    places = list(dict.fromkeys(named.places))
    items = [await item_at(store, Section.TARGET, place) for place in places]
    return Subject(named.label, places[0].repo, places, items=items)


async def _end_item(store: CodeStore, end: End) -> Item:
    repo = (await store.repo(end.place.repo)).name
    return Item(
        section=Section.TARGET, id=end_id(repo, end), repo=repo, path=end.place.path, line=end.line
    )


async def of_task(
    caller: Caller, runtime: Runtime, store: CodeStore, task: str, home: Repo | None
) -> Subject:
    """Work in one repository is looked for there and, to a lesser degree, in its neighbours."""
    # Imported here so that other commands do not load the numeric libraries.
    from repomesh_operations.search.finding import find

    scope = None
    if home:
        near = await neighbours_of(store.connection, home)
        scope = [home.id, *(repo.id for repos in near for repo in repos)]
    found = await find(
        caller, runtime, store, task, scope, MAX_RELATED, per_file=1, home=home.id if home else None
    )
    if not found:
        raise RefusalError(404, "NO_MATCH", "No file has a word of this task.")
    repos = [each.place.repo for each in found]
    first = home.id if home and home.id in repos else repos[0]
    own = [each for each in found if each.place.repo == first]
    focus = [each for each in own[:MAX_FOCUS] if each.hit.score >= FOCUS_SHARE * own[0].hit.score]
    return Subject(
        task,
        focus[0].place.repo,
        [each.place for each in focus if each.place.name or not each.end],
        [each.end for each in focus if each.end],
        [_hit_item(e.hit, Section.TARGET if e in focus else Section.RELATED) for e in found],
    )


def _hit_item(hit: Hit, section: Section) -> Item:
    return Item(section=section, **hit.model_dump(include=set(Item.model_fields)))
