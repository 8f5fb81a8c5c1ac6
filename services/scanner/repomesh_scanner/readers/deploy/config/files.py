"""An application's configuration files, and those that a config repository serves to it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphcore.facts import ROOT, Blind, Provide, Use, service_facts
from graphcore.facts import deployment_facts as facts
from graphcore.facts.deployment import Layer, Setting
from graphcore.facts.services import HttpCall
from graphcore.facts.text import shown, with_defaults
from graphcore.identity.deployment import OWN_SCOPE, served_scope
from graphcore.identity.services import fold
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import flattened
from repomesh_scanner.readers.deploy.gateways.forwards import forward_facts, target_of
from repomesh_scanner.readers.deploy.gateways.spring import spring_forwards
from repomesh_scanner.readers.deploy.interpolation import placeholders
from repomesh_scanner.regexes import regex

MAX_ENTRIES = 5000

_SAMPLE = regex(r"(^|[._-])(example|sample|template|dist|defaults?|tmpl)\b")
_PROFILE_IN_NAME = regex(r"(?:application|bootstrap)-([\w-]+)\.|appsettings\.(\w+)\.")
_PROFILE_KEYS = ("spring.config.activate.on-profile", "spring.profiles")
_NAME_KEY = regex(
    "(spring|quarkus|micronaut|dubbo)applicationname|eurekainstance(appname|virtualhostname)"
    "|springcloud(consul|nacos)discoveryservice(name)?|consul(config)?service(name)?|servicename"
)
_DISCOVERY_KEY = regex(r"springcloudgateway\w*discoverylocatorenabled")
_BINDING_ALIAS = regex(r"spring\.cloud\.stream\.function\.bindings\.\[?([\w|-]+)\]?")
_DEFINITION_KEY = regex(r"spring\.cloud\.(stream\.)?function\.definition")
_DESTINATION = "spring.cloud.stream.bindings.{}.destination"
_PORT_KEY = regex(
    "((app|application|server|service|http|api|web|grpc|rest|listen|quarkushttp|micronautserver"
    "|ktordeployment|grpcserver|serverhttp|servergrpc|httpserver)?port|(server)?(http|grpc)addr|listenon"
    r"|(aspnetcore)?urls|aspnetcorehttpports|kestrelendpoints\w+url|profiles\w*applicationurl)"
)


class Scope(NamedTuple):
    layer: Layer
    profile: str = ""
    # For a config repository's file.
    application: str | None = None


def own_scope(path: str, layer: Layer = Layer.FILE) -> Scope:
    """The layer and profile that a file's name gives it, as `appsettings.Staging.json` does."""
    name = path.rpartition("/")[2]
    if _SAMPLE.search(name):
        return Scope(Layer.SAMPLE)
    if named := _PROFILE_IN_NAME.match(name):
        return Scope(layer, (named[1] or named[2]).lower().replace("default", ""))
    labels = [word for word in re.split("[._-]", name) if places.is_environment(word)]
    return Scope(layer, labels[0].lower() if labels else "")


def served_scope_of(path: str) -> Scope:
    """`orders-prod.yml`, `orders/application-prod.yml`, or `application.yml` for all."""
    name = path.rpartition("/")[2].rpartition(".")[0]
    application, _, profile = name.rpartition("-")
    if application != "application" and not (application and places.is_environment(profile)):
        application, profile = name, ""
    return Scope(
        Layer.SHARED if application == "application" else Layer.SERVED, profile, application
    )


def is_outside_applications(tree: Tree, path: str) -> bool:
    return "resources/" not in path and tree.component_of(path) not in places.component_folders(
        tree
    )


def folder_scope_of(path: str) -> Scope:
    """A config repository may keep each application's `application.yml` in a folder of its name."""
    scope, name = served_scope_of(path), places.telling_name(folder_of(path))
    return (
        scope if folder_of(path) == ROOT or not name else Scope(Layer.SERVED, scope.profile, name)
    )


