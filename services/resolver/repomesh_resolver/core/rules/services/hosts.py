"""From the host and port of an address to the code that answers there."""

from enum import Enum, auto
from typing import NamedTuple

from graphcore.addresses import Address, is_public
from graphcore.facts import ROOT
from graphcore.facts.services import Value
from graphcore.identity import deployment as keys
from graphcore.identity.services import port_key, service_key
from graphcore.vocabulary import HostBasis
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.rules.services.routes import answers_itself
from repomesh_resolver.core.rules.services.sites import (
    Running,
    Site,
    chosen_sites,
    code_run_by,
    outermost,
    programs_in,
    running_in,
    site_of,
    sites_under,
    workloads_of,
)

_USUAL_PORTS = ("80", "443", "3000", "4000", "5000", "5001", "8000", "8080", "8443", "8888", "9000")
# A port that more repositories use says nothing, and the path decides.
_MAX_LISTENERS = 30


class Evidence(Enum):
    STATED = auto()  # a deployment or the component itself gives it this name
    LIKELY = auto()  # a similar name or a port of its own: enough if it is a server
    FAINT = auto()  # a port that many use: enough if it serves what is asked for
    PUBLIC = auto()  # the first label of a public name: never enough for an active edge
    OUTSIDE = auto()  # the host runs no code of the organisation
    NONE = auto()


class Located(NamedTuple):
    sites: list[Site]
    evidence: Evidence
    is_deployed: bool = False

    @property
    def basis(self) -> HostBasis:
        if self.is_deployed:
            return HostBasis.DEPLOYED
        bases = {Evidence.STATED: HostBasis.NAMED, Evidence.OUTSIDE: HostBasis.OUTSIDE}
        return bases.get(self.evidence, HostBasis.NONE)


def locate(index: Index, caller: Site, running: Running | None, address: Address) -> Located:
    if not address.host:
        return Located([], Evidence.NONE)
    if not address.is_local:
        named = _at_host(index, caller, running, address.host)
        named = named._replace(sites=[_program_at(index, s, address.port) for s in named.sites])
        return _in_unknown_image(index, caller, running, address, named.sites) or named
    if fixed := _at_fixed_address(index, caller, running, address.host):
        sites = [_program_at(index, site, address.port) for site in fixed]
        return Located(sites, Evidence.STATED, is_deployed=True)
    if not address.port:
        return Located([], Evidence.NONE)
    found = _at_port(index, address.port)
    if found.evidence is Evidence.FAINT and (
        beside := _published_beside(index, caller, running, address.port)
    ):
        return Located(beside, Evidence.LIKELY)
    return found


def _at_fixed_address(index: Index, caller: Site, running: Running | None, host: str) -> list[Site]:
    """A private IP address means a workload only to the others of its stack."""
    if not host.startswith(("10.", "172.", "192.")):
        return []
    holders = running_in(index.find(keys.host_bucket(host)))
    own = [running] if running else workloads_of(index, caller) if holders else []
    return _code_in_stack(index, holders, own)


def _code_in_stack(index: Index, workloads: list[Running], own: list[Running]) -> list[Site]:
    """What those of the workloads run that share a stack with one of the caller's own."""
    beside = [found for found in workloads if any(_in_one_stack(found, each) for each in own)]
    return outermost(site for found in beside for site in code_run_by(index, found))


def _program_at(index: Index, site: Site, port: str | None) -> Site:
    """One container may run all the programs of a package, each on a port of its own."""
    if not port or port in _USUAL_PORTS or not (programs := programs_in(index, site)):
        return site
    listening = [each for each in _at_port(index, port).sites if each in programs]
    return listening[0] if len(listening) == 1 else site


def _only_builds(index: Index, site: Site, workloads: list[Running]) -> bool:
    """A deployment repository may build the image of code that is elsewhere."""
    is_theirs = any(site == Site(found.repo, ROOT) for found in workloads)
    return is_theirs and not answers_itself(index, site)


def _in_unknown_image(
    index: Index, caller: Site, running: Running | None, address: Address, named: list[Site]
) -> Located | None:
    """A workload that is named unlike any code may run that of its port, or of its first word."""
    if index.missing or len(named) > 1 or (named and named[0].folder != ROOT):
        return None
    workloads = workloads_at(index, caller, running, address.host or "")
    is_known = bool(named) and not _only_builds(index, named[0], workloads)
    if is_known or not any(found.workload.runs for found in workloads):
        return None
    is_own_port = address.port and address.port not in _USUAL_PORTS
    sites = _at_port(index, address.port).sites if address.port and is_own_port else []
    first = keys.words_of(address.host or "")[:1]
    if not sites and first and keys.stem(first[0]):
        sites = sites_under(index, keys.stem_bucket(first[0]), caller.repo)
    # What a workload of that stack is known to run is not in this one too.
    sites = [site for site in sites if not _runs_beside(index, site, workloads)]
    return Located(sites, Evidence.FAINT, is_deployed=True) if sites else None


