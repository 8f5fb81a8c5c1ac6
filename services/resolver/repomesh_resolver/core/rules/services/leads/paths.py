"""A path that is written out, and that only one other component serves."""

from graphcore.addresses import Address, Segments, parse_address
from graphcore.facts.services import Lead
from graphcore.facts.text import Hole, HoleKind, shown
from graphcore.identity import services as keys
from graphcore.vocabulary import Certainty, Via
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Answer
from repomesh_resolver.core.rules.services import routes
from repomesh_resolver.core.rules.services.answers import IGNORED
from repomesh_resolver.core.rules.services.calls import Call, likeliest, names_another
from repomesh_resolver.core.rules.services.http import reached, with_certainty
from repomesh_resolver.core.rules.services.leads import ruled
from repomesh_resolver.core.rules.services.routes import Match, Request
from repomesh_resolver.core.rules.services.sites import Site, gateways


def follow_path(index: Index, caller: Site, _: Via, lead: Lead) -> Answer:
    return at_path(index, caller, parse_address(lead.text).path, "".join(lead.names))


def at_path(
    index: Index, caller: Site, path: Segments, base: str, *, elsewhere: bool = False
) -> Answer:
    """`base` names what stands before the path. A call `elsewhere` is not for the caller itself."""
    request = Request(None, path, None)
    by_site: dict[Site, list[Match]] = {}
    for match in routes.routes_anywhere(index, request):
        if match.site == caller or not (match.route.for_own_pages or match.route.documented):
            by_site.setdefault(match.site, []).append(match)
    is_own = by_site.pop(caller, None) and not elsewhere
    if not by_site or is_own or _is_in_a_call(index, caller, path):
        return IGNORED
    call = Call(
        caller, None, (Hole(HoleKind.CONFIG, base),), Address("", None, None, path), request
    )
    sites = likeliest(index, call, by_site)
    if len(sites) != 1 or names_another(index, call, sites[0]):
        return IGNORED
    found = reached(index, call, routes.closest(by_site[sites[0]]))
    # A server whose routes no rule read spells the paths that a gateway sends to it.
    if any(ruled.target_of(index, link) == caller for link in found.links):
        return IGNORED
    # A front end goes through the gateway, which no rule may have read. A server goes past it.
    fronts = [front for front in gateways(index, caller) if not front.holds(caller)]
    is_a_server = routes.answers_itself(index, caller)
    is_usual = not fronts or (sites[0] in fronts) != is_a_server
    return found if is_usual else with_certainty(found, Certainty.PROPOSED)


def _is_in_a_call(index: Index, caller: Site, path: tuple[str, ...]) -> bool:
    """Then the rules know more of it, such as that its host is outside."""
    piece = _fixed(path)
    return any(piece in called for called in _called_paths(index, caller))


@remembered
def _called_paths(index: Index, caller: Site) -> set[str]:
    return {_fixed(keys.path_segments(shown(url))) for url in ruled.urls_called(index, caller)}


def _fixed(path: tuple[str, ...]) -> str:
    return f"/{'/'.join(s for s in path if s not in (keys.PARAMETER, keys.WILDCARD))}/"
