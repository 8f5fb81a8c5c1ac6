"""What a component is called and where it listens, by its manifest, image and launch files."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

from graphcore.facts import ROOT, Blind, Provide, Use, service_facts
from graphcore.facts.deployment import Basis, Layer
from graphcore.facts.deployment_facts import known_as
from graphcore.facts.text import Text, shown, with_defaults
from graphcore.identity.keys import Ecosystem
from repomesh_scanner.formats.dockerfile import Instruction
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.config.files import Scope, config_facts
from repomesh_scanner.readers.deploy.interpolation import placeholders, substituted
from repomesh_scanner.readers.deploy.workloads.containers import flags_in
from repomesh_scanner.readers.packages.lookup import package_at
from repomesh_scanner.regexes import regex

_ECOSYSTEMS = {
    "package.json": Ecosystem.NPM,
    "pom.xml": Ecosystem.MAVEN,
    "pyproject.toml": Ecosystem.PYPI,
    "Cargo.toml": Ecosystem.CARGO,
    "go.mod": Ecosystem.GO,
}
_LISTENS = regex(r"(?:--port[= ]|-p |(?:0\.0\.0\.0|--bind |-b |runserver ):?)(\d{2,5})\b")


def component_names(tree: Tree, path: str) -> Iterator[Provide]:
    """The names of the folder, the project file and the package."""
    folder, file = tree.component_of(path), path.rpartition("/")[2]
    names = [
        places.telling_name(folder),
        file.rpartition(".")[0] if file.endswith("proj") else None,
    ]
    # `orders/api` and `orders/server` are the code of `orders`.
    if folder != ROOT and re.fullmatch(
        "(?i)api|server|service|backend|web", folder.rpartition("/")[2]
    ):
        names.append("-".join(folder.split("/")[-2:]))
    if file in _ECOSYSTEMS and (package := package_at(tree, _ECOSYSTEMS[file], folder)):
        names.append(re.split("[/:]", re.sub(r"/v\d+$", "", package.name or ""))[-1])
    yield from (known_as((name,), Basis.PLACE, 1) for name in dict.fromkeys(names) if name)


def image_facts(
    tree: Tree, path: str, instructions: list[Instruction]
) -> Iterator[Provide | Use | Blind]:
    component = places.deployable_of(tree, path)
    if name := places.telling_name(component):
        is_a_package = component in tree.component_folders()
        yield known_as((name,), Basis.PLACE if is_a_package else Basis.PART, 1, component)
    known: dict[str, Text] = {}
    variables = {}
    for keyword, argument, line in instructions:
        if keyword in ("ARG", "ENV"):
            for name, value in _assignments(argument):
                filled = substituted(placeholders(value), known)
                known[name] = filled
                if keyword == "ENV":
                    variables[name] = Node(shown(with_defaults(filled)), line)
        elif keyword == "EXPOSE":
            ports = re.findall(
                r"\b\d{2,5}\b", shown(with_defaults(substituted(placeholders(argument), known)))
            )
            yield from (service_facts.listens((port,), line) for port in ports)
        elif keyword in ("CMD", "ENTRYPOINT"):
            command = re.sub(r'"\s*,\s*"|^\[\s*"|"\s*\]$', " ", argument)
            variables |= {name: Node(value, line) for name, value in flags_in(command).items()}
            yield from command_ports(command, line)
    yield from config_facts([Node(variables, 1)], Scope(Layer.IMAGE), component)


def command_ports(command: str, line: int) -> Iterator[Provide]:
    return (service_facts.listens((port,), line) for port in _LISTENS.findall(command))


def launch_facts(document: Node) -> Iterator[Provide | Use | Blind]:
    """launchSettings.json: the ports and variables of a run on the developer's machine."""
    iis = document["iisSettings"]["iisExpress"]
    yield from config_facts(
        [Node({"urls": iis["applicationUrl"], "port": iis["sslPort"]}, 1)],
        Scope(Layer.DOTENV, "development"),
    )
    for _, profile in document["profiles"].items():
        entries = {
            "urls": profile["applicationUrl"],
            **dict(profile["environmentVariables"].items()),
        }
        yield from config_facts([Node(entries, 1)], Scope(Layer.DOTENV, "development"))


def _assignments(argument: str) -> list[tuple[str, str]]:
    with suppress(ValueError):
        words = shlex.split(argument)
        if len(words) > 1 and "=" not in words[0]:
            return [(words[0], " ".join(words[1:]))]
        return [(word.partition("=")[0], word.partition("=")[2]) for word in words if "=" in word]
    return []
