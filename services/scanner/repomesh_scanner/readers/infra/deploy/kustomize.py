"""Kustomize: remote bases, charts and replaced images."""

from msgspec.structs import replace

from graphcore.facts import FileFacts
from graphcore.vocabulary import Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.templates import parse_templated_yaml
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.infra.deploy.helm import add_chart
from repomesh_scanner.readers.infra.images.names import images_in
from repomesh_scanner.readers.infra.stated import Stated, downloaded, facts_of, offer, remote

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")


def _read(content: bytes) -> Stated:
    stated = Stated()
    for document in parse_templated_yaml(content):
        for entry in (*document["resources"], *document["bases"], *document["components"]):
            address = entry.text or ""
            source = downloaded(Via.HELM, entry.line, address)
            if source is None and _is_repository(address):
                source = remote(Via.HELM, entry.line, address)
            if source:
                stated.references.append(source)
        for chart in document["helmCharts"]:
            if chart["repo"]:
                add_chart(chart["name"], chart["repo"].text, chart["version"].text, stated)
        for image in document["images"]:
            if (name := image["newName"] or image["name"]).text:
                tag = f":{image['newTag'].text}" if image["newTag"] else ""
                stated.images += images_in(Node(f"{name.text}{tag}", name.line), {})
    return stated


def _is_repository(address: str) -> bool:
    """A local folder may be named like a host, and a URL may be that of a single file."""
    if "://" in address:
        return not address.endswith((".yaml", ".yml", ".json"))
    return address.startswith(("github.com", "git@", "git::")) or "?ref=" in address


def _link(tree: Tree, path: str, stated: Stated) -> FileFacts:
    # Its resources lie anywhere, so it is no component of its own.
    offered = replace(offer(tree, Via.HELM, folder_of(path)), component="")
    return facts_of(tree, path, stated, offered)


READERS = (Reader("kustomize", NAMES, Stated, or_unreadable(_read), _link),)
