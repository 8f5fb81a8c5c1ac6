"""Helm charts and their dependencies."""

import re

from msgspec.structs import replace

from graphcore.facts import FileFacts, Provide, Use
from graphcore.facts.infra import Charted
from graphcore.identity.infra import chart_key
from graphcore.identity.urls import without_credentials
from graphcore.vocabulary import Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.deploy.workloads.helm import chart_of
from repomesh_scanner.readers.infra.stated import Reference, Stated, facts_of, offer, remote


def registry_of(address: str) -> str:
    """A chart repository's host and path, or its alias."""
    return re.split("[?#]", without_credentials(address).rpartition("://")[2])[0].lower().strip("/")


def chart_use(name: str, line: int, registry: str, version: str | None) -> Use:
    return Use(Via.HELM, chart_key(name), line, version=version, traits=Charted(registry))


def add_chart(name: Node, address: str | None, version: str | None, stated: Stated) -> None:
    if not name.text:
        return
    if not address:
        stated.references.append(Reference(Via.HELM, name.line, None, f"charts/{name.text}"))
    elif address.startswith("file://"):
        stated.references.append(Reference(Via.HELM, name.line, None, address[len("file://") :]))
    elif address.startswith("git+"):
        # The helm-git plugin writes `git+URL@folder?ref=`.
        source = remote(
            Via.HELM, name.line, re.sub(r"@(?=[^@:]*$)(?![\w.-]+\.\w+/)", "//", address)
        )
        if source:
            stated.references.append(replace(source, path=join(source.path or ".", name.text)))
    else:
        stated.uses.append(chart_use(name.text, name.line, registry_of(address), version))


def _read(content: bytes) -> Stated:
    chart, stated = parse_yaml_document(content), Stated()
    if name := chart["name"].string():
        version = chart["version"].text
        stated.provides.append(
            Provide(Via.HELM, chart_key(name), chart["name"].line, version=version)
        )
    for entry in chart["dependencies"].sequence():
        add_chart(entry["name"], entry["repository"].text, entry["version"].text, stated)
    return stated


def _link(tree: Tree, path: str, stated: Stated) -> FileFacts:
    folder = folder_of(path)
    if not tree.exists(join(folder, "Chart.yaml")):
        return FileFacts()
    # A chart in another's `charts/` is often an unpacked copy, and is not published on its own.
    parent = folder_of(folder)
    is_inside = (
        parent.rpartition("/")[2] == "charts" and chart_of(tree, folder_of(parent)) is not None
    )
    provides = [] if is_inside else [replace(p, component=folder) for p in stated.provides]
    stated = replace(stated, provides=provides)
    return facts_of(tree, path, stated, offer(tree, Via.HELM, folder), component=folder)


READERS = (
    Reader("helm", ("Chart.yaml", "requirements.yaml"), Stated, or_unreadable(_read), _link),
)
