"""Helm charts: rendered once for each values file beside them, and read as Kubernetes objects."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from graphcore.facts import ROOT, Blind, Provide, Use, folders_around, is_under
from graphcore.facts.secrets import is_secret_name
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.go_template import Action, Renderer, parse_template
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml
from repomesh_scanner.linking.tree import Tree, folder_of, join, query
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import load_one, merged, yaml_files_under
from repomesh_scanner.readers.deploy.gateways import ingress
from repomesh_scanner.readers.deploy.workloads import kubernetes
from repomesh_scanner.readers.deploy.workloads.helm_functions import FUNCTIONS, deep_merged
from repomesh_scanner.readers.deploy.workloads.values import values_facts
from repomesh_scanner.regexes import regex

CHART_FILE = "Chart.yaml"

_VALUES_FILE = regex(
    r"(?:values[._-](.+)|(.+)[._-]values|(?:values|envs?|environments)/(.+?)(?:/values)?)\.ya?ml"
)
_MAX_NESTING = 3
_MAX_RELEASES = 300
# Secrets, policies and tests say nothing of addresses.
_WANTED = regex(
    r"kind: *(?!Secret|\w*(Role|Account|Policy|Budget|Autoscaler|Definition))|include|template"
)


class _Release(NamedTuple):
    name: str
    environment: str
    values: Node


@query
def chart_of(tree: Tree, folder: str) -> str | None:
    """The folder of the chart that a folder belongs to."""
    around = folders_around(folder)
    return next((found for found in around if tree.exists(join(found, CHART_FILE))), None)


def is_part_of_chart(tree: Tree, path: str) -> bool:
    chart = chart_of(tree, folder_of(path))
    inside = path if chart == ROOT else path.removeprefix(f"{chart}/")
    return chart is not None and bool(
        inside.startswith(("templates/", "values.y")) or _VALUES_FILE.fullmatch(inside)
    )


def chart_file_facts(tree: Tree, path: str) -> list[Provide | Use | Blind]:
    """What a chart says, each fact under the template or values file that it comes from."""
    chart = chart_of(tree, folder_of(path))
    return _facts_by_path(tree, _root_of(tree, chart)).get(path, []) if chart else []


@query
def _root_of(tree: Tree, chart: str) -> str:
    """The chart that installs this one, which may be itself."""
    for _ in range(_MAX_NESTING):
        chart = _holders(tree).get(chart, chart)
    return chart


@query
def _holders(tree: Tree) -> dict[str, str]:
    charts = map(folder_of, tree.glob(CHART_FILE))
    return {sub: chart for chart in charts for _, sub in _subcharts(tree, chart) if sub}


@query
def _subcharts(tree: Tree, chart: str) -> list[tuple[str, str | None]]:
    """The key of each dependency's values, and its folder if it is in this repository."""
    inner = (folder_of(p) for p in yaml_files_under(tree, chart) if p.endswith(f"/{CHART_FILE}"))
    held = {f.rpartition("/")[2]: f for f in inner if folder_of(f) == join(chart, "charts")}
    found: list[tuple[str, str | None]] = []
    with suppress(Malformed):
        for dependency in load_one(tree, join(chart, CHART_FILE))["dependencies"]:
            name, source = dependency["name"].text or "", dependency["repository"].text or ""
            folder = join(chart, source.removeprefix("file://"))
            is_here = source.startswith("file://") and tree.exists(join(folder, CHART_FILE))
            found.append((dependency["alias"].text or name, folder if is_here else held.get(name)))
    listed = {folder for _, folder in found}
    return found + [(name, folder) for name, folder in held.items() if folder not in listed]


@query
def _facts_by_path(tree: Tree, chart: str) -> dict[str, list[Provide | Use | Blind]]:
    found: dict[str, list[Provide | Use | Blind]] = {}
    releases = _releases(tree, chart)
    if len(releases) > _MAX_RELEASES:
        reason = f"only the first {_MAX_RELEASES} of the chart's values files are read"
        found[join(chart, "values.yaml")] = [Blind(reason)]
    for release in releases[:_MAX_RELEASES]:
        rendered: dict[str, list[Node]] = {}
        stack = f"{chart}:{release.name}"
        for path, outcome in _render(tree, chart, None, release, 0):
            if isinstance(outcome, list):
                rendered.setdefault(path, []).extend(outcome)
            else:
                found.setdefault(path, []).append(outcome)
        selectors = kubernetes.indexed(
            kubernetes.selectors_in(o for objects in rendered.values() for o in objects)
        )
        for path, objects in rendered.items():
            facts = found.setdefault(path, [])
            facts += kubernetes.object_facts(objects, selectors, stack, release.environment)
            facts += ingress.ingress_facts(objects)
    return found


