"""Platforms that run one application from a file beside its code, and .NET Aspire."""

import re
from collections.abc import Iterator

from graphcore.facts import Provide
from graphcore.facts.deployment import Workload
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import texts
from repomesh_scanner.readers.deploy.workloads import containers
from repomesh_scanner.regexes import regex

_COMMENT = regex(r'("(?>[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_RESOURCE = regex(
    r"\b(?:(?P<variable>\w++)\s*=\s*)?\w++\s*\.\s*"
    r"Add(?:Project<(?:[\w.]*\.)?(?P<project>\w+)>|Project"
    r'|\w+App|Dockerfile)\(\s*"(?P<name>[\w.-]+)"(?:\s*,\s*@?"(?P<path>\.[^"]*)")?(?P<rest>[^;]*)'
)
_VARIABLE = regex(r'WithEnvironment\(\s*"([\w:.]+)"\s*,\s*(?:"([^"]*)"|(\w+)\s*\.\s*GetEndpoint)')


def platform_facts(tree: Tree, path: str, document: Node) -> Iterator[Provide]:
    """Serverless Framework, App Engine, Fly.io and ECS task definitions."""
    stack = folder_of(path)
    for task in document["containerDefinitions"]:
        name = task["name"].text or ""
        runs = places.code_names(task["image"].text or "", name)
        variables = containers.filled_in_order(containers.variables_in(task["environment"]), {})
        workload = Workload(name, "ecs", stack, runs=runs, hosts=(name,))
        yield from containers.container_facts(workload, variables, task.line)
    sources = [document["provider"]["environment"], document["env_variables"], document["env"]]
    sources += (function["environment"] for _, function in document["functions"].items())
    given = {name: value for s in sources for name, value in containers.variables_in(s).items()}
    names = (*texts(document["service"]), *texts(document["app"]))
    if given or names:
        hosts = (*names, *(f"{app}.fly.dev" for app in texts(document["app"])))
        platform = path.rpartition("/")[2].partition(".")[0]
        workload = Workload(platform, platform, stack, tree.component_of(path), hosts=hosts)
        yield from containers.container_facts(workload, containers.filled_in_order(given, {}), 1)


def aspire_facts(path: str, source: str) -> Iterator[Provide]:
    """The resources that an AppHost adds: each has a name by which the others reach it."""
    source = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), source)
    resources = list(_RESOURCE.finditer(source))
    names = {found["variable"]: found["name"] for found in resources}
    for found in resources:
        folder = (found["path"] or "").replace("\\", "/")
        code = found["project"] or places.telling_name(re.sub(r"/[^/]*proj$", "", folder))
        given = {
            name: f"http://{names[target]}" if target else value
            for name, value, target in _VARIABLE.findall(found["rest"])
            if not target or target in names
        }
        runs = tuple(filter(None, (code, found["name"])))
        workload = Workload(
            found["name"], "aspire", folder_of(path), runs=runs, hosts=(found["name"],)
        )
        line = source.count("\n", 0, found.start()) + 1
        yield from containers.container_facts(workload, containers.filled_in_order(given, {}), line)
