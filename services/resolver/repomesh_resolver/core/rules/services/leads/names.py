"""A host or a port that is not enough alone, with a name that says whose it is."""

from graphcore.addresses import Segments, is_public, parse_address
from graphcore.facts.text import Hole, HoleKind
from graphcore.identity import deployment
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.rules.services import routes
from repomesh_resolver.core.rules.services.calls import Call
from repomesh_resolver.core.rules.services.hints import hint_in, names_the_gateway, points_at
from repomesh_resolver.core.rules.services.hosts import Evidence, locate
from repomesh_resolver.core.rules.services.leads import ruled
from repomesh_resolver.core.rules.services.sites import (
    Site,
    gateways,
    is_called_a_gateway,
    names_of,
    sites_under,
    workloads_of,
)

_VERBS = ("create", "get", "list", "update", "delete", "fetch", "find", "add")


def borne_out(index: Index, call: Call, name: str) -> Site | None:
    located = locate(index, call.caller, call.running, call.address)
    if is_public(call.address.host or "") or located.evidence in (
        Evidence.OUTSIDE,
        Evidence.STATED,
    ):
        return None
    named = (Hole(HoleKind.CONFIG, name),)
    hint = hint_in(named)
    there = [site for site in located.sites if not site.holds(call.caller)]
    is_own_port = located.evidence is Evidence.LIKELY and bool(located.sites)
    is_a_front_end = not routes.answers_itself(index, call.caller)
    sites = (
        [site for site in there if hint and points_at(hint, names_of(index, site))]
        or [x for x in there if is_called_a_gateway(index, x) and (is_own_port or is_a_front_end)]
        # A gateway's target is a server, so the one that listens there is meant.
        or ([] if call.weak else _publishing(index, there, call.address.port) or there)
        or (gateways(index, call.caller) if names_the_gateway(named) else [])
        or ([] if is_own_port or not hint else _servers_named(index, call.caller, hint))
    )
    if len(sites) != 1 or sites[0].holds(call.caller):
        return None
    paths = (call.address.path, *_paths_after(index, call.caller, name))
    asked = [path for path in paths if routes.is_distinctive(path)]
    return (
        None if asked and not any(routes.may_serve(index, sites[0], x) for x in asked) else sites[0]
    )


def _publishing(index: Index, sites: list[Site], port: str | None) -> list[Site]:
    return [x for x in sites if any(port in run.workload.ports for run in workloads_of(index, x))]


def _servers_named(index: Index, caller: Site, hint: list[str]) -> list[Site]:
    """`CREATE_ORDER_URL` names an operation of `orders`."""
    names = (hint, hint[1:]) if hint[1:] and hint[0] in _VERBS else (hint,)
    found = (sites_under(index, deployment.stem_bucket("-".join(x)), caller.repo) for x in names)
    sites = next(filter(None, found), [])
    return [site for site in sites if routes.answers_itself(index, site)]


def _paths_after(index: Index, caller: Site, setting: str) -> list[Segments]:
    """Those of the calls whose URLs start with a setting."""
    urls = ruled.urls_called(index, caller)
    return [parse_address(x).path for x in urls if x and getattr(x[0], "name", None) == setting]
