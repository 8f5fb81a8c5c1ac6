"""What a target serves says whether its address is for HTTP or for gRPC."""

import re

from graphcore.facts.services import GrpcServer, Lead
from graphcore.identity import services as keys
from graphcore.vocabulary import Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Link
from repomesh_resolver.core.rules.services import routes
from repomesh_resolver.core.rules.services.answers import link_to
from repomesh_resolver.core.rules.services.calls import Call
from repomesh_resolver.core.rules.services.leads import ruled
from repomesh_resolver.core.rules.services.sites import Site, runs, site_of

_OF_AN_API = re.compile(r"(?i)service|svc|api|ur[il]|http|upstream|backend|gateway")


def of_kind(index: Index, via: Via, lead: Lead, call: Call, name: str, link: Link) -> list[Link]:
    """A link to a component as links of one kind, or none if its address is for another."""
    site = ruled.target_of(index, link)
    if _kind(index, lead, call, name, site) is not via:
        return []
    if via is Via.HTTP:
        return [link]
    services = [
        link_to(site_of(offer), offer.key, link.certainty)
        for offer in index.find_in(site.repo.id, keys.OWN_GRPC)
        if runs(index, site, site_of(offer))
        if isinstance(offer.traits, GrpcServer) and not offer.traits.method
    ]
    if not services:
        return [link_to(site, keys.grpc_key(keys.WILDCARD), link.certainty)]
    # Where the rules read both ends, an address with no call is that of an idle stub.
    return [] if ruled.stubs_called(index, call.caller) else services


def _kind(index: Index, lead: Lead, call: Call, name: str, site: Site) -> Via | None:
    address = call.address
    if "grpc" in f"{address.scheme} {name}".lower():
        return Via.GRPC
    if address.path or not call.weak or address.scheme.startswith("ws"):
        return Via.HTTP
    is_bare = bool(address.host) and not address.scheme
    has_an_api = routes.has_an_api(index, site)
    if routes.serves(index, site, keys.OWN_GRPC):
        return Via.GRPC if is_bare or not has_an_api else Via.HTTP
    if has_an_api or address.scheme:
        return Via.HTTP
    # No rule read what it serves. A bare host and port may be for any protocol.
    if lead.near_grpc or any(ruled.stubs_called(index, call.caller)):
        return Via.GRPC
    return Via.HTTP if not address.port or _OF_AN_API.search(name) else None
