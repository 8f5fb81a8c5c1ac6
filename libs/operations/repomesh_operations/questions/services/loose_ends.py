"""Routes and topics with no other side, and calls that lead to no one known."""

from enum import StrEnum
from uuid import UUID

from graphcore.facts.codec import use_traits
from graphcore.facts.services import Route
from graphcore.facts.text import shown
from graphcore.identity.services import spoken
from graphcore.model import Model
from graphcore.store import Connection, snapshot
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Outcome, Via
from repomesh_operations.code.loading import CodeStore
from repomesh_operations.core.fields import PageRequest
from repomesh_operations.core.operation import Caller, Runtime, operation
from repomesh_operations.graph.gaps import Gap, gaps_in
from repomesh_operations.graph.names import find_repo
from repomesh_operations.questions.services.model import ShownEnd, fields_of
from repomesh_operations.services.ends import VIAS, End, ServiceStore, checked_environment
from repomesh_operations.services.handlers import is_entry

_SQL = load_queries(__file__)


class Missing(StrEnum):
    CALLER = "caller"
    CONSUMER = "consumer"
    PRODUCER = "producer"
    HANDLER = "handler"


class OrphansRequest(PageRequest):
    repo: str | None = None
    env: str | None = None


class Orphan(ShownEnd):
    missing: Missing
    # A gateway's wildcard or an ambiguous call may reach it all the same.
    possibly_used: bool = False


class Orphans(Model):
    data: list[Orphan]
    next: int | None
    gaps: list[Gap]


@operation("GET", "/orphans")
async def orphans(caller: Caller, request: OrphansRequest, runtime: Runtime) -> Orphans:
    """Routes that nothing calls, topics that nothing consumes, and consumers that nothing feeds."""
    offset, count = request.window
    found: list[Orphan] = []
    async with snapshot(runtime.pool) as connection:
        environment = await checked_environment(connection, caller.org_id, request.env)
        store = ServiceStore(CodeStore(runtime, connection, caller.org_id, environment))
        only = await _repo_id(connection, caller, request.repo)
        for repo, name in await connection.fetch(_SQL["repos"], caller.org_id, only, VIAS):
            if len(found) < offset + count:
                found += await _orphans_of(store, repo, name)
        gaps = await gaps_in(connection, caller.org_id, vias=VIAS)
    page, following = request.cut(found[offset : offset + count])
    return Orphans(data=list(page), next=following, gaps=gaps)


async def _orphans_of(store: ServiceStore, repo: UUID, name: str) -> list[Orphan]:
    ends, found = await store.ends(repo), []
    in_code = {
        end.key
        for end in ends.provided
        if isinstance(end.traits, Route) and not end.traits.documented
    }
    for end in filter(lambda end: _can_be_orphan(end, in_code), ends.provided):
        links = await store.links_to(end)
        if all(link.possible for link in links):
            missing = Missing.CALLER if is_entry(end) else Missing.CONSUMER
            found.append(Orphan(**fields_of(end, name), missing=missing, possibly_used=bool(links)))
    linked = {link.question for link in await store.links(leaving=repo)}
    for end in ends.used:
        if (
            end.via == Via.MESSAGE
            and end.outcome != Outcome.UNRESOLVED
            and end.question not in linked
        ):
            missing = Missing.PRODUCER if is_entry(end) else Missing.HANDLER
            found.append(Orphan(**fields_of(end, name), missing=missing))
    return found


def _can_be_orphan(end: End, in_code: set[str]) -> bool:
    """A gateway's callers are outside, and a documented route is listed where its code is."""
    if isinstance(end.traits, Route):
        return not end.traits.forwards_to and not (end.traits.documented and end.key in in_code)
    return end.via != Via.DATA


class UnresolvedRequest(PageRequest):
    repo: str | None = None
    # Also list the calls to hosts and services outside the organisation.
    external: bool = False


class OpenCall(ShownEnd):
    outcome: Outcome
    # What stopped it.
    reason: str | None
    # As far as the code spells it, with `${NAME}` for a setting and `{}` for a run-time value.
    address: str | None
    candidates: list[str]


class Unresolved(Model):
    data: list[OpenCall]
    next: int | None
    gaps: list[Gap]


@operation("GET", "/unresolved")
async def unresolved(caller: Caller, request: UnresolvedRequest, runtime: Runtime) -> Unresolved:
    """The unresolved and ambiguous calls and consumers, each with the hole that stopped it."""
    outcomes = [Outcome.UNRESOLVED, Outcome.AMBIGUOUS, *[Outcome.EXTERNAL] * request.external]
    async with snapshot(runtime.pool) as connection:
        only = await _repo_id(connection, caller, request.repo)
        rows = await connection.fetch(
            _SQL["unresolved"], caller.org_id, only, VIAS, outcomes, *request.window
        )
        gaps = await gaps_in(connection, caller.org_id, vias=[])
    page, following = request.cut(rows)
    data = [
        OpenCall(**row, name=spoken(row["key"]), address=_address(row["traits"])) for row in page
    ]
    return Unresolved(data=data, next=following, gaps=gaps)


def _address(stored: str | None) -> str | None:
    traits = use_traits(stored)
    return shown(getattr(traits, "url", None) or getattr(traits, "address", None) or ()) or None


async def _repo_id(connection: Connection, caller: Caller, name: str | None) -> UUID | None:
    return (await find_repo(connection, caller.org_id, name)).id if name else None