def config_facts(
    documents: list[Node], scope: Scope, component: str = ""
) -> Iterator[Provide | Use | Blind]:
    for document in documents:
        entries = dict(flattened(document))
        if len(entries) > MAX_ENTRIES:
            yield Blind(f"only its first {MAX_ENTRIES:,} settings are read", document.line)
        stated = next((entries[k].text for k in _PROFILE_KEYS if k in entries), None)
        for profile in map(str.strip, re.split("[,|]", stated or scope.profile)):
            plain = "" if profile == "default" or profile.startswith("!") else profile.lower()
            yield from _entry_facts(entries, scope._replace(profile=plain), component)


def _entry_facts(
    entries: Mapping[str, Node], scope: Scope, component: str
) -> Iterator[Provide | Use]:
    for key, node in list(entries.items())[:MAX_ENTRIES]:
        name, profile = key, scope.profile
        if key.startswith("%"):  # Quarkus
            profile, _, name = key[1:].partition(".")
        elif (first := key.partition("."))[2] and first[0] in (
            "development",
            "production",
            "staging",
            "test",
        ):
            profile, name = first[0], first[2]
        # A list of topics or brokers is one setting, with each as a value.
        name = re.sub(r"\[\d+\]$", "", name)
        if fact := _setting(
            name, node.text or "", node.line, scope._replace(profile=profile), component
        ):
            yield fact
        yield from _self_description(name, node, scope)
        for binding, alias in _binding_aliases(name, node.text or ""):
            value = f"${{{_DESTINATION.format(alias)}:{alias}}}"
            here = scope._replace(profile=profile)
            if fact := _setting(_DESTINATION.format(binding), value, node.line, here, component):
                yield fact
    forwards = list(spring_forwards(entries)) if scope.layer is not Layer.SHARED else []
    yield from forward_facts(forwards, served_by=scope.application)
    for forward in forwards if scope.application else ():
        if fact := _setting(
            facts.SERVED_FORWARDS.name, target_of(forward), forward.line, scope, ""
        ):
            yield fact


def _binding_aliases(name: str, value: str) -> Iterator[tuple[str, str]]:
    """A function's binding may go by another name, which is then the one that is configured."""
    if (alias := _BINDING_ALIAS.fullmatch(name)) and value:
        yield alias[1], value
    elif _DEFINITION_KEY.fullmatch(name):
        # `a|b` takes its input through `a` and gives its output through `b`.
        for composed in value.replace(" ", "").split(";"):
            first, *rest = re.split("[|,]", composed)
            if rest:
                whole = "".join((first, *rest))
                yield f"{first}-in-0", f"{whole}-in-0"
                yield f"{rest[-1]}-out-0", f"{whole}-out-0"


def _setting(name: str, value: str, line: int, scope: Scope, component: str) -> Provide | None:
    where = served_scope(scope.application) if scope.application else OWN_SCOPE
    return facts.setting(
        where, Setting(name, placeholders(value), scope.layer, scope.profile), line, component
    )


def _self_description(name: str, node: Node, scope: Scope) -> Iterator[Provide | Use]:
    value = placeholders(node.text or "")
    if _PORT_KEY.fullmatch(fold(name)):
        for port in re.findall(r"(?:^|:)(\d{2,5})(?=$|[;/])", shown(with_defaults(value))):
            if scope.application:
                yield facts.served_port(scope.application, port, node.line)
            else:
                yield service_facts.listens((port,), node.line)
    elif _DISCOVERY_KEY.fullmatch(fold(name)) and node.is_true and not scope.application:
        yield service_facts.http_call(HttpCall((facts.DISCOVERED,)), node.line)
    elif _NAME_KEY.fullmatch(fold(name)) and not scope.application:
        if re.fullmatch(r"[\w.-]+", shown(with_defaults(value))):
            yield service_facts.service_name(value, node.line)
        # Its gateway routes may be in a config repository. The calls are its own all the same.
        if name == "spring.application.name":
            yield service_facts.http_call(HttpCall((facts.SERVED_FORWARDS,)), node.line)
