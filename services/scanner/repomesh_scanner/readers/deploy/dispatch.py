"""Hand each file to what understands it, by its name, its kind and its neighbours."""

import re
from collections.abc import Iterable
from contextlib import suppress

from graphcore.facts import Blind, Provide, Use
from graphcore.facts.deployment import Layer
from graphcore.identity.services import WILDCARD, route_key
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import language_of
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.dockerfile import parse_dockerfile
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy import contracts, file_names, places
from repomesh_scanner.readers.deploy.config import components, files, scripts
from repomesh_scanner.readers.deploy.documents import PARSERS, Kind, kind_at, load, load_one
from repomesh_scanner.readers.deploy.gateways import declared, development, servers
from repomesh_scanner.readers.deploy.gateways.forwards import Forward, forward_facts
from repomesh_scanner.readers.deploy.subscriptions import event_rule_facts
from repomesh_scanner.readers.deploy.workloads import compose, helm, kustomize, platforms, values
from repomesh_scanner.readers.deploy.workloads.manifests import manifest_facts
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

Facts = Iterable[Provide | Use | Blind]

_WHOLE_HOST = route_key(None, WILDCARD)
_FOR_OTHERS = regex(r"(?i)(message|i18n|label|text|log|_[a-z]{2}(_[a-z]{2})?\.)[^/]*\Z")
_GATEWAY = regex("(?i)gateway|proxy")
_STARTS = regex("start|dev|serve")
_is_spring_file = matcher(file_names.SPRING)


def link_yaml(tree: Tree, path: str) -> Facts:
    kind, name = kind_at(tree, path), path.rpartition("/")[2]
    # Pipelines have `services` and `env` too, and stand under names that start with a dot.
    is_hidden = name.startswith(".") or path.startswith((".github/", ".circleci/"))
    if helm.is_part_of_chart(tree, path):
        return _deployed(tree, path, helm.chart_file_facts(tree, path))
    if name in kustomize.FILE_NAMES:
        return _deployed(tree, path, kustomize.overlay_facts(tree, path))
    if kind is Kind.KUBERNETES:
        return _deployed(tree, path, manifest_facts(tree, path))
    if kind is Kind.CONTRACT:
        return contracts.contract_facts(tree, path, load_one(tree, path))
    # A file may have a gateway's words and be an application's own settings.
    if kind is Kind.GATEWAY and (forwards := list(declared.forwards_in(load_one(tree, path)))):
        return _gateway(tree, path, forwards)
    if kind is Kind.SERVERLESS and name.startswith(("serverless.", "app.")):
        document = load_one(tree, path)
        return (*platforms.platform_facts(tree, path, document), *event_rule_facts(document))
    if kind is Kind.SERVERLESS and name.startswith("template."):
        return event_rule_facts(load_one(tree, path))
    if name in compose.BASE_NAMES or (
        kind is Kind.COMPOSE and not is_hidden and _is_compose(tree, path)
    ):
        return compose.compose_facts(tree, path)
    if kind in (Kind.VALUES, Kind.COMPOSE) and not is_hidden and re.search("values|helm", path):
        return _values(tree, path)
    return link_config(tree, path)


def _deployed(tree: Tree, path: str, facts: Facts) -> Facts:
    """An application whose manifests give another service a host of its own does not call it."""
    if tree.component_of(path) not in places.component_folders(tree):
        return facts
    return (fact for fact in facts if not isinstance(fact, Use) or fact.key != _WHOLE_HOST)


def _is_compose(tree: Tree, path: str) -> bool:
    services = (service for _, service in load_one(tree, path)["services"].items())
    return "compose" in path or any(
        service["image"].text or service["build"] for service in services
    )


def _values(tree: Tree, path: str) -> Facts:
    """Its path names the release and the environment, as `prod/orders/values.yaml` does."""
    words = re.split(r"/|[._-]?\bvalues\b[._-]?", path.rpartition(".")[0])
    release = places.telling_name("/".join(w for w in words if not places.is_environment(w)))
    environment = places.environment_among(words) or "helm"
    with suppress(Malformed):
        document = load_one(tree, path)
        return values.values_facts(document, release or "release", folder_of(path), environment)
    return ()


def link_config(tree: Tree, path: str) -> Facts:
    if role_of(path) is not Role.PRODUCTION:
        return ()
    if _is_served(tree, folder_of(path)):
        scope = files.served_scope_of(path)
    elif _is_spring_file(path) and files.is_outside_applications(tree, path):
        scope = files.folder_scope_of(path)
    elif matcher(file_names.SPRING + file_names.YAML_CONFIG)(path) and not path.startswith("."):
        scope = files.own_scope(path)
    elif matcher(file_names.RESOURCES)(path) and not _FOR_OTHERS.search(path):
        scope = files.own_scope(path, Layer.SAMPLE)
    else:
        return ()
    return files.config_facts([d for d in load(tree, path) if "apiVersion" not in d], scope)


