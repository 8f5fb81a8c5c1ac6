"""Link an HTTP call to the route that serves it, through any gateways."""

import re

from msgspec.structs import replace

from graphcore.addresses import Address, forwarded, parse_address
from graphcore.facts import ROOT
from graphcore.facts.deployment_facts import DISCOVERED, SERVED_FORWARDS
from graphcore.facts.services import HttpCall
from graphcore.facts.text import Text, text
from graphcore.identity import deployment
from graphcore.identity import services as keys
from graphcore.vocabulary import Certainty, Outcome
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Question, ambiguous, linked
from repomesh_resolver.core.rules.services import answers, discovery, routes
from repomesh_resolver.core.rules.services.answers import IGNORED, link_to
from repomesh_resolver.core.rules.services.calls import (
    Call,
    hint_of,
    hinted,
    likeliest,
    names_another,
    obstacle,
    own_key,
    place_of,
)
from repomesh_resolver.core.rules.services.hints import (
    names_a_service,
    names_the_gateway,
)
from repomesh_resolver.core.rules.services.hosts import Evidence, Located, locate
from repomesh_resolver.core.rules.services.routes import Match, Request
from repomesh_resolver.core.rules.services.settings import fillings
from repomesh_resolver.core.rules.services.sites import (
    Site,
    gateways,
    sites_under,
    workloads_of,
)

_MAX_GATEWAYS = 4
_HTTP_SCHEME = re.compile(r"(https?|wss?|lb|https\+http|http\+https)?")
# Discovery clients invent schemes of their own, so only the known other protocols are refused.
_OTHER_SCHEME = re.compile(
    r"(jdbc|r2dbc|postgres|mysql|mariadb|mongo|redis|amqp|kafka|nats|mqtt|smtp|file|unix|s3|db).*"
)


def resolve_http(question: Question, index: Index) -> Answer:
    call = question.traits
    assert isinstance(call, HttpCall)
    caller = answers.caller_of(question)
    if call.url == (DISCOVERED,):
        key = keys.route_key(None, keys.WILDCARD)
        found = [linked(link_to(site, key)) for site in discovery.registered_beside(index, caller)]
        return answers.for_role(question, answers.joined(found))
    found = []
    for (url,), environment, running in fillings(index, caller, _rooted(call.url)):
        address = _past_sidecar(parse_address(url))
        request = Request(call.method, address.path, call.version or address.version)
        answer = answer_call(index, Call(caller, running, url, address, request, call.weak))
        host = locate(index, caller, running, address).basis
        found.append(answers.in_environment(environment, answer, host))
    answer = answers.joined(found)
    if call.weak and answer.outcome is not Outcome.LINKED:
        return IGNORED
    if call.at_edge and routes.answers_itself(index, caller):
        answer = _beside_a_server(caller, answer)
    return answers.for_role(question, answer)


def _beside_a_server(caller: Site, found: Answer) -> Answer:
    """An Ingress in a server's repository may route to another's, which that server never calls."""
    doubted = with_certainty(found, Certainty.PROPOSED).links
    pairs = zip(found.links, doubted, strict=True)
    return replace(found, links=tuple(a if a.repo_id == caller.repo.id else b for a, b in pairs))


def is_a_library(index: Index, site: Site) -> bool:
    """Nothing runs it, and it serves nothing."""
    return not workloads_of(index, site) and not routes.serves(index, site, keys.OWN_ROUTES)


def _past_sidecar(address: Address) -> Address:
    """Dapr takes the name of the service in the path, and so does a registry's own API."""
    match address.path:
        case ("v1.0", "invoke", name, "method", *rest) if name != keys.PARAMETER:
            return address._replace(host=name.lower(), port=None, path=tuple(rest))
        case ("v1", "catalog" | "health", "service", name) if name != keys.PARAMETER:
            return address._replace(host=name.lower(), port=None, path=(keys.WILDCARD,))
    return address


