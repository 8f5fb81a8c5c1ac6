"""Values for a chart that is kept elsewhere, read by the names that most charts use."""

from collections.abc import Iterator
from contextlib import suppress

from graphcore.facts import Provide
from graphcore.facts.deployment import Workload
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import merged, parse_any_yaml, texts
from repomesh_scanner.readers.deploy.workloads import containers

_VARIABLE_KEYS = (
    *("config", "configMap", "configmap", "environment", "envs", "envVars", "env"),
    *("extraEnv", "extraEnvs", "extraEnvVars", "envOverrides"),
)
_MAX_DEPTH = 3


def references_in(variables: Node) -> dict[str, tuple[str, str]]:
    """The variables that are taken from a ConfigMap, with its name and the key."""
    found = ((item["name"].text, item["valueFrom"]["configMapKeyRef"]) for item in variables)
    return {
        name: (source["name"].text, source["key"].text)
        for name, source in found
        if name and source["name"].text and source["key"].text
    }


def values_facts(
    values: Node,
    release: str,
    stack: str,
    environment: str,
    line: int | None = None,
    depth: int = 0,
) -> Iterator[Provide]:
    """One workload if the values have an image or variables, and else one for each section."""
    holders = [values, values["app"], values["deployment"], values["container"]]
    sources = [holder[key] for holder in holders for key in _VARIABLE_KEYS if not holder[key].text]
    given = {n: v for s in sources for n, v in containers.variables_in(s["data"] or s).items()}
    image = next((holder["image"] for holder in holders if holder["image"]), values["image"])
    image_name = image.text or image["repository"].text or image["name"].text or ""
    if not (image_name or given or values["fullnameOverride"]):
        for name, section in values.items() if depth < _MAX_DEPTH else ():
            if name != "global":
                yield from values_facts(section, name, stack, environment, line, depth + 1)
        return
    overrides = (values[key] for key in ("fullnameOverride", "nameOverride", "name"))
    names = (
        *(name for node in (*overrides, values["service"]["name"]) for name in texts(node)),
        release,
    )
    workload = Workload(
        release, environment, stack, runs=places.code_names(image_name, *names), hosts=names
    )
    variables = containers.filled_in_order(given, {})
    yield from containers.container_facts(
        workload, variables, line or values.line, references_in(values["env"])
    )


def release_facts(item: Node, stack: str, environment: str, line: int) -> Iterator[Provide]:
    """The values inside a Flux HelmRelease or an Argo CD Application."""
    spec = item["spec"]
    helm = spec["source"]["helm"]
    values = spec["values"] or helm["valuesObject"]
    with suppress(Malformed):
        for document in parse_any_yaml((helm["values"].text or "").encode()):
            values = merged(document, values)
    release = (spec["releaseName"] or helm["releaseName"] or item["metadata"]["name"]).text or ""
    yield from values_facts(values, release, stack, environment, line)
