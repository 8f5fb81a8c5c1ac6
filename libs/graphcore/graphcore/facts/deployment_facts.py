"""Make the facts of workloads, settings and names, with their keys and buckets."""

from msgspec.structs import replace

from graphcore.facts import Provide
from graphcore.facts.deployment import Basis, Layer, Named, Setting, Workload
from graphcore.facts.secrets import is_secret_name, keepable, without_secrets
from graphcore.facts.text import Hole, HoleKind, Text, holes, literal, shown, with_defaults
from graphcore.identity import deployment as keys
from graphcore.identity import services
from graphcore.vocabulary import Via

# Its values are the targets of the gateway routes that a config repository holds.
SERVED_FORWARDS = Hole(HoleKind.CONFIG, "served.forward.urls")
# The target of a gateway that makes a route for each service in its registry.
DISCOVERED = Hole(HoleKind.CONFIG, "served.discovered.urls")


def chosen_host(host: str, line: int, component: str) -> Provide:
    return Provide(Via.DECLARATION, keys.chosen_host_key(host), line, component)


def served_port(application: str, port: str, line: int) -> Provide:
    """The port that a config repository gives an application."""
    buckets = (services.port_key(port),)
    return Provide(Via.DECLARATION, keys.served_port_key(application), line, buckets=buckets)


def config_map(name: str, stack: str, environment: str, line: int) -> Provide:
    """Says where a ConfigMap is. Its entries are settings in its scope."""
    home = Setting(name, (), Layer.WORKLOAD, environment, stack)
    return Provide(Via.DECLARATION, keys.config_map_scope(name), line, traits=home)


def known_as(name: Text, basis: Basis, line: int, component: str = "") -> Provide:
    name = without_secrets(name)
    usual = shown(with_defaults(name))
    buckets = [services.OWN_NAMES]
    if keys.stem(usual):
        buckets.append(keys.stem_bucket(usual))
        buckets += (keys.suffix_bucket(end) for end in keys.suffixes(usual) if keys.stem(end))
    return _declared(services.service_key(usual), line, component, buckets, Named(name, basis))


def program(place: str, name: str, package: str) -> tuple[Provide, ...]:
    """One of several services that share the manifest in the folder `package`."""
    return (
        Provide(Via.DECLARATION, keys.program_key(package), 1, place, buckets=(keys.PROGRAMS,)),
        known_as((name,), Basis.PART, 1, place),
    )


def workload(running: Workload, line: int) -> Provide:
    names = [end for name in running.runs for end in (name, *keys.suffixes(name))]
    buckets = [
        *map(keys.host_bucket, running.hosts),
        *map(services.port_key, running.ports),
        *(keys.runs_bucket(name) for name in names if keys.stem(name) or name in running.runs),
        *([keys.built_bucket(running.folder)] if running.folder else []),
    ]
    return _declared(scope_of(running), line, "", buckets, running)


def scope_of(running: Workload) -> str:
    return keys.workload_scope(running.stack, running.environment, running.name)


def setting(scope: str, given: Setting, line: int, component: str = "") -> Provide | None:
    """None unless its value can be an address, a name or a topic."""
    name = given.name
    value = () if given.taken_from and not is_secret_name(name) else keepable(name, given.value)
    if value is None or not name.isprintable():
        return None
    read = [hole.name for hole in holes(value) if hole.kind is not HoleKind.UNKNOWN]
    buckets = [
        keys.setting_key(keys.ANY_SCOPE, name),
        *([keys.addresses_bucket(scope)] if _may_be_address(name, value) else []),
        *(keys.setting_key(scope, end) for end in keys.suffixes(name)),
        *map(services.hole_bucket, [*read, *(given.taken_from or ())[1:]]),
    ]
    if usual := literal(with_defaults(value)):
        buckets += (services.value_bucket(services.channel_name(x)) for x in usual.split(","))
    traits = Setting(name, value, given.layer, given.environment, given.stack, given.taken_from)
    return _declared(keys.setting_key(scope, name), line, component, buckets, traits)


def sighted_setting(given: Setting, line: int) -> Provide | None:
    """An address in a file whose format or purpose is not known."""
    fact = setting(keys.SIGHTED_SCOPE, given, line)
    return fact and replace(fact, buckets=(keys.addresses_bucket(keys.SIGHTED_SCOPE),))


def _may_be_address(name: str, value: Text) -> bool:
    return keys.is_named_as_an_address(name) or ":" in shown(with_defaults(value))


def _declared(
    key: str, line: int, component: str, buckets: list[str], traits: Named | Workload | Setting
) -> Provide:
    filed = tuple(dict.fromkeys(bucket for bucket in buckets if bucket.isprintable()))
    return Provide(Via.DECLARATION, key, line, component, buckets=filed, traits=traits)
