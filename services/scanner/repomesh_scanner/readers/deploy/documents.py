"""Tell what a data file is, and load it.

These files hold secrets, so their readings keep nothing of them. Linking parses them again, and
keeps just the values that can be addresses or names.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cache

from graphcore.facts import ROOT
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.assignments import parse_dotenv, parse_hocon, parse_properties
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.templates import ANY_TEMPLATE, parse_templated_yaml
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex

Parser = Callable[[bytes], list[Node]]


class Kind(StrEnum):
    KUSTOMIZATION = "kustomization"
    KUBERNETES = "kubernetes"
    CONTRACT = "contract"
    SPRING = "spring"
    GATEWAY = "gateway"
    SERVERLESS = "serverless"
    COMPOSE = "compose"
    VALUES = "values"
    OTHER = "other"


_SIGNS = {
    Kind.KUSTOMIZATION: r"kind: *(Kustomization|Component)\s*$",
    Kind.KUBERNETES: r"(- |  )?kind: *[\"']?(Deployment(Config)?|(Stateful|Daemon|Replica)Set"
    r"|(Cron)?Job|Pod|Rollout|Service|ConfigMap|Ingress(Route)?|(HTTP|GRPC)?Route|VirtualService"
    r"|Mapping|Middleware|HelmRelease|Application|Subscription)[\"']?\s*(#.*)?$",
    Kind.CONTRACT: r"[\"']?(openapi|swagger|asyncapi)[\"']?: *[\"']?\d",
    Kind.SPRING: r"(spring|eureka|zuul|hystrix|ribbon|feign|management)[:.]",
    Kind.GATEWAY: r"static_resources:|_format_version:|serviceEndpoints:|subgraphs:"
    r"| +(routers|upstream_id|downstream):|[ -]+url_pattern:"
    r"| +type: *(roundrobin|chash|least_conn)",
    Kind.SERVERLESS: r"provider:|env_variables:| +Type: *(EventBridgeRule|CloudWatchEvent)",
    Kind.COMPOSE: r"services:",
    Kind.VALUES: r" *(env|envs|envVars|extraEnv|extraEnvVars|fullnameOverride):",
}
_ANY_SIGN = regex("|".join(f"^(?P<{kind}>{sign})" for kind, sign in _SIGNS.items()), re.M)


def kind_of(content: bytes) -> Kind:
    found = {sign.lastgroup for sign in _ANY_SIGN.finditer(decode_text(content))}
    return next((kind for kind in Kind if kind in found), Kind.OTHER)


@query
def kind_at(tree: Tree, path: str) -> Kind:
    return tree.parsed(path, kind_of) or Kind.OTHER


def parse_any_yaml(content: bytes) -> list[Node]:
    """A template that is not YAML until it is rendered has no documents."""
    try:
        return parse_templated_yaml(content)
    except Malformed:
        if not ANY_TEMPLATE.search(source := decode_text(content)):
            raise
    try:
        return parse_templated_yaml(content, ANY_TEMPLATE)
    except Malformed:
        if re.search(r"\{\{|\{%|<%|%\{", source):
            return []
        raise


def as_documents(parse: Callable[[bytes], Node]) -> Parser:
    return lambda content: [parse(content)] if decode_text(content).strip() else []


PARSERS: dict[str, Parser] = {
    "yaml": parse_any_yaml,
    "json": as_documents(parse_json),
    "toml": as_documents(parse_toml),
    "properties": parse_properties,
    "conf": as_documents(parse_hocon),
    "env": as_documents(parse_dotenv),
}


@cache
def format_of(name: str) -> str:
    if name == "Kustomization":
        return "yaml"
    extension = re.sub(r"\.(tmpl|template|example|sample|dist|j2)$", "", name).rpartition(".")[2]
    return {"yml": "yaml", "ini": "properties"}.get(
        extension, extension if extension in PARSERS else "env"
    )


def load(tree: Tree, path: str) -> list[Node]:
    """No documents if the file is absent. If it is malformed, its user keeps its earlier facts."""
    try:
        return tree.parsed(path, PARSERS[format_of(path.rpartition("/")[2])]) or []
    except Malformed as error:
        raise Malformed(f"{path}: {error}") from None


def load_one(tree: Tree, path: str) -> Node:
    return (load(tree, path) or [Node(None, 1)])[-1]


@query
def yaml_files_under(tree: Tree, folder: str) -> tuple[str, ...]:
    """With the helper files of charts."""
    paths = tree.glob("*.yaml", "*.yml", "*.tpl")
    # In sorted paths, `0` is the character that follows the slash.
    start, end = (bisect_left(paths, f"{folder}{mark}") for mark in "/0")
    return paths if folder == ROOT else paths[start:end]


def flattened(node: Node, prefix: str = "") -> Iterator[tuple[str, Node]]:
    """Each scalar under its whole name, such as `a.b[0].c`."""
    if isinstance(node.value, str):
        yield prefix, node
    for name, child in node.items():
        yield from flattened(child, f"{prefix}.{name}" if prefix else name)
    for position, child in enumerate(node):
        yield from flattened(child, f"{prefix}[{position}]")


def texts(node: Node) -> list[str]:
    """A string, or those of a list."""
    return [item.text for item in node.one_or_many() if item.text]


def merged(base: Node, over: Node) -> Node:
    """Mappings merge by key. Anything else is replaced."""
    if not isinstance(base.value, dict) or not isinstance(over.value, dict):
        return over if over else base
    both = {name: merged(base[name], child) for name, child in over.items()}
    return Node(base.value | both, over.line)
