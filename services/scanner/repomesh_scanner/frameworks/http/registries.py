"""Service registries: the name that a component registers under, and the names that it looks up.

To look a name up is to read the address `http://NAME`, whatever client then goes there.
"""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.text import Text, literal, text, with_defaults
from repomesh_scanner.frameworks.http.facts import reads_address, requests
from repomesh_scanner.frameworks.rules import Finding, Found, Rule, Site, calls, rule
from repomesh_scanner.frameworks.selectors import (
    RECEIVER,
    Selector,
    arg,
    args,
    concat,
    option,
    path,
)

_CONSUL = r"(?i:.*consul)"
_NACOS = r"(?i:.*nacos)"
_EUREKA = r"(?i:.*(eureka|fargo))"
_ETCD = r"(?i:.*etcd)"
_GO_KIT = r"github\.com/go-kit/kit"
_GO_MICRO = r"go-micro\.dev|github\.com/(micro|asim)/go-micro"
_GO_FRAMEWORKS = rf"{_GO_MICRO}|github\.com/go-kratos"


def _registers(found: Found) -> Iterator[Finding]:
    name = found.text("name") or ()
    if literal(with_defaults(name)):
        yield service_facts.service_name(name, found.line)


def _looks_up(families: str, site: Site, name: Selector, when: Selector | None = None) -> Rule:
    return rule(families, site, reads_address, url=concat("http://", name), when=when)


_NAME = arg(0, "service", "service_name", "serviceName").not_objects | option("service")
_OF_CONSUL = RECEIVER.of(r"(?i)\b(health|catalog)(\.service)?\Z")


def _service_in(key: Text) -> Text | None:
    """The `orders` of `/services/orders/10.0.0.1`. Other keys of etcd are data or locks."""
    found = (
        re.match(r"/?services?/([\w.-]+)(/|\Z)", key[0])
        if key and isinstance(key[0], str)
        else None
    )
    return text(found[1]) if found and (found[2] or len(key) == 1) else None


_IN_ETCD = args(0, 2).changed(_service_in)
_OF_ETCD = {"of": f"^{_ETCD}", "needs": _ETCD, "in_importers": True}

RULES = (
    _looks_up("python go", calls("Get Watch get_prefix watch_prefix", **_OF_ETCD), _IN_ETCD),
    rule("python go", calls("Put put", **_OF_ETCD), _registers, name=_IN_ETCD),
    _looks_up(
        "python javascript go csharp",
        calls("Service service nodes", needs=_CONSUL),
        _NAME,
        when=_OF_CONSUL,
    ),
    _looks_up(
        "jvm",
        calls("getHealthServices getHealthyServiceInstances getCatalogService", needs=_CONSUL),
        _NAME,
    ),
    _looks_up(
        "javascript go",
        calls("getInstancesByAppId getInstancesByVipAddress GetApp GetApplication", needs=_EUREKA),
        _NAME,
    ),
    _looks_up(
        "python javascript jvm csharp",
        calls(
            "list_naming_instance getAllInstances selectInstances selectOneHealthyInstance "
            "SelectOneHealthyInstance",
            needs=_NACOS,
        ),
        _NAME,
    ),
    _looks_up(
        "go",
        calls("SelectOneHealthInstanceParam SelectInstancesParam GetServiceParam", needs=_NACOS),
        arg("ServiceName"),
    ),
    _looks_up("csharp", calls("GetInstances GetInstancesAsync", needs="Steeltoe"), _NAME),
    _looks_up("go", calls("GetService", rf"^({_GO_MICRO})", needs=_GO_MICRO), _NAME),
    _looks_up("go", calls("NewInstancer", r"/sd/consul#", needs=_GO_KIT), arg(2)),
    # In etcd and ZooKeeper, a service's instances stand under a key that ends in its name.
    _looks_up(
        "go",
        calls("NewInstancer", r"/sd/(etcd\w*|zk|eureka)#", needs=_GO_KIT),
        arg(1).matching(r"([^/]+)/*\Z"),
    ),
    _looks_up(
        "go",
        calls("WithEndpoint", r"/transport/http#", needs=r"github\.com/go-kratos"),
        arg(0).matching(r"\Adiscovery:/+(.+)"),
    ),
    rule(
        "python",
        calls("do_service do_service_async", needs=_EUREKA),
        requests,
        url=path(concat("http://", arg(0, "app_name")), arg(1, "service") | ""),
        method=arg("method") | "GET",
    ),
    rule(
        "go csharp",
        calls("AgentServiceRegistration RegisterInstanceParam", needs=f"{_CONSUL}|{_NACOS}"),
        _registers,
        name=option("Name", "ServiceName"),
    ),
    rule(
        "python javascript",
        calls("register", r"\bagent\.service\.", needs=_CONSUL),
        _registers,
        name=option("name") | arg(0).not_objects,
    ),
    rule(
        "python javascript",
        calls("init init_async EurekaClient Eureka", f"^{_EUREKA}", needs=_EUREKA),
        _registers,
        name=arg("app_name") | option("instance").option("app"),
    ),
    rule(
        "go",
        calls("Name", rf"^({_GO_FRAMEWORKS})[\w/]*#Name\Z", needs=_GO_FRAMEWORKS),
        _registers,
        name=arg(0),
    ),
)
