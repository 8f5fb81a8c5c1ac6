"""Which files are read for deployments, and what each kind is handed to."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from graphcore.facts import Blind, FileFacts, Provide, Use
from graphcore.facts.deployment import Layer
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import language_of
from repomesh_scanner.formats import Malformed, dockerfile, or_unreadable
from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.linking.tree import Tree, folder_of, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers import packages
from repomesh_scanner.readers.deploy import contracts, own_file, places
from repomesh_scanner.readers.deploy.config import components, files
from repomesh_scanner.readers.deploy.documents import PARSERS, Kind, kind_of, load, load_one
from repomesh_scanner.readers.deploy.gateways import declared, development, ingress, servers
from repomesh_scanner.readers.deploy.gateways.forwards import Forward, forward_facts
from repomesh_scanner.readers.deploy.workloads import (
    compose,
    helm,
    kubernetes,
    kustomize,
    platforms,
    values,
)
from repomesh_scanner.roles import role_of

Facts = Iterable[Provide | Use | Blind]

_SPRING_FILES = tuple(
    f"{name}{profile}.{extension}"
    for name in ("application", "bootstrap")
    for profile in ("", "-*")
    for extension in ("yml", "yaml", "properties")
)


def _config_patterns(*extensions: str) -> tuple[str, ...]:
    names = (
        "config",
        "config.*",
        "config-*",
        "config_*",
        "settings",
        "settings.*",
        "app",
        "application",
    )
    folders = ("config", "configs", "conf", "configuration", "etc", "settings")
    return tuple(f"{n}.{e}" for n in (*names, *(f"{f}/*" for f in folders)) for e in extensions)


_is_spring_file = matcher(_SPRING_FILES)
_is_config = matcher((*_config_patterns("yml", "yaml", "properties"), "*-config.properties"))


def _reader(
    name: str,
    patterns: tuple[str, ...],
    read: Callable[[bytes], Any],
    link: Callable[[Tree, str], Facts],
    model: type[Any] = bool,
) -> Reader[Any]:
    """`read` refuses a malformed file, and says whether it is worth linking."""

    def linked(tree: Tree, path: str, is_wanted: object) -> FileFacts:
        found = list(link(tree, path)) if is_wanted else []
        return FileFacts(
            tuple(fact for fact in found if isinstance(fact, Provide)),
            tuple(fact for fact in found if isinstance(fact, Use)),
            tuple(fact for fact in found if isinstance(fact, Blind)),
        )

    return Reader(f"deploy.{name}", patterns, model, or_unreadable(read), linked)


def _parses(format_name: str) -> Callable[[bytes], bool]:
    return lambda content: bool(PARSERS[format_name](content))


def _mentions(*words: str) -> Callable[[bytes], bool]:
    return lambda content: any(map(decode_text(content).__contains__, words))


def _in_production(link: Callable[[Tree, str], Facts]) -> Callable[[Tree, str], Facts]:
    """The settings of a test or an example are not those of the component around it."""
    return lambda tree, path: link(tree, path) if role_of(path) is Role.PRODUCTION else ()


def _read_yaml(content: bytes) -> Kind:
    kind = kind_of(content)
    if kind not in (Kind.OTHER, Kind.VALUES):
        PARSERS["yaml"](content)
    return kind


def _read_properties(content: bytes) -> Kind:
    decode_lines(content)
    return kind_of(content)


def _link_yaml(tree: Tree, path: str) -> Facts:
    kind, name = tree.read(path, YAML), path.rpartition("/")[2]
    if helm.is_part_of_chart(tree, path):
        return helm.chart_file_facts(tree, path)
    if name in kustomize.FILE_NAMES:
        return kustomize.overlay_facts(tree, path)
    if kind is Kind.KUBERNETES:
        return _manifest(tree, path)
    if kind is Kind.CONTRACT:
        return contracts.contract_facts(path, load_one(tree, path))
    if kind is Kind.GATEWAY:
        return _gateway(tree, path, declared.forwards_in(load_one(tree, path)))
    if name.startswith(("serverless.", "app.")) and kind is Kind.SERVERLESS:
        return platforms.platform_facts(tree, path, load_one(tree, path))
    if "compose" in name or (kind is Kind.COMPOSE and _runs_images(tree, path)):
        return (
            compose.compose_facts(tree, path)
            if kind is not Kind.OTHER or "compose.y" in name
            else ()
        )
    if (
        kind in (Kind.VALUES, Kind.COMPOSE)
        and ("values" in path or "helm" in path)
        and not path.startswith(".")
    ):
        return _values(tree, path)
    return _link_config(tree, path)


def _runs_images(tree: Tree, path: str) -> bool:
    services = load_one(tree, path)["services"].items()
    return not path.startswith(".") and any(s["image"].text or s["build"] for _, s in services)


def _manifest(tree: Tree, path: str) -> Facts:
    objects = kubernetes.objects_in(load(tree, path))
    yield from ingress.ingress_facts(objects)
    if not kustomize.is_included(tree, path):
        folder = folder_of(path)
        labels = [
            n
            for n in folder.lower().split("/")
            if places.is_environment(n) and n not in ("k8s", "kubernetes")
        ]
        near = _selectors_in(tree, folder) or _selectors_in(tree, folder_of(folder), "*")
        yield from kubernetes.object_facts(objects, near, folder, labels[-1] if labels else "")


@query
def _selectors_in(tree: Tree, folder: str, below: str = "") -> list[kubernetes.Selector]:
    """The Services of a folder or, given `below`, of all the folders in it."""
    paths = (
        [p for p in tree.glob("*.yml", "*.yaml") if places.is_under(p, folder)]
        if below
        else tree.files_in(folder)
    )
    return [selector for path in paths for selector in _selectors_of(tree, path)]


@query
def _selectors_of(tree: Tree, path: str) -> list[kubernetes.Selector]:
    with suppress(Malformed):
        if path.endswith((".yml", ".yaml")) and tree.read(path, YAML) is Kind.KUBERNETES:
            return kubernetes.selectors_in(kubernetes.objects_in(load(tree, path)))
    return []


def _values(tree: Tree, path: str) -> Facts:
    words = (
        path.rpartition(".")[0]
        .replace("values-", "/")
        .replace("-values", "/")
        .replace("values.", "/")
        .split("/")
    )
    environments = [
        w.lower() for w in words if places.is_environment(w) and w not in ("k8s", "kubernetes")
    ]
    release = places.telling_name(
        "/".join(w for w in words if w != "values" and not places.is_environment(w))
    )
    with suppress(Malformed):
        document = load_one(tree, path)
        return values.values_facts(
            document, release or "release", folder_of(path), (*reversed(environments), "helm")[0]
        )
    return ()


def _link_config(tree: Tree, path: str) -> Facts:
    if role_of(path) is not Role.PRODUCTION:
        return ()
    if _is_served(tree, folder_of(path)):
        scope = files.served_scope_of(path)
    elif _is_spring_file(path) and files.is_outside_applications(tree, path):
        scope = files.folder_scope_of(path)
    elif _is_spring_file(path) or (_is_config(path) and not path.startswith(".")):
        scope = files.own_scope(path)
    else:
        return ()
    return files.config_facts(load(tree, path), scope)


@query
def _is_served(tree: Tree, folder: str) -> bool:
    """Whether a folder holds Spring configuration under the names of applications."""
    return not folder.endswith("resources") and any(
        not _is_spring_file(path)
        and not places.is_environment(path.rpartition("/")[2].partition(".")[0])
        and tree.read(path, PROPERTIES if path.endswith(".properties") else YAML) is Kind.SPRING
        for path in filter(matcher(("*.yml", "*.yaml", "*.properties")), tree.files_in(folder))
    )


def _gateway(tree: Tree, path: str, forwards: Iterable[Forward]) -> Facts:
    component = places.deployable_of(tree, path)
    is_built = component in places.component_folders(tree) or places.has_dockerfile(tree, component)
    is_mounted = not is_built and bool(tree.glob("*compose*.yml", "*compose*.yaml"))
    return forward_facts(forwards, component, transparent=is_mounted)


def _read_server(content: bytes) -> bool:
    source = decode_text(content)
    return servers.is_proxy_config(source) and list(servers.server_forwards(source)) != []


def _link_server(tree: Tree, path: str) -> Facts:
    return _gateway(tree, path, servers.server_forwards(tree.parsed(path, decode_text) or ""))


def _link_data(tree: Tree, path: str) -> Facts:
    document, name = load_one(tree, path), path.rpartition("/")[2].lower()
    if name == "launchsettings.json":
        yield from components.launch_facts(document)
    elif name.startswith("proxy") or name == "vercel.json":
        yield from forward_facts(development.proxy_forwards(document))
    elif name == "fly.toml" or document["containerDefinitions"]:
        yield from platforms.platform_facts(tree, path, document)
    elif document["paths"] or document["channels"] or name == "definitions.json":
        yield from contracts.contract_facts(path, document)
    else:
        yield from _gateway(tree, path, declared.forwards_in(document))
        # Azure Functions keeps its variables under `Values`.
        yield from files.config_facts([document["Values"] or document], files.own_scope(path))


def _link_dotenv(tree: Tree, path: str) -> Facts:
    # A file such as `orders.env` is one service's, in a deployment that names it.
    layer = Layer.DOTENV if path.rpartition("/")[2].startswith(".") else Layer.SAMPLE
    return files.config_facts(tree.parsed(path, PARSERS["env"]) or [], files.own_scope(path, layer))


def _link_manifest(tree: Tree, path: str) -> Facts:
    yield from components.component_names(tree, path)
    with suppress(Malformed):
        document = load_one(tree, path) if path.endswith("package.json") else None
        if document and (proxy := document["proxy"]).text:
            yield from forward_facts([Forward("/**", proxy.text, "/**", proxy.line)])


def _link_script(tree: Tree, path: str) -> Facts:
    source = (tree.parsed(path, decode_text) or "").encode()
    table = development.objects_of(language_of("a.ts").parse(source).root_node)
    return forward_facts(dict.fromkeys(development.proxy_forwards(table)))


def _link_image(tree: Tree, path: str) -> Facts:
    return components.image_facts(tree, path, tree.parsed(path, dockerfile.parse_dockerfile) or [])


def _link_procfile(tree: Tree, path: str) -> Facts:
    lines = enumerate((tree.parsed(path, decode_text) or "").split("\n"), 1)
    return (fact for number, line in lines for fact in components.command_ports(line, number))


def _link_aspire(tree: Tree, path: str) -> Facts:
    return platforms.aspire_facts(path, tree.parsed(path, decode_text) or "")


_YAML_FILES = (
    "*.yml",
    "*.yaml",
    "*.yaml.tmpl",
    "*.yaml.template",
    "*.yml.template",
    "Kustomization",
)
_JSON_FILES = (
    *_config_patterns("json"),
    *(
        "appsettings*.json",
        "launchSettings.json",
        "local.settings.json",
        "ocelot*.json",
        "Ocelot*.json",
    ),
    *(
        "yarp*.json",
        "krakend*.json",
        "proxy*.json",
        "vercel.json",
        "*task-def*.json",
        "taskdef*.json",
    ),
    *(
        "*openapi*.json",
        "*swagger*.json",
        "*asyncapi*.json",
        "definitions.json",
        "configuration*.json",
    ),
)
_DOTENV_FILES = (
    ".env",
    ".env.*",
    ".env-*",
    ".env_*",
    "*.env",
    "env.example",
    "env.sample",
    ".flaskenv",
)
_SERVER_FILES = (
    "*.conf",
    "*.conf.*",
    "*.nginx",
    "*nginx*.t*",
    "Caddyfile*",
    "haproxy*.cfg",
    "sites-*/*",
    "*.vhost",
)
_SCRIPT_FILES = tuple(
    f"{name}.{extension}"
    for name in (
        *(
            f"{tool}.config"
            for tool in ("vite", "vue", "next", "nuxt", "quasar", "rsbuild", "craco", "astro")
        ),
        *("webpack*", "proxy.conf*", "config/index", "config/proxy"),
    )
    for extension in ("js", "ts", "mjs", "cjs", "mts")
)
_MANIFESTS = tuple(
    p for reader in packages.READERS if reader.marks_component for p in reader.patterns
)

YAML = _reader("yaml", _YAML_FILES, _read_yaml, _link_yaml, Kind)
PROPERTIES = _reader("properties", ("*.properties",), _read_properties, _link_config, Kind)


def _link_own_config(tree: Tree, path: str) -> Facts:
    return files.config_facts(load(tree, path), files.own_scope(path))


READERS: tuple[Reader[Any], ...] = (
    YAML,
    PROPERTIES,
    own_file.READER,
    _reader("json", _JSON_FILES, _parses("json"), _in_production(_link_data)),
    _reader(
        "toml", (*_config_patterns("toml"), "fly.toml"), _parses("toml"), _in_production(_link_data)
    ),
    _reader(
        "ini",
        (*_config_patterns("ini"), "application.conf"),
        _parses("properties"),
        _in_production(_link_own_config),
    ),
    _reader("dotenv", _DOTENV_FILES, _parses("env"), _in_production(_link_dotenv)),
    _reader("image", dockerfile.PATTERNS, bool, _in_production(_link_image)),
    _reader("procfile", ("Procfile", "Procfile.*"), bool, _in_production(_link_procfile)),
    _reader("names", _MANIFESTS, lambda _: True, _in_production(_link_manifest)),
    _reader("proxy", _SERVER_FILES, _read_server, _link_server),
    _reader(
        "dev-server", _SCRIPT_FILES, _mentions("roxy", "PROXY", "target", "rewrites"), _link_script
    ),
    _reader(
        "aspire", ("*AppHost/*.cs", "AppHost.cs", "apphost.cs"), _mentions(".Add"), _link_aspire
    ),
)