def _releases(tree: Tree, chart: str) -> list[_Release]:
    """A values file is named after an environment, or after a service that shares the chart."""
    name = load_one(tree, join(chart, CHART_FILE))["name"].text or "release"
    releases = [_Release(name, "helm", Node(None, 1))]
    for path in yaml_files_under(tree, chart):
        inside = path if chart == ROOT else path.removeprefix(f"{chart}/")
        if (named := _VALUES_FILE.fullmatch(inside)) and not inside.startswith(
            ("charts/", "templates/")
        ):
            values = load_one(tree, path)
            labels = named[named.lastindex or 0].lower().split("/")
            environments = list(filter(places.is_environment, labels))
            others = [label for label in labels if label not in environments]
            if others and (values["image"]["repository"] or values["image"].text or values["name"]):
                releases.append(_Release(others[-1], (*environments, "helm")[0], values))
            else:
                releases.append(_Release(name, (*environments, *others)[0], values))
    return releases


def _render(
    tree: Tree, chart: str, alias: str | None, release: _Release, depth: int
) -> Iterator[tuple[str, list[Node] | Provide | Blind]]:
    values_path = join(chart, "values.yaml")
    values = merged(load_one(tree, values_path), release.values)
    subcharts = _subcharts(tree, chart) if depth < _MAX_NESTING else []
    for key, folder in subcharts:
        section = merged(Node({"global": values["global"]}, 1), values[key])
        if values[key]["enabled"].text == "false":
            continue
        if folder:
            yield from _render(tree, folder, key, release._replace(values=section), depth + 1)
        else:
            facts = values_facts(
                values[key], key, f"{chart}:{release.name}", release.environment, 1
            )
            yield from ((values_path, fact) for fact in facts)
    renderer = Renderer(FUNCTIONS)
    libraries = (folder for _, folder in subcharts if folder)
    for folder in (*libraries, chart):
        for path in _templates_of(tree, folder):
            renderer.define(tree.parsed(path, _parse) or [])
    described = _plain(load_one(tree, join(chart, CHART_FILE)))
    about = (
        {k[:1].upper() + k[1:]: v for k, v in described.items()}
        if isinstance(described, dict)
        else {}
    )
    data = {
        "Values": deep_merged({}, _plain(values)),
        "Chart": about | ({"Name": alias} if alias else {}),
        "Release": {"Name": release.name, "Namespace": "default", "Service": "Helm"},
        "Capabilities": {"KubeVersion": {"Version": "v1.30.0", "GitVersion": "v1.30.0"}},
    }
    for path in _templates_of(tree, chart):
        source = tree.parsed(path, decode_text) or ""
        if not path.endswith(".tpl") and "/tests/" not in path and _WANTED.search(source):
            yield path, _objects(renderer, tree.parsed(path, _parse) or [], data)


def _objects(renderer: Renderer, template: list[Action], data: object) -> list[Node] | Blind:
    try:
        output, lines = renderer.render(template, data)
        documents = parse_yaml(output)
    except Malformed:
        return Blind("this template does not render to YAML with the values in the repository")
    for node in {id(node): node for document in documents for node in document.walk()}.values():
        node.line = lines[min(node.line, len(lines)) - 1]
    return kubernetes.objects_in(documents)


def _templates_of(tree: Tree, chart: str) -> list[str]:
    return [p for p in yaml_files_under(tree, chart) if is_under(p, join(chart, "templates"))]


def _parse(content: bytes) -> list[Action]:
    return parse_template(decode_text(content))


def _plain(node: Node, name: str = "") -> Any:
    """Values as a template sees them, less the secrets, which it could copy anywhere."""
    if isinstance(node.value, dict):
        return {key: _plain(child, key) for key, child in node.items()}
    if isinstance(node.value, list):
        return [_plain(child, name) for child in node]
    if node.value in ("true", "false"):
        return node.is_true
    if node.value and name != "key" and is_secret_name(name):
        return "$SECRET"
    return (
        int(node.value)
        if re.fullmatch("0|[1-9][0-9]{0,8}", node.value or "") and node.value
        else node.value
    )