def _rooted(url: Text) -> Text:
    """Code that writes `api/orders` means a path, where a setting of that shape names a host."""
    start = url[0] if url else ""
    return (
        text("/", url)
        if isinstance(start, str)
        and re.match(r"[\w-]+(/|$)|\./", start)
        and not start.startswith("http")
        else url
    )


def answer_call(index: Index, call: Call) -> Answer:
    address = call.address
    is_other = _OTHER_SCHEME.fullmatch(address.scheme) or (
        call.weak and not _HTTP_SCHEME.fullmatch(address.scheme)
    )
    if is_other or call.url == (SERVED_FORWARDS,):
        return IGNORED
    if address.host and (fronts := routes.routes_of_host(index, address.host, call.request)):
        return reached(index, call, fronts)
    located = locate(index, call.caller, call.running, address)
    if index.missing:
        return IGNORED
    if located.sites and (found := _at_sites(index, call, located)):
        return found
    if located.evidence in (Evidence.OUTSIDE, Evidence.PUBLIC):
        return answers.external(f"{address.host} is an outside host")
    if address.host and not address.is_local:
        return _at_listed(index, call, address.host) or _at_unknown_host(index, call)
    return _at_the_gateway(index, call) or _by_path(index, call)


def _at_the_gateway(index: Index, call: Call) -> Answer | None:
    """`${GATEWAY_URL}`, which nothing sets, where one component is called so."""
    if call.address.host is not None or not names_the_gateway(call.url):
        return None
    sites = gateways(index, call.caller)
    if len(sites) != 1 or sites[0].holds(call.caller):
        return None
    return _at_sites(index, call, Located(sites, Evidence.LIKELY))


def _at_sites(index: Index, call: Call, located: Located) -> Answer | None:
    sites, evidence, _ = located
    matches = {site: routes.routes_at(index, site, call.request) for site in sites}
    if evidence is not Evidence.STATED or len(sites) > 1:
        matches = {
            site: [m for m in found if routes.is_distinctive(m.pattern) or m.route.forwards_to]
            for site, found in matches.items()
        }
    serving = [site for site in sites if matches[site]]
    candidates = serving or (sites if evidence in (Evidence.STATED, Evidence.LIKELY) else [])
    is_by_port = call.address.is_local or (located.is_deployed and call.address.port)
    if not candidates and is_by_port and len(sites) == 1:
        candidates = [site for site in sites if routes.is_borne_out(index, site, call.request.path)]
    if not serving and evidence is not Evidence.STATED and any(s.holds(call.caller) for s in sites):
        return None
    candidates = [site for site in candidates if not site.holds(call.caller)] or candidates
    candidates = hinted(index, call, candidates) or candidates
    if len(candidates) > 1:
        links = [link_to(s, matches[s][0].key if serving else own_key(call)) for s in candidates]
        return ambiguous(links, f"several components answer at {place_of(call.address)}")
    if not candidates:
        return None
    if not serving:
        return _without_route(index, call, candidates[0], evidence)
    found = reached(index, call, matches[candidates[0]])
    return with_certainty(found, Certainty.PROPOSED) if evidence is Evidence.PUBLIC else found


def _without_route(index: Index, call: Call, site: Site, evidence: Evidence) -> Answer:
    """The host is known, and the path is a wildcard, unknown or not among the routes found."""
    if site == call.caller:
        return IGNORED
    is_a_forward = not call.weak and call.request.path[-1:] == (keys.WILDCARD,)
    is_sure = evidence is Evidence.STATED or (
        # Any program may take a port of a developer's machine, so the path must not be foreign.
        (is_a_forward or routes.may_serve(index, site, call.request.path))
        if call.address.is_local or evidence is Evidence.FAINT
        else not is_a_library(index, site)
    )
    return linked(
        link_to(site, own_key(call), Certainty.CERTAIN if is_sure else Certainty.PROPOSED)
    )


