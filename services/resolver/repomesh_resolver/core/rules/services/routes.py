"""Find the routes that a request reaches."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphcore.addresses import Segments, fit, methods_agree, overlaps
from graphcore.facts.deployment import Basis
from graphcore.facts.services import Route
from graphcore.facts.text import Hole, HoleKind, Text, shown, text
from graphcore.identity import deployment
from graphcore.identity import services as keys
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Offer
from repomesh_resolver.core.rules.services.settings import fillings
from repomesh_resolver.core.rules.services.sites import (
    Site,
    is_called_a_gateway,
    names_of,
    runs,
    site_of,
    sites_under,
)

_MAX_UNSEEN_PREFIX = 3
_CONTEXT_PATH: Text = tuple(
    Hole(HoleKind.CONFIG, name, ())
    for name in (
        "server.servlet.context-path",
        "server.context-path",
        "spring.webflux.base-path",
        "spring.mvc.servlet.path",
        "quarkus.http.root-path",
        "micronaut.server.context-path",
    )
)
# What nearly every server has says nothing about which one is meant.
_COMMON_SEGMENT = re.compile(
    r"\{\}|\*\*|apis?|rest|v\d[\w.]*|_*health[\w-]*|(live|ready)z?|(live|readi)ness|ping|status"
    r"|metrics|info|version|actuator|index(\.html)?|docs?|swagger.*|openapi.*|graphql|static|ws"
    r"|favicon\.ico|robots\.txt|\.well-known|test|echo|internal|public|get|post|put|delete|json"
)


class Request(NamedTuple):
    method: str | None
    path: Segments
    version: str | None


class Match(NamedTuple):
    site: Site
    key: str
    route: Route
    # The route's path with its holes filled, and the part of the request that met it.
    pattern: Segments
    path: Segments
    closeness: tuple[object, ...]
    loose: bool


def is_distinctive(path: Segments) -> bool:
    return not all(_COMMON_SEGMENT.fullmatch(segment.lower()) for segment in path)


def routes_at(index: Index, site: Site, request: Request) -> list[Match]:
    """The best routes of a server that is known to be meant."""
    found = [o for key in _buckets(request.path) for o in index.find_in(site.repo.id, key)]
    served = [(o, site_of(o)) for o in found if runs(index, site, site_of(o)) and _is_own(o)]
    # A proxy at the root of a monorepo does not serve the routes of the services below it.
    if any(at == site and _forwards(offer) for offer, at in served):
        served = [(offer, at) for offer, at in served if at == site]
    for name in names_of(index, site, Basis.DECLARED):
        served += ((offer, site) for offer in index.find(deployment.served_scope(name)))
    exact = closest(_matches(index, served, request))
    if any(is_distinctive(match.pattern) for match in exact):
        return exact
    handled = [(offer, at) for offer, at in served if not _forwards(offer)]
    return closest(_matches(index, handled, request, loosely=True)) or exact


def routes_anywhere(index: Index, request: Request) -> list[Match]:
    """Every distinctive route in the organisation that the request fits."""
    buckets = (
        keys.route_bucket(s) for s in request.path if s not in (keys.PARAMETER, keys.WILDCARD)
    )
    served = [
        (offer, site)
        for key in (buckets if is_distinctive(request.path) else ())
        for offer in index.find(key)
        for site in _servers(index, offer)
    ]
    return [match for match in _matches(index, served, request) if is_distinctive(match.pattern)]


def proxies_of_prefix(index: Index, request: Request) -> list[Match]:
    """The rules of proxies for a prefix such as `/api`, which alone says nothing."""
    fixed = (s for s in request.path[:2] if s not in (keys.PARAMETER, keys.WILDCARD))
    offers = (offer for s in fixed for offer in index.find(keys.route_bucket(s)))
    return list(_matches(index, [(o, site_of(o)) for o in offers if _forwards(o)], request))


def routes_of_host(index: Index, host: str, request: Request) -> list[Match]:
    """The best routes among the gateways that answer for a public host."""
    served = [(offer, site_of(offer)) for offer in index.find(deployment.host_bucket(host))]
    return closest(_matches(index, served, request))


def closest(matches: Iterable[Match]) -> list[Match]:
    found = list(matches)
    best = max((match.closeness for match in found), default=None)
    return [match for match in found if match.closeness == best]


@remembered
def serves(index: Index, site: Site, bucket: str) -> bool:
    """Whether it has any route, or any gRPC service."""
    return any(runs(index, site, site_of(o)) for o in index.find_in(site.repo.id, bucket))


def may_serve(index: Index, site: Site, path: Segments) -> bool:
    """Whether a path that fits none of a server's routes may be for it all the same."""
    if is_called_a_gateway(index, site) and is_distinctive(path):
        return True
    if not serves(index, site, keys.OWN_ROUTES):
        # Its routes were not read. With no path either, this may be a link to a front end.
        is_called = is_distinctive(path) or "graphql" in path
        return is_called and not serves(index, site, keys.OWN_GRPC)
    own = _own_routes(index, site)
    # A gateway's paths are those of the servers behind it.
    return not is_distinctive(path) or any(map(_forwards, own)) or _has_a_word_of(index, site, path)


