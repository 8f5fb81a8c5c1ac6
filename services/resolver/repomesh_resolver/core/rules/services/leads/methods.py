"""A method called on something named for a gRPC service that one other component implements."""

import re
from collections.abc import Sequence

from graphcore.facts.services import Described, GrpcServer, Lead
from graphcore.facts.text import shown
from graphcore.identity import services as keys
from graphcore.identity.deployment import stem, stem_bucket, words_of
from graphcore.vocabulary import Certainty, Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Offer, linked
from repomesh_resolver.core.rules.services.answers import IGNORED, link_to
from repomesh_resolver.core.rules.services.hints import points_at
from repomesh_resolver.core.rules.services.sites import Site, names_of, site_of, sites_under

_ROLE = re.compile("client|stub|svc|service|blocking|async|future|new|get|m|i")
_REMOTE = re.compile("(?i)client|stub|rpc")
_GENERATED = re.compile("(?i)stub|rpc")
_PROTOCOL = ("grpc", "rpc")
_ENDINGS = ("", "Service", "Svc", "Api", "Grpc", "GrpcService", "ProtoService")


def follow_method(index: Index, caller: Site, _: Via, lead: Lead) -> Answer:
    client = shown(lead.text)
    words = [word for word in words_of(client) if not _ROLE.fullmatch(word)]
    methods = [re.sub(r"(?<=.)Async\Z", "", method) for method in lead.names]
    servers = [o for name in _services(words) for o in index.find(keys.grpc_bucket(name))]
    if index.missing:
        return IGNORED
    certainty = Certainty.CERTAIN
    if servers:
        found = _handlers(servers, methods) or _listed(index, servers, methods)
    elif _REMOTE.search(client):
        found = _by_method(index, methods)
        # Any vendor's client may have an `UpdateProduct`.
        if found and not _GENERATED.search(client) and not _is_named_for(index, words, found[0][0]):
            certainty = Certainty.PROPOSED
        found = found or _at_namesake(index, caller, words, methods)
    else:
        return IGNORED
    sites = {site for site, _ in found} | set(map(site_of, servers))
    if len(sites) != 1 or not found or sites.pop().holds(caller):
        return IGNORED
    return linked(*(link_to(site, key, certainty) for site, key in dict.fromkeys(found)))


def _is_named_for(index: Index, words: list[str], site: Site) -> bool:
    return bool(words) and points_at(words, names_of(index, site))


def _services(words: list[str]) -> list[str]:
    """The names that the service behind a client of these words may have."""
    names = {"".join(w.title() for w in words if w not in idle) for idle in ((), _PROTOCOL)}
    return sorted({name + ending for name in names - {""} for ending in _ENDINGS})


def _handlers(servers: Sequence[Offer], methods: list[str]) -> list[tuple[Site, str]]:
    wanted = set(map(keys.fold, methods))
    return [
        (site_of(offer), offer.key)
        for offer in servers
        if isinstance(offer.traits, GrpcServer) and keys.fold(offer.traits.method or "") in wanted
    ]


def _by_method(index: Index, methods: list[str]) -> list[tuple[Site, str]]:
    """Where the client's name says nothing, that of the one method called on it must."""
    is_telling = len(methods) == 1 and len(words_of(methods[0])) > 1
    return _handlers(index.find(keys.grpc_method_bucket(methods[0])), methods) if is_telling else []


def _listed(index: Index, servers: list[Offer], methods: list[str]) -> list[tuple[Site, str]]:
    """A server whose handlers were not read has the methods that a schema lists."""
    return [
        (site_of(offer), key)
        for offer in servers
        if isinstance(offer.traits, GrpcServer)
        for service, key in _in_schemas(index, methods)
        if keys.grpc_bucket(service) == keys.grpc_bucket(offer.traits.service)
    ]


def _at_namesake(
    index: Index, caller: Site, words: list[str], methods: list[str]
) -> list[tuple[Site, str]]:
    """No rule read the server, which is then the component that is named as the service is."""
    name = "-".join(word for word in words if word not in _PROTOCOL)
    sites = sites_under(index, stem_bucket(name), caller.repo) if stem(name) else []
    return [
        (site, key)
        for site in sites
        for service, key in _in_schemas(index, methods)
        if keys.fold(service).startswith(stem(name))
    ]


def _in_schemas(index: Index, methods: list[str]) -> list[tuple[str, str]]:
    """The services that have one of the methods, each with the method's key."""
    offers = (offer for each in methods for offer in index.find(keys.grpc_method_bucket(each)))
    listed = (offer.traits.key for offer in offers if isinstance(offer.traits, Described))
    return [(keys.spoken(key).partition("/")[0], key) for key in listed]