def _at_listed(index: Index, call: Call, name: str) -> Answer | None:
    if call.gateways_passed >= _MAX_GATEWAYS:
        return None
    found = []
    for (url,), environment, running in discovery.listed_instances(index, call.caller, name):
        onward = call._replace(
            running=running, address=parse_address(url), gateways_passed=call.gateways_passed + 1
        )
        found.append(answers.in_environment(environment, answer_call(index, onward)))
    return answers.joined(found) if found else None


def _at_unknown_host(index: Index, call: Call) -> Answer:
    """A private name that nothing declares. The path can still show who is meant."""
    found = _by_path(index, call)
    if found.outcome is Outcome.LINKED:
        links = tuple(replace(link, presumed_by="path") for link in found.links)
        found = replace(found, links=links)
        is_a_double = re.search("mock|fake|stub", call.address.host or "")
        return with_certainty(found, Certainty.PROPOSED) if is_a_double else found
    return answers.unresolved(f"no component is known as {call.address.host}")


def _by_path(index: Index, call: Call) -> Answer:
    is_relative = call.address.host == ""
    own = [
        match
        for match in routes.routes_at(index, call.caller, call.request)
        if not match.route.documented and not call.gateways_passed and not call.weak
    ]
    forwards = [m for m in own if m.route.forwards_to and not m.route.transparent]
    handled = [m for m in own if not m.route.forwards_to and m.pattern != (keys.WILDCARD,)]
    if handled and all(m.loose for m in handled) and (named := _by_first_segment(index, call)):
        return named
    anywhere = [] if call.weak else routes.routes_anywhere(index, call.request)
    if not call.address.host and (at_home := forwards or (handled if is_relative else [])):
        # Where a page is deployed, the platform's routes come before its own proxy's.
        at_edge = routes.closest(match for match in anywhere if match.route.at_edge)
        found = reached(index, call, at_home)
        is_sure = any(link.certainty is Certainty.CERTAIN for link in found.links)
        return found if is_sure or not at_edge else reached(index, call, at_edge)
    by_site: dict[Site, list[Match]] = {}
    for match in anywhere:
        if match.site != call.caller and not (is_relative and match.route.for_own_pages):
            by_site.setdefault(match.site, []).append(match)
    sites = likeliest(index, call, by_site)
    best = [match for site in sites for match in routes.closest(by_site[site])]
    if best and all(match.route.transparent for match in best):
        return reached(index, call, best)
    if len(sites) > 1:
        links = [link_to(site, routes.closest(by_site[site])[0].key) for site in sites]
        return ambiguous(links, f"several components serve this path, and {obstacle(call)}")
    if sites:
        found = reached(index, call, routes.closest(by_site[sites[0]]))
        # A server's declaration of its own API, which a gateway in front of it has too.
        if is_relative and any(
            link.repo_id == call.caller.repo.id != sites[0].repo.id for link in found.links
        ):
            return IGNORED
        is_doubted = names_another(index, call, sites[0])
        return with_certainty(found, Certainty.PROPOSED) if is_doubted else found
    if handled:
        return reached(index, call, handled)
    return (
        _at_its_origin(index, call)
        or _by_first_segment(index, call)
        or _by_hint(index, call)
        or answers.unresolved(obstacle(call))
    )


def _at_its_origin(index: Index, call: Call) -> Answer | None:
    """A page's relative call goes to the proxy that passes `/` to the page's own server."""
    if call.address.host != "" or call.weak or call.gateways_passed:
        return None
    home = call._replace(request=Request(None, (), None))
    matches = [
        match
        for match in routes.proxies_of_prefix(index, call.request)
        if any(
            (link.repo_id, link.component or ROOT) == (call.caller.repo.id, call.caller.folder)
            for page in routes.routes_at(index, match.site, home.request)
            for link in _beyond(index, home, page).links
        )
    ]
    is_one = len({match.site for match in matches}) == 1
    return reached(index, call, routes.closest(matches)) if is_one else None


