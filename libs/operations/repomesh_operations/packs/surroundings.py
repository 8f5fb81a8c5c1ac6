"""What lies around a pack's subject: its members, what it takes, and who takes from it."""

from collections.abc import Iterator
from uuid import UUID

import asyncpg

from graphcore.code.model import FILE, EdgeKind
from graphcore.identity.symbols import readable
from graphcore.identity.wording import key_in_words
from graphcore.prompts import flattened
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Role, Via
from repomesh_operations.code.ids import MAX_SUMMARY, place_id, service_id
from repomesh_operations.code.loading import CodeStore, Place, RepoCode
from repomesh_operations.graph.components import label
from repomesh_operations.packs.model import Item, Section
from repomesh_operations.packs.subject import Subject, item_at
from repomesh_operations.questions.impact.model import Affected, in_turns
from repomesh_operations.services.ends import VIAS, ServiceStore
from repomesh_operations.services.handlers import is_entry, reached_from

SQL = load_queries(__file__)


def members_of(code: RepoCode, place: Place) -> list[Place]:
    file = code.files.get(place.path)
    own = code.position_of(place.path, place.name)
    members = [each for each in file.symbols if each.parent == own] if file else []
    members.sort(key=lambda each: not each.exported)
    return [place._replace(name=each.unique_name) for each in members]


def _within(code: RepoCode, place: Place) -> set[int]:
    return code.positions_within(place) if place.path in code.files else {FILE}


def callees_of(code: RepoCode, place: Place) -> list[Place]:
    """In its own repository, in the order of the calls."""
    inside = _within(code, place)
    calls = sorted(
        (line, target)
        for edge in (code.files[place.path].edges if place.path in code.files else ())
        if edge.kind is EdgeKind.CALLS
        for owner, line in edge.sites()
        if owner in inside
        for target in code.meant_by(edge)
        if target.path != place.path or code.position_of(target.path, target.name) not in inside
    )
    return list(dict.fromkeys(callee for _, callee in calls))


async def upstream_of(store: CodeStore, subject: Subject) -> list[Item]:
    """What it takes from elsewhere, itself or through the functions that it calls."""
    if not subject.places and not subject.ends:
        rows = await store.connection.fetch(SQL["upstream"], subject.repo, None, None)
        return [await _upstream_item(store, row) for row in rows]
    wanted: dict[UUID, set[Place]] = {}
    for place in subject.places:
        code = await store.repo(place.repo)
        own = (place._replace(name=code.name_of(place.path, p)) for p in _within(code, place))
        wanted.setdefault(place.repo, set()).update(own, callees_of(code, place))
    for end in filter(is_entry, subject.ends):
        repo = end.place.repo
        reached = reached_from(end, await store.repo(repo), await ServiceStore(store).ends(repo))
        wanted.setdefault(repo, set()).update([end.place], (each.place for each in reached))
    return [
        await _upstream_item(store, row)
        for repo, places in wanted.items()
        for row in await store.connection.fetch(
            SQL["upstream"], repo, [each.path for each in places], [each.name for each in places]
        )
    ]


async def _upstream_item(store: CodeStore, row: asyncpg.Record) -> Item:
    repo, via, path = row["repo"], row["via"], row["path"]
    if via == Via.SYMBOL and path:
        item = await item_at(store, Section.UPSTREAM, Place(row["to_repo_id"], path, row["symbol"]))
        name, summary = item.id, item.summary
    elif via in VIAS:
        name, summary = service_id(repo, via, row["key"]), row["symbol"]
    else:
        name, summary = repo, readable(row["key"])
    used_path, used_line = row["first"]
    use = f"{'possibly ' * row['possible']}used at {used_path}:{used_line.strip()}"
    return Item(
        section=Section.UPSTREAM,
        id=name,
        repo=repo,
        path=path,
        line=row["line"],
        summary=f"{summary} ({use})".strip(),
    )


def without_dismissed(affected: list[Affected]) -> list[Affected]:
    """Leave out the consumers over a dismissed pair, and all that is reached through them."""
    barred = {
        name
        for each in affected
        if each.dismissed
        for name in (f"{each.repo}:{each.symbol}", label(each.repo, each.component))
    }
    return [e for e in affected if not e.dismissed and barred.isdisjoint(e.through[1:])]


async def dependent_items(
    store: CodeStore, affected: list[Affected], repos: set[str]
) -> list[Item]:
    """A place in a file that is not source, such as a gateway's routes, goes by its repository."""
    paths = list({each.path for each in affected if each.via != Via.SYMBOL and not each.symbol})
    rows = await store.connection.fetch(SQL["not_source"], store.org_id, paths) if paths else []
    return list(_dependent_items(affected, repos, {(row[0], row[1]) for row in rows}))


def _dependent_items(
    affected: list[Affected], repos: set[str], not_source: set[tuple[str, str]]
) -> Iterator[Item]:
    for each in in_turns(affected):
        what = each.through[-1] if each.via == Via.SYMBOL else key_in_words(each.key or "")
        how = f"{'possibly ' * each.possible}{each.relation or each.via} {what}"
        is_code = each.path and (each.repo, each.path) not in not_source
        yield Item(
            section=_section_of(each, repos),
            id=place_id(each.repo, each.path or "", each.symbol or "") if is_code else each.repo,
            repo=each.repo,
            path=each.path,
            line=each.line,
            summary=flattened(f"{how}, on {each.version}" if each.version else how, MAX_SUMMARY),
        )


def _section_of(affected: Affected, repos: set[str]) -> Section:
    is_production = affected.role in (None, Role.PRODUCTION)
    if affected.repo not in repos or (affected.via in VIAS and is_production):
        return Section.DOWNSTREAM
    if not is_production:
        return Section.TESTS
    return Section.CALLERS if affected.depth == 1 else Section.INDIRECT
