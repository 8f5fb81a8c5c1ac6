"""An address, a setting or a name that leads to another component."""

import re
from collections.abc import Iterator

from graphcore.addresses import Address, parse_address
from graphcore.facts.services import Lead, LeadKind
from graphcore.facts.text import Hole, HoleKind, Text, holes, shown
from graphcore.identity import deployment
from graphcore.identity import services as keys
from graphcore.vocabulary import Certainty, Outcome, Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, linked
from repomesh_resolver.core.rules.services import answers
from repomesh_resolver.core.rules.services.answers import IGNORED, link_to
from repomesh_resolver.core.rules.services.calls import Call, own_key
from repomesh_resolver.core.rules.services.hosts import Evidence, locate
from repomesh_resolver.core.rules.services.http import answer_call, is_a_library, with_certainty
from repomesh_resolver.core.rules.services.leads.kinds import of_kind
from repomesh_resolver.core.rules.services.leads.names import borne_out
from repomesh_resolver.core.rules.services.leads.paths import at_path
from repomesh_resolver.core.rules.services.leads.settings import spellings, with_port
from repomesh_resolver.core.rules.services.routes import Request
from repomesh_resolver.core.rules.services.settings import fillings, is_borrowed
from repomesh_resolver.core.rules.services.sites import (
    Site,
)

# These hold the addresses of those who call, or of pages that a browser is sent to.
_NOT_CALLED = re.compile(
    r"\b(cors|origins?|redirects?|callback|return|allowed|issuer|audience|website|link|success"
    r"|front ?end(?! (addr|service))|cancel|logout|swagger|jwks?|authority|pprof"
    r"|(metrics|debug|listen|bind) (ur[il]|host|addr|address|endpoint)"
    r"|((\A|react |vite )client|web|ui|site|app|public|external) (base )?ur[li])\b"
)
_OF_A_FRONT_END = re.compile(r"(\w+_)?PUBLIC_|VITE_|(REACT|VUE|NG)_APP_")
_OF_A_NETWORK = re.compile(r"\.(svc|local|internal|consul|default)\b")
_OF_ANOTHER = re.compile("(?i)service|svc|client")
_SCHEME = re.compile(r"(https?|wss?|lb|h2c|grpcs?|https\+http|http\+https)?")


def follow_address(index: Index, caller: Site, via: Via, lead: Lead) -> Answer:
    is_forwarded_to = lead.kind is LeadKind.FORWARD
    found = []
    for url, name in _urls(index, caller, lead):
        is_called = is_forwarded_to or not _NOT_CALLED.search(" ".join(deployment.words_of(name)))
        for (filled,), environment, running in fillings(index, caller, url) if is_called else ():
            # A sample often lists a variable and leaves its value to whoever deploys it.
            is_blank = not shown(filled).strip(":") and not _OF_A_FRONT_END.match(name)
            asked = url if is_blank else filled
            address = parse_address(asked)
            request = Request(None, (*address.path, keys.WILDCARD), None)
            call = Call(caller, running, asked, address, request, weak=not is_forwarded_to)
            reached = _answer(index, call, name) if _is_an_address(address, name, lead) else IGNORED
            links = [
                x for link in reached.links for x in of_kind(index, via, lead, call, name, link)
            ]
            if links and reached.outcome is Outcome.LINKED:
                answer = linked(*links)
                if _is_its_users(index, caller, url, name) or _may_be_a_name(index, call, lead):
                    answer = with_certainty(answer, Certainty.PROPOSED)
                found.append(answers.in_environment(environment, answer))
    return answers.joined(found)


def _is_its_users(index: Index, caller: Site, url: Text, name: str) -> bool:
    """The settings that a library reads are those of its users. A front end is no library."""
    is_unrun = not _OF_A_FRONT_END.match(name) and is_a_library(index, caller)
    return is_unrun and is_borrowed(index, caller, url)


def _may_be_a_name(index: Index, call: Call, lead: Lead) -> bool:
    """A URL such as `https://orders.shop/` often names an event's source or a schema."""
    address = call.address
    is_bare = not address.port and not address.path and not _OF_A_NETWORK.search(address.host or "")
    is_written_so = lead.kind is LeadKind.ADDRESS and "." in (address.host or "") and is_bare
    return is_written_so and not locate(index, call.caller, call.running, address).is_deployed


def _urls(index: Index, caller: Site, lead: Lead) -> Iterator[tuple[Text, str]]:
    """Each with the name that it goes by."""
    hole = next(holes(lead.text), None)
    if lead.kind is LeadKind.NAME:
        if locate(index, caller, None, parse_address(lead.text)).evidence is Evidence.STATED:
            yield lead.text, "service"
    elif hole is None or lead.kind in (LeadKind.ADDRESS, LeadKind.FORWARD):
        yield lead.text, "".join(lead.names)
    elif lead.kind is LeadKind.CLIENT:
        yield lead.text, hole.name
    elif lead.kind is LeadKind.FIELD:
        last = Hole(HoleKind.CONFIG, hole.name.rpartition(".")[2])
        says_what_it_is = re.search(r"(?i)(service|svc)_?(base_?)?(ur[il]|host|addr)", last.name)
        alone = [((last,), last.name)] if says_what_it_is else []
        yield from spellings(index, caller, hole.name) or alone
    elif all(found.texts[0] == lead.text for found in fillings(index, caller, lead.text)):
        yield from spellings(index, caller, hole.name) or [(lead.text, hole.name)]
    else:
        yield with_port(hole) if lead.text == (hole,) else lead.text, hole.name


def _is_an_address(address: Address, name: str, lead: Lead) -> bool:
    """A bare word is a host only under a name that says so."""
    is_spelled_so = (
        address.scheme or address.port or lead.kind in (LeadKind.FORWARD, LeadKind.CLIENT)
    )
    is_named_so = deployment.is_named_as_an_address(name)
    # This is where a program listens, and at most a developer's way to name another's port.
    if address.host == "0.0.0.0" and not _OF_ANOTHER.search(name):
        return False
    return bool(
        address.host != "" and _SCHEME.fullmatch(address.scheme) and (is_spelled_so or is_named_so)
    )


def _answer(index: Index, call: Call, name: str) -> Answer:
    """As the start of a URL, then as a whole one, then by its name, and last by its path."""
    if _names_its_own_repository(index, call):
        return IGNORED
    start = call._replace(address=call.address._replace(scheme=""))
    found = answer_call(index, start)
    if _is_sure(found) or found.outcome is Outcome.EXTERNAL:
        return found
    path = call.address.path
    whole = start._replace(request=start.request._replace(path=path))
    if path and call.address.host and _is_sure(exact := answer_call(index, whole)):
        return exact
    if site := borne_out(index, call, name):
        return linked(link_to(site, own_key(call)))
    is_unknown = not locate(index, call.caller, call.running, call.address).sites
    is_a_spare_port = is_unknown and call.address.is_local and call.address.port
    if path and is_a_spare_port:
        return at_path(index, call.caller, path, name, elsewhere=True)
    return found


def _names_its_own_repository(index: Index, call: Call) -> bool:
    """In the monorepo `shop`, `shop.Cart` is a namespace. Only a deployment makes `shop` a host."""
    found = locate(index, call.caller, call.running, call.address)
    is_only_a_name = not (found.is_deployed or call.address.scheme or call.address.port)
    return is_only_a_name and any(site.holds(call.caller) for site in found.sites)


def _is_sure(found: Answer) -> bool:
    return any(link.certainty is Certainty.CERTAIN for link in found.links)