def _by_first_segment(index: Index, call: Call) -> Answer | None:
    """`/orders/v1/items`, which a proxy that was not read passes to `orders` as `/v1/items`."""
    name, *rest = call.request.path or ("",)
    if call.weak or call.address.port or not rest or not re.fullmatch(r"[\w-]+", name):
        return None
    sites, evidence, _ = locate(index, call.caller, call.running, call.address._replace(host=name))
    if len(sites) != 1 or evidence not in (Evidence.STATED, Evidence.LIKELY):
        return None
    onward = call._replace(request=call.request._replace(path=tuple(rest)))
    matches = routes.routes_at(index, sites[0], onward.request)
    fitting = [match for match in matches if routes.is_distinctive(match.pattern)]
    if not fitting or names_another(index, call, sites[0]):
        return None
    return reached(index, onward, fitting)


def _by_hint(index: Index, call: Call) -> Answer | None:
    """`${ORDERS_URL}`, which nothing sets, where a server is called `orders` or `acme-orders`."""
    hint = hint_of(call)
    buckets = (deployment.stem_bucket, deployment.suffix_bucket) if hint else ()
    named = (sites_under(index, bucket("-".join(hint)), call.caller.repo) for bucket in buckets)
    sites = next(filter(None, named), [])
    if len(sites) != 1 or sites[0].holds(call.caller):
        return None
    matches = routes.routes_at(index, sites[0], call.request)
    if any(routes.is_distinctive(match.pattern) for match in matches):
        return reached(index, call, matches)
    found = _without_route(index, call, sites[0], Evidence.LIKELY)
    is_sure = (
        (names_a_service(call.url) or call.address.is_local)
        and routes.serves(index, sites[0], keys.OWN_ROUTES)
        and routes.may_serve(index, sites[0], call.request.path)
    )
    return found if is_sure else with_certainty(found, Certainty.PROPOSED)


def reached(index: Index, call: Call, matches: list[Match]) -> Answer:
    found = []
    for match in matches:
        is_seen_through = match.route.transparent or match.site == call.caller
        link = replace(link_to(match.site, match.key), approximate=match.loose)
        onward = _beyond(index, call, match)
        # Each of a gateway's hosts has a rule for all paths, and nothing says which is meant.
        if (
            len({m.route.host for m in matches}) > 1
            and len({m.route.forwards_to for m in matches}) > 1
        ):
            onward = with_certainty(onward, Certainty.POSSIBLE)
        if is_seen_through and match.route.forwards_to:
            passage = linked(replace(link, certainty=Certainty.INDIRECT))
            found += [onward, passage] if onward.links else [onward]
        else:
            found.append(linked(link))
            found.append(with_certainty(onward, Certainty.INDIRECT))
    return answers.joined(found)


def _beyond(index: Index, call: Call, match: Match) -> Answer:
    """Where a gateway sends the request."""
    if not match.route.forwards_to or call.gateways_passed >= _MAX_GATEWAYS:
        return IGNORED
    found = []
    for (url,), environment, running in fillings(index, match.site, match.route.forwards_to):
        address = parse_address(url)
        request = call.request._replace(path=forwarded(match.path, match.pattern, address.path))
        onward = Call(
            match.site, running, url, address, request, call.weak, call.gateways_passed + 1
        )
        found.append(answers.in_environment(environment, answer_call(index, onward)))
    return answers.joined(found)


def with_certainty(found: Answer, certainty: Certainty) -> Answer:
    """Weaken the links that would make an edge."""
    weaker = {Certainty.CERTAIN: certainty}
    if certainty is Certainty.INDIRECT:
        weaker[Certainty.PROPOSED] = Certainty.POSSIBLE
    links = (replace(x, certainty=weaker.get(x.certainty, x.certainty)) for x in found.links)
    return replace(found, links=tuple(links))
