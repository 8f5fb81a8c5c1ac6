"""Find a route, a method, a topic or a table by what people call it."""

import re
from typing import NamedTuple
from uuid import UUID

from graphcore.addresses import Segments, fit, methods_agree, parse_route_key
from graphcore.identity import services as keys
from graphcore.vocabulary import Via
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.graph.names import lookup_repo
from repomesh_operations.services.ends import SQL, End, ServiceLink, ServiceStore

_ROUTE = re.compile(r"(?:([A-Za-z]+)\s+)?(/\S*)")
_FORMS = ("topic", "queue", "subject", "stream", "event", "entity", "table")


class Target(NamedTuple):
    label: str
    provided: list[End]
    # Consumers of this name that nothing is known to send to.
    unmatched: list[End]
    # The method and path that were asked for, if it is a route.
    request: tuple[str | None, Segments] | None = None
    # The method that was asked for, which a registration's key does not hold.
    name: str = ""


def looks_like_route(reference: str) -> bool:
    return bool(re.search(r"(^|:)([A-Za-z]+\s+)?/\S*$", reference)) and "://" not in reference


def not_found(reference: str) -> RefusalError:
    message = f"No scanned repository has a route, method or topic {reference[:200]!r}."
    return RefusalError(404, "TARGET_NOT_FOUND", message)


def is_link_to(target: Target, link: ServiceLink) -> bool:
    """A registration has links for all its methods, and a name with holes for all its values."""
    if link.via == Via.GRPC and "/" in target.name:
        return keys.fold(keys.spoken(link.key)) == keys.fold(target.name)
    return link.name in (None, target.name) or target.name in keys.spoken(link.key)


async def lookup_target(store: ServiceStore, reference: str) -> Target | None:
    """What `[REPO:][METHOD ]/path`, `[REPO:]Service/Method` or `[REPO:][topic:]NAME` means."""
    if not reference.isprintable():
        return None
    connection, org_id = store.code.connection, store.code.org_id
    prefix, _, rest = reference.partition(":")
    repo = await lookup_repo(connection, org_id, prefix) if rest else None
    name = (rest if repo else reference).strip()
    form, _, rest = name.partition(":")
    name = rest if form in _FORMS and rest else name
    if name.startswith("__"):
        name = keys.spoken(name)
    route = _ROUTE.fullmatch(name)
    path = keys.path_segments(route[2]) if route else ()
    # A route holds one of the path's segments, or has nothing but parameters.
    pieces = [*path, "__/{}", f"__/{keys.WILDCARD}"] if path else [name.partition("/")[0] or "__/"]
    if route and not path:
        pieces = ["__/"]
    patterns = ["%" + re.sub(r"([%_\\])", r"\\\1", piece) + "%" for piece in pieces]
    rows = await connection.fetch(SQL["repos_with"], org_id, repo and repo.id, patterns, name)
    repos: list[UUID] = [row[0] for row in rows]
    label = f"{repo.name}:{name}" if repo else name
    if route:
        method = route[1] and route[1].upper()
        found = [
            end
            for each in repos
            for end in best_routes((await store.ends(each)).provided, method, path)
        ]
        exact = [end for end in found if keys.WILDCARD not in end.key or keys.WILDCARD in path]
        fronts = [end for end in found if getattr(end.traits, "forwards_to", None)]
        if chosen := exact or fronts or found:
            return Target(label, chosen, [], (method, path))
    return await _named(store, repos, label, name)


def best_routes(provided: list[End], method: str | None, path: Segments) -> list[End]:
    """The routes of each component that fit best."""
    fits = {
        end: score
        for end in provided
        if (route := parse_route_key(end.key)) and methods_agree(method, route[0])
        if (score := fit(path, route[1])) is not None
    }
    best: dict[str, tuple[int, ...]] = {}
    for end, score in fits.items():
        best[end.component] = max(score, best.get(end.component, score))
    found = [end for end, score in fits.items() if score == best[end.component]]
    in_code = {(end.component, end.key) for end in found if not _is_documented(end)}
    return [e for e in found if not (_is_documented(e) and (e.component, e.key) in in_code)]


def _is_documented(end: End) -> bool:
    return bool(getattr(end.traits, "documented", False))


async def _named(store: ServiceStore, repos: list[UUID], label: str, name: str) -> Target | None:
    provided: list[End] = []
    unmatched: list[End] = []
    for repo in repos:
        ends = await store.ends(repo)
        filled = {link.key for link in await store.links(reaching=repo) if link.name == name}
        named = [end for end in ends.provided if end.key in filled or _is_called(end, name)]
        registration = keys.grpc_key(name.partition("/")[0])
        provided += named or [end for end in ends.provided if end.key == registration]
        unmatched += (
            e
            for e in ends.used
            if e.via == Via.MESSAGE and e.outcome != "linked" and _is_called(e, name)
        )
    return Target(label, provided, unmatched, name=name) if provided or unmatched else None


def _is_called(end: End, name: str) -> bool:
    own = keys.split_service_key(end.key)[2]
    if end.via == Via.GRPC:
        return keys.fold(name) in (keys.fold(own), keys.fold(own.partition("/")[0]))
    # An AMQP end goes by its exchange and by its routing key too.
    return end.via != Via.HTTP and name in (
        own,
        *(own.split("/", 1) if getattr(end.traits, "exchange", None) else ()),
    )
