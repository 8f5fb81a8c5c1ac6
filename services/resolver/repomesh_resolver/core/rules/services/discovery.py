"""What clients of a service registry reach, beyond the names that services declare."""

from graphcore.addresses import parse_address
from graphcore.facts.deployment import Setting
from graphcore.facts.deployment_facts import SERVED_FORWARDS
from graphcore.facts.services import Route
from graphcore.facts.text import Hole, HoleKind, Text, with_defaults
from graphcore.identity import deployment
from graphcore.identity.services import OWN_ROUTES
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.rules.services import routes
from repomesh_resolver.core.rules.services.settings import Filling, fillings, is_open
from repomesh_resolver.core.rules.services.sites import Site, outermost, site_of

_REGISTRY = Hole(HoleKind.CONFIG, "eureka.client.serviceUrl.defaultZone")
_INSTANCE_KEYS = (
    "{}.ribbon.listOfServers",
    "spring.cloud.openfeign.client.config.{}.url",
    "spring.cloud.discovery.client.simple.instances.{}[0].uri",
    "Services.{}.http",
)


def listed_instances(index: Index, caller: Site, name: str) -> list[Filling]:
    """The addresses that a caller's own settings give a logical name."""
    keys = (Hole(HoleKind.CONFIG, key.format(name), ()) for key in _INSTANCE_KEYS)
    return [found for key in keys for found in fillings(index, caller, (key,)) if found.texts[0]]


def registered_beside(index: Index, gateway: Site) -> list[Site]:
    """The servers in a gateway's registry, unless its own routes say which of them it is for."""
    own = index.find_in(gateway.repo.id, OWN_ROUTES)
    if any(
        isinstance(o.traits, Route) and o.traits.forwards_to and gateway.holds(site_of(o))
        for o in own
    ) or any(not is_open(f.texts[0]) for f in fillings(index, gateway, (SERVED_FORWARDS,))):
        return []
    registries: dict[Site, set[object]] = {}
    for offer in index.find(deployment.setting_key(deployment.ANY_SCOPE, _REGISTRY.name)):
        if isinstance(offer.traits, Setting):
            registries.setdefault(site_of(offer), set()).add(_place(offer.traits.value))
    mine = registries.pop(gateway, set())
    beside = (site for site, places in registries.items() if places & mine)
    return outermost(site for site in beside if routes.serves(index, site, OWN_ROUTES))


def _place(registry: Text) -> object:
    address = parse_address(with_defaults(registry))
    return address.host, address.port
