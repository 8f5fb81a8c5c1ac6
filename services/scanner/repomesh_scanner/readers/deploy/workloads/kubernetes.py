"""The workloads and ConfigMaps among Kubernetes objects, however those were produced."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from graphcore.facts import Provide
from graphcore.facts import deployment_facts as facts
from graphcore.facts.deployment import Layer, Setting, Workload
from graphcore.identity.deployment import config_map_scope
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import PARSERS, flattened, format_of, texts
from repomesh_scanner.readers.deploy.interpolation import placeholders
from repomesh_scanner.readers.deploy.workloads import containers, values

# A Service's name and the labels that it selects.
Selector = tuple[str, dict[str, str]]
# By one of those labels, or by its name for a Service that selects by none.
Selectors = dict[str, list[Selector]]

_NAME_LABELS = ("app.kubernetes.io/name", "app", "name", "app.kubernetes.io/component")


def objects_in(documents: Iterable[Node]) -> list[Node]:
    return [o for d in documents for o in (d["items"] if d["items"] else [d]) if o["kind"].text]


def name_of(item: Node) -> str:
    return item["metadata"]["name"].text or ""


def selectors_in(objects: Iterable[Node]) -> list[Selector]:
    services = (item for item in objects if item["kind"].text == "Service")
    return [(name_of(item), _labels(item["spec"]["selector"])) for item in services]


def indexed(selectors: Iterable[Selector]) -> Selectors:
    found: Selectors = {}
    for name, wanted in selectors:
        key = min((f"{label}={value}" for label, value in wanted.items()), default=name)
        found.setdefault(key, []).append((name, wanted))
    return found


def object_facts(
    objects: Sequence[Node],
    selectors: Selectors,
    stack: str,
    environment: str,
    line: int | None = None,
) -> Iterator[Provide]:
    """An object's namespace stands in for an environment that nothing else names."""
    for item in objects:
        namespace = item["metadata"]["namespace"].text
        place = (
            environment
            or (namespace if namespace not in (None, "default") else None)
            or "kubernetes"
        )
        at = line or item["kind"].line
        match item["kind"].text:
            case "ConfigMap":
                yield from _config_map(item, stack, place, at)
            case "HelmRelease" | "Application":
                yield from values.release_facts(item, stack, place, at)
            case _:
                yield from _workloads(
                    item, selectors, Workload("", place, stack, namespace=namespace), at
                )


def _config_map(item: Node, stack: str, environment: str, line: int) -> Iterator[Provide]:
    name = name_of(item)
    yield facts.config_map(name, stack, environment, line)
    for key, node in item["data"].items():
        for entry, value in _entries(key, node.text or ""):
            setting = Setting(entry, placeholders(value), Layer.WORKLOAD, environment, stack)
            if fact := facts.setting(config_map_scope(name), setting, line):
                yield fact


def _entries(key: str, value: str) -> list[tuple[str, str]]:
    """An entry is one variable, or a whole file that is mounted."""
    if key.endswith((".yml", ".yaml", ".json", ".properties", ".toml", ".env")):
        with suppress(Malformed):
            documents = PARSERS[format_of(key)](value.encode())
            return [(name, node.text or "") for d in documents for name, node in flattened(d)]
    return [(key, value)]


def pod_of(item: Node) -> Node:
    spec = item["spec"]["jobTemplate"]["spec"] or item["spec"]
    return spec["template"] or item


def _workloads(item: Node, selectors: Selectors, base: Workload, line: int) -> Iterator[Provide]:
    pod, name = pod_of(item), name_of(item)
    labels = _labels(pod["metadata"]["labels"])
    keys = (name, *(f"{label}={value}" for label, value in labels.items()))
    candidates = (selector for key in keys for selector in selectors.get(key, ()))
    hosts = [service for service, wanted in candidates if wanted.items() <= labels.items()]
    hosts += texts(pod["metadata"]["annotations"]["dapr.io/app-id"])
    volumes = (v["configMap"]["name"] for v in pod["spec"]["volumes"])
    mounted = [volume.text for volume in volumes if volume.text]
    for position, container in enumerate(pod["spec"]["containers"]):
        own = container["name"].text
        # The pod's name is that of its first container's code, and not of a sidecar's.
        names = (name, own, *map(labels.get, _NAME_LABELS)) if position == 0 else (own,)
        sources = (source["configMapRef"]["name"] for source in container["envFrom"])
        workload = Workload(
            f"{name}/{own}",
            base.environment,
            base.stack,
            runs=places.code_names(container["image"].text or "", *names),
            # A Service that the scan did not see is most often called as its workload is.
            hosts=tuple(hosts or [name]),
            namespace=base.namespace,
            config_maps=(*mounted, *(source.text for source in sources if source.text)),
        )
        command = " ".join((*texts(container["command"]), *texts(container["args"])))
        given = containers.variables_in(container["env"]) | containers.flags_in(command)
        variables = containers.filled_in_order(given, {})
        yield from containers.container_facts(
            workload, variables, line, values.references_in(container["env"])
        )


def _labels(node: Node) -> dict[str, str]:
    return {name: value.text or "" for name, value in node.items()}
