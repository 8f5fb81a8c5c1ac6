"""Link a gRPC call or a GraphQL operation to its server. The name finds it; the address chooses."""

import re
from collections.abc import Callable

from graphcore.addresses import parse_address
from graphcore.facts.services import GraphqlCall, GrpcCall, GrpcServer
from graphcore.facts.text import Text, marked
from graphcore.identity import services as keys
from graphcore.identity.deployment import words_of
from graphcore.vocabulary import Certainty
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Link, Question, ambiguous, linked
from repomesh_resolver.core.rules.services import answers
from repomesh_resolver.core.rules.services.answers import IGNORED, link_to
from repomesh_resolver.core.rules.services.hints import hint_in, points_at, stopped_by
from repomesh_resolver.core.rules.services.hosts import Evidence, Located, locate
from repomesh_resolver.core.rules.services.settings import fillings
from repomesh_resolver.core.rules.services.sites import Site, names_of, runs, site_of

# Every server may register these, so only an address can say which one is called.
_STANDARD_SERVICE = re.compile("(.*\\.)?(Health|ServerReflection|Channelz)")
_RESOLVER_SCHEME = re.compile("^(dns|static|discovery|passthrough|xds|kubernetes):/*")


def resolve_grpc(question: Question, index: Index) -> Answer:
    call = question.traits
    assert isinstance(call, GrpcCall)
    if not call.service:
        return _at_address(question, index, call.address or ())
    handlers: dict[Site, str] = {}
    registered: dict[Site, str] = {}
    names = (call.service, f"{call.service}Service")[: 1 + call.presumed]
    for offer in (each for name in names for each in index.find(keys.grpc_bucket(name))):
        server = offer.traits
        if isinstance(server, GrpcServer) and _same_package(call.service, server.service):
            registered[site_of(offer)] = question.key
            if server.method and keys.fold(server.method) == keys.fold(call.method):
                handlers[site_of(offer)] = offer.key
    if call.presumed:
        registered = {}
        if not handlers:
            return IGNORED
    is_standard = bool(_STANDARD_SERVICE.fullmatch(call.service))

    def choose(sites: list[Site]) -> list[Site]:
        if is_standard:
            return []
        sites = [site for site in sites if site in handlers] or sites
        name = words_of(call.service.rpartition(".")[2])
        return [site for site in sites if points_at(name, names_of(index, site))] or sites

    return _resolve(question, index, call.address, registered | handlers, choose)


def _at_address(question: Question, index: Index, address: Text) -> Answer:
    """A client that names no service uses those that are registered where its address leads."""
    caller, found = answers.caller_of(question), []
    for (filled,), environment, running in fillings(index, caller, address):
        place = parse_address(filled)
        located = locate(index, caller, running, place)
        if located.evidence is Evidence.STATED and not place.scheme.startswith("http"):
            links = [
                link_to(site_of(offer), offer.key)
                for site in located.sites
                for offer in index.find_in(site.repo.id, keys.OWN_GRPC)
                if site.holds(site_of(offer))
                if isinstance(offer.traits, GrpcServer) and not offer.traits.method
            ]
            if links:
                found.append(answers.in_environment(environment, linked(*links), located.basis))
    return answers.for_role(question, answers.joined(found))


def resolve_graphql(question: Question, index: Index) -> Answer:
    call = question.traits
    assert isinstance(call, GraphqlCall)
    servers = {site_of(offer): offer.key for offer in index.find(question.key)}
    return _resolve(question, index, call.url, servers, list)


def _same_package(one: str, other: str) -> bool:
    packages = {keys.fold(name.rpartition(".")[0]) for name in (one, other)}
    return "" in packages or len(packages) == 1


def _resolve(
    question: Question,
    index: Index,
    address: Text | None,
    servers: dict[Site, str],
    choose: Callable[[list[Site]], list[Site]],
) -> Answer:
    caller = answers.caller_of(question)
    found = []
    for (filled,), environment, running in fillings(index, caller, address or ()):
        string, unmarked = marked(filled)
        place = parse_address(unmarked(_RESOLVER_SCHEME.sub("", string)))
        located = locate(index, caller, running, place)
        if located.evidence is Evidence.OUTSIDE:
            answer = answers.external(f"{place.host} is an outside host")
        else:
            answer = _at(question, index, located, servers) or _by_name(
                question, index, filled, servers, choose
            )
        found.append(answers.in_environment(environment, answer, located.basis))
    return answers.for_role(question, answers.joined(found))


def _at(
    question: Question, index: Index, located: Located, servers: dict[Site, str]
) -> Answer | None:
    there = [site for site in servers if any(runs(index, host, site) for host in located.sites)]
    if len(there) == 1:
        is_public = located.evidence is Evidence.PUBLIC
        certainty = Certainty.PROPOSED if is_public else Certainty.CERTAIN
        return linked(link_to(there[0], servers[there[0]], certainty))
    if located.evidence is Evidence.PUBLIC:
        return answers.external("its address is that of an outside host")
    if there or len(located.sites) != 1 or located.evidence is not Evidence.STATED:
        return None
    # The address leads to a proxy or a federating gateway, or to a server that no rule read.
    behind = [link_to(site, key, Certainty.INDIRECT) for site, key in servers.items()]
    return linked(link_to(located.sites[0], question.key), *(behind if len(behind) == 1 else ()))


def _by_name(
    question: Question,
    index: Index,
    address: Text,
    servers: dict[Site, str],
    choose: Callable[[list[Site]], list[Site]],
) -> Answer:
    caller = answers.caller_of(question)
    hint = hint_in(address)
    hinted = [site for site in servers if hint and points_at(hint, names_of(index, site))]
    if caller in servers and not hinted:
        return linked(link_to(caller, servers[caller]))
    if not servers:
        return answers.external("no scanned repository serves it")
    sites = choose(hinted or [site for site in servers if site.repo == caller.repo] or [*servers])
    links: list[Link] = [link_to(site, servers[site]) for site in sites]
    if len(links) > 1:
        return ambiguous(links, f"several components serve it, and {stopped_by(address)}")
    return linked(*links) if links else IGNORED
