"""The map: all repositories, the neighbours of one, or its components."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from pydantic import Field

from graphcore.facts import ROOT
from graphcore.identity.wording import key_in_words
from graphcore.model import Model
from graphcore.store import snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Kind, Scope, Status, Via, edge_class
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.memory import current_memory
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.components import Arc, ComponentGraph, component_graph
from repomesh_operations.graph.names import find_repo
from repomesh_operations.pictures.compose import compose
from repomesh_operations.pictures.model import Member, Picture, Place, Shape, Tie

_SQL = load_queries(__file__)


class Atlas(NamedTuple):
    repos: dict[UUID, Member]
    ties: list[Tie]


class Opening(Model):
    # The collapsed group to show member by member, and how many of them to skip.
    open: str | None = None
    offset: int = Field(default=0, ge=0, lt=2**31)


class MapRequest(Opening):
    # Only this repository and its neighbours.
    focus: str | None = None
    # With `focus`: its components in its place.
    components: bool = False
    # Only this team's repositories and, without `focus`, their neighbours.
    team: str | None = None
    kind: Kind | None = None
    # Without it, all but the dismissed.
    status: Status | None = None


async def atlas_of(runtime: Runtime, org_id: UUID) -> Atlas:
    async def load() -> Atlas:
        async with snapshot(runtime.pool) as connection:
            members = await connection.fetch(_SQL["repos"], org_id)
            edges = await connection.fetch(_SQL["edges"], org_id)
        repos = {
            repo_id: Member(Shape.REPO, name, team, "scan failed" * stale, is_stale=stale)
            for repo_id, name, team, stale in members
        }
        ties: list[Tie] = []
        for dependent, kind, status, targets in edges:
            start, grade = repos.get(dependent), (Kind(kind), Status(status))
            ties += [Tie(start, repos[to], *grade) for to in targets if start and to in repos]
        return Atlas(repos, ties)

    return await (await current_memory(runtime, org_id)).recall(Atlas, load)


@operation("GET", "/map")
async def draw_map(caller: Caller, request: MapRequest, runtime: Runtime) -> Picture:
    """The graph laid out in columns, with a lane for each team. Large ones are collapsed."""
    focus = await find_repo(runtime.pool, caller.org_id, request.focus) if request.focus else None
    atlas = await atlas_of(runtime, caller.org_id)
    if focus and focus.id not in atlas.repos:
        message = f"{focus.name} is not on the map: it is inactive, or still being registered."
        raise RefusalError(409, "REPO_INACTIVE", message)
    members, ties = list(atlas.repos.values()), atlas.ties
    opened = request.open or request.team
    if focus and request.components:
        opened = request.open or _inside(focus.name)
        ties = list(_of_components(await component_graph(runtime, caller.org_id), atlas, focus.id))
    elif focus:
        members = [atlas.repos[focus.id]._replace(is_subject=True)]
        ties = list(_touching(ties, atlas.repos[focus.id], members[0]))
    statuses = (request.status,) if request.status else (Status.ACTIVE, Status.PROPOSED)
    ties = [tie for tie in ties if tie.status in statuses and request.kind in (None, tie.kind)]
    if team := request.team:
        ties = [tie for tie in ties if team in (tie.dependent.group, tie.target.group)]
    if focus or team or request.kind or request.status:
        kept = (one for one in members if one.is_subject or (not focus and one.group == team))
        members = list({*kept, *(tie.dependent for tie in ties), *(tie.target for tie in ties)})
    return compose(members, ties, opened, request.offset)


def _touching(ties: list[Tie], repo: Member, subject: Member) -> Iterator[Tie]:
    for tie in ties:
        if tie.dependent is repo:
            yield tie._replace(dependent=subject)
        elif tie.target is repo:
            yield tie._replace(target=subject)


def _of_components(graph: ComponentGraph, atlas: Atlas, repo_id: UUID) -> Iterator[Tie]:
    name = atlas.repos[repo_id].name

    def member(repo: UUID, component: str | None) -> Member:
        if repo != repo_id:
            return atlas.repos[repo]
        folder = name if component in (None, ROOT) else str(component)
        return Member(Shape.COMPONENT, folder, _inside(name))

    inward = (arcs for by, arcs in graph.arcs_to.get(repo_id, {}).items() if by.repo != repo_id)
    for arc in (*graph.arcs_from.get(repo_id, ()), *(arc for arcs in inward for arc in arcs)):
        if arc.from_repo in atlas.repos and arc.to_repo in atlas.repos:
            ends = member(arc.from_repo, arc.from_component), member(arc.to_repo, arc.to_component)
            place = _place(arc, atlas.repos[arc.from_repo].name)
            kind = kind_of(arc.via, arc.scope, arc.key)
            yield Tie(*ends, kind, status_of(arc.dismissed, arc.possible), place)


def _inside(repo: str) -> str:
    return f"inside {repo}"


def _place(arc: Arc, repo: str) -> Place | None:
    if arc.path is None or arc.key is None:
        return None
    return Place(repo=repo, path=arc.path, line=arc.line or 1, key=key_in_words(arc.key))


def kind_of(via: str, scope: str, key: str | None) -> Kind:
    """A declared or inferred edge has no mechanism, and carries its kind as its key."""
    if via in tuple(Via):
        return edge_class(Via(via), Scope(scope))[0]
    return Kind(key) if key in tuple(Kind) else Kind.CODE


def status_of(dismissed: bool, possible: bool) -> Status:
    return Status.DISMISSED if dismissed else Status.PROPOSED if possible else Status.ACTIVE
