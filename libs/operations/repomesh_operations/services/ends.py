"""What each repository serves and calls, and the links between those places."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from graphcore.addresses import methods_agree, overlaps, parse_route_key
from graphcore.facts import ROOT, is_under
from graphcore.facts.codec import provide_traits, use_traits
from graphcore.identity.services import WILDCARD, grpc_key, split_service_key
from graphcore.store import Connection, Pool
from graphcore.store.queries import load_queries
from graphcore.vocabulary import Via
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.core.errors import RefusalError

SQL = load_queries(__file__)
VIAS = (Via.HTTP, Via.GRPC, Via.GRAPHQL, Via.MESSAGE, Via.DATA)


class End(NamedTuple):
    """A line that provides or uses a route, a topic or a table."""

    place: Place
    line: int
    via: str
    key: str
    component: str
    traits: object
    # Only a use has these.
    question: UUID | None = None
    outcome: str | None = None
    reason: str | None = None


class ServiceLink(NamedTuple):
    question: UUID
    from_repo: UUID
    to_repo: UUID
    to_component: str | None
    key: str
    name: str | None
    via: str
    environments: list[str]
    # It passes through a gateway, or is that passage.
    indirect: bool
    possible: bool
    dismissed: bool


@dataclass(frozen=True)
class RepoEnds:
    provided: list[End]
    used: list[End]
    asked: dict[UUID, list[End]]


class ServiceStore:
    """The service links that hold in a code store's environment, loaded a repository at a time."""

    def __init__(self, code: CodeStore) -> None:
        self.code = code
        self._ends: dict[UUID, RepoEnds] = code.shared.setdefault(RepoEnds, {})
        self._links: dict[tuple[UUID | None, UUID | None], list[ServiceLink]] = (
            code.shared.setdefault(ServiceLink, {})
        )

    async def ends(self, repo: UUID) -> RepoEnds:
        if repo not in self._ends:
            fetch = self.code.connection.fetch
            provided = [
                End._make((Place(*row[:3]), *row[3:7], provide_traits(row[7]), None, None, None))
                for row in await fetch(SQL["provided"], repo)
            ]
            used = [
                End._make((Place(*row[:3]), *row[3:7], use_traits(row[7]), *row[8:]))
                for row in await fetch(SQL["used"], repo)
            ]
            asked: dict[UUID, list[End]] = {}
            for end in used:
                assert end.question
                asked.setdefault(end.question, []).append(end)
            self._ends[repo] = RepoEnds(provided, used, asked)
        return self._ends[repo]

    async def links(
        self, *, leaving: UUID | None = None, reaching: UUID | None = None
    ) -> list[ServiceLink]:
        if (leaving, reaching) not in self._links:
            rows = await self.code.connection.fetch(
                SQL["links"], leaving, reaching, self.code.environment
            )
            self._links[leaving, reaching] = list(map(ServiceLink._make, rows))
        return self._links[leaving, reaching]

    async def links_to(self, end: End) -> list[ServiceLink]:
        """Those to this end and, as possible, those to its component that name no route of it."""
        known = {provided.key for provided in (await self.ends(end.place.repo)).provided}
        return list(_reaching(end, await self.links(reaching=end.place.repo), known))

    async def users_of(self, end: End) -> list[tuple[End, ServiceLink]]:
        return [
            (user, link)
            for link in await self.links_to(end)
            for user in (await self.ends(link.from_repo)).asked.get(link.question, ())
        ]

    async def providers_of(self, link: ServiceLink) -> list[End]:
        provided = (await self.ends(link.to_repo)).provided
        held = [end for end in provided if end.via == link.via and is_within(end, link)]
        whole = [end for end in held if _is_whole_service(end, link)]
        return [end for end in held if end.key == link.key] or whole


def _reaching(end: End, links: list[ServiceLink], known: set[str]) -> Iterator[ServiceLink]:
    for link in links:
        if link.via != end.via or not is_within(end, link):
            continue
        if link.key == end.key or _is_whole_service(end, link):
            yield link
        elif link.key not in known and _may_reach(link.key, end.key):
            yield link._replace(possible=True)


def is_within(end: End, link: ServiceLink) -> bool:
    return is_under(end.component, link.to_component or ROOT)


def _is_whole_service(end: End, link: ServiceLink) -> bool:
    """A registration stands for every method of its service."""
    return end.via == Via.GRPC and end.key == grpc_key(
        split_service_key(link.key)[2].partition("/")[0]
    )


def _may_reach(asked_key: str, route_key: str) -> bool:
    """A wildcard may reach any route below it, and a path that fits no route any at all."""
    asked, route = parse_route_key(asked_key), parse_route_key(route_key)
    if not asked or not route or not methods_agree(asked[0], route[0]):
        return False
    # The first segment may be a context path, which a route's key does not hold.
    is_below = overlaps(asked[1], route[1]) or (
        len(asked[1]) > 2 and overlaps(asked[1][1:], route[1])
    )
    return is_below or asked[1][-1:] != (WILDCARD,)


async def checked_environment(
    store: Pool | Connection, org_id: UUID, name: str | None
) -> str | None:
    """A misspelt environment would quietly hide every link that names one."""
    if name is None:
        return None
    known = {row[0] for row in await store.fetch(SQL["environments"], org_id)}
    if name in known or name.lower() in known:
        return name if name in known else name.lower()
    hint = f"Links name these: {', '.join(sorted(known)[:30])}." if known else "No link names any."
    raise RefusalError(
        404, "ENVIRONMENT_NOT_FOUND", f"There is no environment {name[:200]!r}. {hint}"
    )
