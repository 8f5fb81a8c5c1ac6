"""What the rules already found of a component's calls."""

from graphcore.facts import ROOT
from graphcore.facts.services import GraphqlCall, GrpcCall, HttpCall, RemoteCall
from graphcore.facts.text import Text
from graphcore.identity import services as keys
from graphcore.vocabulary import Certainty, Role, Scope, Via
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Link, Offer, Question
from repomesh_resolver.core.rules.services.http import resolve_http
from repomesh_resolver.core.rules.services.rpc import resolve_graphql, resolve_grpc
from repomesh_resolver.core.rules.services.sites import Site, runs, site_of

_RULES = {
    HttpCall: (Via.HTTP, resolve_http),
    GrpcCall: (Via.GRPC, resolve_grpc),
    GraphqlCall: (Via.GRAPHQL, resolve_graphql),
}


def is_linked(index: Index, caller: Site, link: Link) -> bool:
    """Whether a call links the two components already, and no less surely."""
    target = target_of(index, link)
    return any(
        (runs(index, target, other := target_of(index, found)) or runs(index, other, target))
        and found.certainty in (Certainty.CERTAIN, link.certainty)
        for call in _calls(index, caller)
        for found in _links_of(index, call)
    )


def target_of(index: Index, link: Link) -> Site:
    return Site(index.repo(link.repo_id), link.component or ROOT)


def urls_called(index: Index, caller: Site) -> list[Text]:
    return [call.traits.url for call in _calls(index, caller) if isinstance(call.traits, HttpCall)]


def stubs_called(index: Index, caller: Site) -> set[str]:
    """Their services. An empty name is that of a client which hides its stub."""
    return {x.traits.service for x in _calls(index, caller) if isinstance(x.traits, GrpcCall)}


@remembered
def _calls(index: Index, caller: Site) -> list[Offer]:
    return [
        o for o in index.find_in(caller.repo.id, keys.OWN_CALLS) if runs(index, caller, site_of(o))
    ]


@remembered
def _links_of(index: Index, call: Offer) -> tuple[Link, ...]:
    assert isinstance(call.traits, RemoteCall)
    via, resolve = _RULES[type(call.traits)]
    place = (keys.called_key_of(call.key), call.component, Scope.RUNTIME, Role.PRODUCTION)
    return resolve(Question(call.repo, via, *place, call.traits), index).links
