"""An HTTP call as one environment fills it, and the evidence that chooses among its servers."""

from typing import NamedTuple

from graphcore.addresses import Address, parse_address
from graphcore.facts.services import HttpCall
from graphcore.facts.text import Text, with_defaults
from graphcore.identity import deployment
from graphcore.identity import services as keys
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.rules.services import routes
from repomesh_resolver.core.rules.services.hints import (
    hint_in,
    points_at,
    stands_in,
    stopped_by,
)
from repomesh_resolver.core.rules.services.hosts import locate
from repomesh_resolver.core.rules.services.routes import Match, Request
from repomesh_resolver.core.rules.services.sites import (
    Running,
    Site,
    is_called_a_gateway,
    names_of,
    site_of,
)


class Call(NamedTuple):
    caller: Site
    running: Running | None
    url: Text
    address: Address
    request: Request
    weak: bool = False
    gateways_passed: int = 0


def likeliest(index: Index, call: Call, by_site: dict[Site, list[Match]]) -> list[Site]:
    """Narrow the servers of one path by each kind of evidence in turn."""
    sites = list(by_site)
    if len(sites) < 2:
        return sites
    gateways = [site for site in sites if all(m.route.forwards_to for m in by_site[site])]
    servers = [site for site in sites if site not in gateways]
    fronts = [site for site in gateways if not by_site[site][0].route.transparent]
    is_a_front_end = not call.gateways_passed and not routes.serves(
        index, call.caller, keys.OWN_ROUTES
    )
    named = [site for site in sites if is_called_a_gateway(index, site)] if is_a_front_end else []
    if named and (asked := _asked_by_host(index, call.caller)) & {*sites} and not asked & {*named}:
        named = []
    for preferred in (
        hinted(index, call, sites),
        [site for site in sites if not all(m.route.documented for m in by_site[site])],
        [site for site in sites if site.repo == call.caller.repo],
        # A page's own origin is the gateway in front of it.
        fronts if call.address.host == "" and not call.gateways_passed else [],
        # So is that of a front end's calls, where the gateway has routes of its own, unless
        # its other calls go past the gateway.
        named,
        servers,
    ):
        sites = [site for site in sites if site in preferred] or sites
    return sites


@remembered
def _asked_by_host(index: Index, caller: Site) -> set[Site]:
    offers = (o for o in index.find_in(caller.repo.id, keys.OWN_CALLS) if site_of(o) == caller)
    urls = (with_defaults(o.traits.url) for o in offers if isinstance(o.traits, HttpCall))
    return {site for url in urls for site in locate(index, caller, None, parse_address(url)).sites}


def hint_of(call: Call) -> list[str]:
    """The words of the setting that leaves the host open, or the port of this machine."""
    is_open = call.address.host is None or (call.address.is_local and not call.address.port)
    return hint_in(call.url) if is_open else []


def hinted(index: Index, call: Call, sites: list[Site]) -> list[Site]:
    hint = hint_of(call) if len(sites) > 1 else []
    names = {site: names_of(index, site) for site in sites} if hint else {}
    ending_so = [site for site, own in names.items() if points_at(hint, own)]
    return ending_so or [site for site, own in names.items() if stands_in(hint, own)]


def names_another(index: Index, call: Call, site: Site) -> bool:
    """`${GITHUB_URL}/users/{}` is not for the one service that happens to serve `/users/{}`."""
    hint = hint_of(call)
    known = {
        deployment.stem(w)
        for n in (*names_of(index, site), *call.request.path)
        for w in deployment.words_of(n)
    }
    overlaps = any(
        a.startswith(b) or b.startswith(a)
        for a in map(deployment.stem, hint)
        for b in known
        if a and len(b) > 2
    )
    return bool(hint) and not overlaps


def own_key(call: Call) -> str:
    """For a link to no route in particular. A wildcard stands for every route below it."""
    method, path, _ = call.request
    # With no route to fit, a last parameter may be a whole path that is built at run time.
    is_open = path[-1:] in ((), (keys.PARAMETER,))
    return keys.route_key(method, "/".join((*path[:-1], keys.WILDCARD) if is_open else path))


def place_of(address: Address) -> str:
    return f"{address.host}:{address.port}" if address.is_local else str(address.host)


def obstacle(call: Call) -> str:
    if call.address.is_local:
        return f"the port of {place_of(call.address).removesuffix(':None')} picks out no component"
    return stopped_by(call.url) if call.address.host is None else "it names no host"