def _published_beside(index: Index, caller: Site, running: Running | None, port: str) -> list[Site]:
    """Within the caller's own stack, only one workload can have even a usual port of the host."""
    own = [running] if running else workloads_of(index, caller)
    sites = _code_in_stack(index, running_in(index.find(port_key(port))), own)
    return sites if len(sites) == 1 and not sites[0].holds(caller) else []


def workloads_at(index: Index, caller: Site, running: Running | None, host: str) -> list[Running]:
    """Those that answer to a host, and of them the closest to the caller's own."""
    own = [running] if running else workloads_of(index, caller)
    name, _, domain = host.partition(".")
    namespace = domain.partition(".")[0]
    repos = dict.fromkeys([caller.repo, *(repo for repo, _ in own)])
    for label in dict.fromkeys((host, name)):
        key = keys.host_bucket(label)
        offers = [offer for repo in repos for offer in index.find_in(repo.id, key)]
        found = running_in(offers or (() if index.missing else index.find(key)))
        if label != host:
            inside = [r for r in found if r.workload.namespace == namespace]
            found = inside or ([] if is_public(host) else found)
        if found:
            closeness = {r: max((_closeness(r, o) for o in own), default=0) for r in found}
            closest = max(closeness.values())
            return [r for r, close in closeness.items() if close == closest]
    return []


def _closeness(one: Running, other: Running) -> int:
    return 2 * _in_one_stack(one, other) + (one.workload.environment == other.workload.environment)


def _in_one_stack(one: Running, other: Running) -> bool:
    return one.repo == other.repo and one.workload.stack == other.workload.stack


def _runs_beside(index: Index, site: Site, others: list[Running]) -> bool:
    own = workloads_of(index, site) if others else []
    return any(_in_one_stack(one, other) for one in own for other in others)


@remembered
def _at_host(index: Index, caller: Site, running: Running | None, host: str) -> Located:
    chosen = chosen_sites(index, host)
    workloads = workloads_at(index, caller, running, host)
    run = outermost(site for found in workloads for site in code_run_by(index, found))
    if chosen or run or index.missing:
        return Located(chosen or run, Evidence.STATED, bool(workloads))
    if workloads and not any(found.workload.runs for found in workloads):
        return Located([], Evidence.OUTSIDE)
    label = host.partition(".")[0]
    if is_public(host):
        named = sites_under(index, service_key(label), caller.repo) if keys.stem(label) else []
        return Located(
            named, Evidence.PUBLIC if named and host.count(".") > 1 else Evidence.OUTSIDE
        )
    for key, evidence in (
        (service_key(host), Evidence.STATED),
        (service_key(label), Evidence.STATED),
        (keys.stem_bucket(label), Evidence.LIKELY),
        (keys.suffix_bucket(label), Evidence.LIKELY),
        *((keys.stem_bucket(end), Evidence.FAINT) for end in keys.suffixes(label)),
    ):
        if sites := sites_under(index, key, caller.repo):
            return Located(sites, evidence, bool(workloads))
    return Located([], Evidence.OUTSIDE if workloads else Evidence.NONE)


@remembered
def _at_port(index: Index, port: str) -> Located:
    offers = index.find(port_key(port))
    if len({offer.repo for offer in offers}) > _MAX_LISTENERS:
        return Located([], Evidence.NONE)
    published = running_in(offers)
    sites = [site for running in published for site in code_run_by(index, running)]
    listening = (site_of(offer) for offer in offers if isinstance(offer.traits, Value))
    # The others of a stack that publishes the port have it only inside their containers.
    sites += (site for site in listening if not _runs_beside(index, site, published))
    # A config repository sets the ports of applications that it knows only by name.
    for offer in offers:
        if offer.key.startswith(keys.served_port_key("")):
            sites += sites_under(index, service_key(offer.key.partition("/")[2]), offer.repo)
    is_shared = port in _USUAL_PORTS or any(not code_run_by(index, found) for found in published)
    return Located(outermost(sites), Evidence.FAINT if is_shared else Evidence.LIKELY)