@query
def _is_served(tree: Tree, folder: str) -> bool:
    """Whether a folder holds Spring configuration under the names of applications."""
    return not folder.endswith("resources") and any(
        not _is_spring_file(path)
        and not places.is_environment(path.rpartition("/")[2].partition(".")[0])
        and kind_at(tree, path) is Kind.SPRING
        for path in filter(matcher(("*.yml", "*.yaml", "*.properties")), tree.files_in(folder))
    )


def link_json_or_toml(tree: Tree, path: str) -> Facts:
    document, name = load_one(tree, path), path.rpartition("/")[2].lower()
    if name == "launchsettings.json":
        yield from components.launch_facts(document)
    elif name.startswith("proxy") or name == "vercel.json":
        yield from forward_facts(development.proxy_forwards(document), for_own_pages=True)
    elif name == "fly.toml" or document["containerDefinitions"]:
        yield from platforms.platform_facts(tree, path, document)
    elif any(key in document for key in ("openapi", "swagger", "asyncapi", "bindings")):
        yield from contracts.contract_facts(tree, path, document)
    else:
        yield from _gateway(tree, path, declared.forwards_in(document))
        # Azure Functions keeps its variables under `Values`.
        yield from files.config_facts([document["Values"] or document], files.own_scope(path))


def link_ini_or_hocon(tree: Tree, path: str) -> Facts:
    return files.config_facts(load(tree, path), files.own_scope(path))


def link_dotenv(tree: Tree, path: str) -> Facts:
    # A file such as `orders.env` is one service's, in a deployment that names it.
    name = path.rpartition("/")[2]
    is_loaded = name.startswith(".") and not (
        name == ".env" and compose.only_feeds_containers(tree, folder_of(path))
    )
    layer = Layer.DOTENV if is_loaded else Layer.SAMPLE
    return files.config_facts(tree.parsed(path, PARSERS["env"]) or [], files.own_scope(path, layer))


def link_manifest(tree: Tree, path: str) -> Facts:
    yield from components.component_names(tree, path)
    with suppress(Malformed):
        package = load_one(tree, path) if path.endswith("package.json") else Node(None, 1)
        starting = (node for name, node in package["scripts"].items() if _STARTS.match(name))
        yield from scripts.script_facts((node.line, node.text or "") for node in starting)
        if (proxy := package["proxy"]).text:
            everything = Forward("/**", proxy.text, "/**", proxy.line)
            yield from forward_facts([everything], for_own_pages=True)


def link_proxy(tree: Tree, path: str) -> Facts:
    forwards = servers.server_forwards(_source(tree, path), _upstreams(tree))
    return _gateway(tree, path, forwards)


@query
def _upstreams(tree: Tree) -> servers.Upstreams:
    found: servers.Upstreams = {}
    for path in tree.glob(*file_names.PROXY):
        with suppress(Malformed):
            if "upstream " in (source := _source(tree, path)) and role_of(path) is Role.PRODUCTION:
                found |= servers.upstreams_in(source)
    return found


def _gateway(tree: Tree, path: str, forwards: Iterable[Forward]) -> Facts:
    component = places.deployable_of(tree, path)
    is_built = component in places.component_folders(tree) or places.has_dockerfile(tree, component)
    # A repository that is named as a gateway is one, though it only mounts a file into an image.
    is_one = not places.component_folders(tree) and _GATEWAY.search(tree.url.rpartition("/")[2])
    is_mounted = not (is_built or is_one) and bool(tree.glob("*compose*.yml", "*compose*.yaml"))
    has_pages = any(file.endswith("package.json") for file in tree.files_in(component))
    is_own = has_pages and not path.endswith(("yml", "yaml", "json"))
    return forward_facts(forwards, component, transparent=is_mounted, for_own_pages=is_own)


def link_development_server(tree: Tree, path: str) -> Facts:
    syntax = language_of("a.ts").parse(_source(tree, path).encode())
    forwards = development.proxy_forwards(development.objects_of(syntax.root_node))
    return forward_facts(forwards, for_own_pages=True)


def link_image(tree: Tree, path: str) -> Facts:
    return components.image_facts(tree, path, tree.parsed(path, parse_dockerfile) or [])


def link_procfile(tree: Tree, path: str) -> Facts:
    lines = enumerate(_source(tree, path).split("\n"), 1)
    return (fact for number, line in lines for fact in components.command_ports(line, number))


def link_script(tree: Tree, path: str) -> Facts:
    return scripts.script_facts(enumerate(_source(tree, path).split("\n"), 1))


def link_tyk(tree: Tree, path: str) -> Facts:
    return _gateway(tree, path, declared.tyk_forwards(load_one(tree, path)))


def link_aspire(tree: Tree, path: str) -> Facts:
    return platforms.aspire_facts(path, _source(tree, path))


def _source(tree: Tree, path: str) -> str:
    return tree.parsed(path, decode_text) or ""