def is_borne_out(index: Index, site: Site, path: Segments) -> bool:
    """Whether a path shows that the one listener on a usual port is the one meant."""
    if is_distinctive(path):
        return _has_a_word_of(index, site, path)
    own = (o.traits for o in _own_routes(index, site) if isinstance(o.traits, Route))
    is_api = bool(path) and path[0].lower() in ("api", "rest")
    return "graphql" in path or (
        is_api and any(overlaps(path, keys.path_segments(shown(route.path))) for route in own)
    )


def answers_itself(index: Index, site: Site) -> bool:
    """Whether it serves anything, its Ingresses aside."""
    return any(map(_is_own, _own_routes(index, site))) or serves(index, site, keys.OWN_GRPC)


def has_an_api(index: Index, site: Site) -> bool:
    """Whether it has routes beyond those, such as `/health`, that a gRPC server has too."""
    paths = (shown(o.traits.path) for o in _own_routes(index, site) if isinstance(o.traits, Route))
    return any(is_distinctive(keys.path_segments(path)) for path in paths)


def _own_routes(index: Index, site: Site) -> list[Offer]:
    return [
        o for o in index.find_in(site.repo.id, keys.OWN_ROUTES) if runs(index, site, site_of(o))
    ]


def _has_a_word_of(index: Index, site: Site, path: Segments) -> bool:
    """Whether a path shares a word with a server's routes or names."""
    words = {deployment.stem(segment) for segment in path if is_distinctive((segment,))} - {""}
    own = _own_routes(index, site)
    paths = (shown(offer.traits.path) for offer in own if isinstance(offer.traits, Route))
    known = (*names_of(index, site), *(s for each in paths for s in keys.path_segments(each)))
    return not words.isdisjoint(map(deployment.stem, known))


def _buckets(path: Segments) -> list[str]:
    return [
        keys.route_bucket(s) for s in dict.fromkeys((*path, keys.NO_WORD)) if s != keys.PARAMETER
    ]


def _is_own(offer: Offer) -> bool:
    return isinstance(offer.traits, Route) and not (offer.traits.at_edge or offer.traits.served_by)


def _forwards(offer: Offer) -> bool:
    return isinstance(offer.traits, Route) and bool(offer.traits.forwards_to)


def _holder(offer: Offer) -> str | None:
    return offer.traits.served_by if isinstance(offer.traits, Route) else None


def _servers(index: Index, offer: Offer) -> list[Site]:
    name = _holder(offer)
    return sites_under(index, keys.service_key(name), offer.repo) if name else [site_of(offer)]


def _matches(
    index: Index, served: Iterable[tuple[Offer, Site]], request: Request, *, loosely: bool = False
) -> Iterator[Match]:
    for offer, site in served:
        route = offer.traits
        if not isinstance(route, Route) or not methods_agree(request.method, route.method):
            continue
        if request.version and route.version and not _same_version(request.version, route.version):
            continue
        for whole in _patterns(index, site, route):
            for path, pattern in _alignments(request.path, whole, loosely):
                if (score := fit(path, pattern)) is not None:
                    fixed = sum(
                        segment not in (keys.PARAMETER, keys.WILDCARD) for segment in pattern
                    )
                    order = (fixed, score, not route.documented, route.method == request.method)
                    yield Match(site, offer.key, route, pattern, path, order, loosely)


def _same_version(one: str, other: str) -> bool:
    return one.lower().lstrip("v").removesuffix(".0") == other.lower().lstrip("v").removesuffix(
        ".0"
    )


def _alignments(
    path: Segments, pattern: Segments, loosely: bool
) -> list[tuple[Segments, Segments]]:
    """Loosely, either side may have a prefix that the scan did not see on the other."""
    if not loosely:
        return [(path, pattern)]
    skips = range(1, _MAX_UNSEEN_PREFIX + 1)
    pairs = [(path[n:], pattern) for n in skips] + [(path, pattern[n:]) for n in skips]
    return [(asked, served) for asked, served in pairs if is_distinctive(served)]


@remembered
def _patterns(index: Index, site: Site, route: Route) -> list[Segments]:
    is_application = not route.forwards_to and names_of(index, site, Basis.DECLARED)
    path = text(_CONTEXT_PATH, "/", route.path) if is_application else route.path
    patterns = []
    for filling in fillings(index, site, path):
        filled = keys.path_segments(shown(filling.texts[0]))
        # A prefix that nothing sets is most often empty.
        has_open_prefix = route.path and isinstance(route.path[0], Hole)
        patterns += [filled, filled[1:]] if has_open_prefix and filled[:1] == ("{}",) else [filled]
    return list(dict.fromkeys(patterns))
