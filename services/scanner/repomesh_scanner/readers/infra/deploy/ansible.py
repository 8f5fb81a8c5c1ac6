"""Ansible: roles and collections, which Galaxy treats as packages."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.identity.keys import Ecosystem
from graphcore.identity.urls import canonical_url
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.packages.manifests import manifest_reader, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement, archived_url, first_url
from repomesh_scanner.regexes import regex

_GALAXY_NAME = regex(r"[\w-]++\.[\w-]++")


def _requirements(entries: list[Node]) -> Iterator[Requirement]:
    for entry in entries:
        named = entry["src"] or entry["role"] or entry["name"] or entry
        source, _, version = (named.text or "").partition(",")
        version = entry["version"].text or version.partition(",")[0]
        source = entry["source"].text or source if entry["type"].text == "git" else source
        if url := archived_url(source) or canonical_url(source):
            yield Requirement("", named.line, version or None, url=url)
        elif found := _GALAXY_NAME.match(source.lower()):
            yield Requirement(found[0], named.line, version or None)


def _read_requirements(content: bytes) -> Manifest:
    file = parse_yaml_document(content)
    return Manifest(requires=tuple(_requirements([*file, *file["roles"], *file["collections"]])))


def _read_collection(content: bytes) -> Manifest:
    file = parse_yaml_document(content)
    namespace, name = file["namespace"].string(), file["name"].string()
    needs = file["dependencies"].items()
    return Manifest(
        f"{namespace}.{name}".lower() if namespace and name else None,
        file["name"].line,
        file["version"].text,
        first_url(file["repository"].text),
        requires=tuple(
            replace(requirement, version=version.text)
            for source, version in needs
            for requirement in _requirements([Node(source, version.line)])
        ),
    )


def _read_role(content: bytes) -> Manifest:
    file = parse_yaml_document(content)
    info = file["galaxy_info"]
    name = f"{info['namespace'].text or ''}.{info['role_name'].text or ''}".lower()
    requires = tuple(_requirements(list(file["dependencies"])))
    return Manifest(name if info else None, info.line, requires=requires)


def _named_role(tree: Tree, path: str, role: Manifest) -> Manifest:
    """Galaxy publishes a role at a repository's root, and takes missing names from its URL."""
    if role.name is None or path.count("/") > 1:
        return replace(role, name=None)
    namespace, _, name = role.name.partition(".")
    *_, owner, repository = tree.url.split("/")
    name = name or re.sub(r"^ansible[-_](role[-_])?", "", repository)
    return replace(role, name=f"{namespace or owner}.{name}")


READERS = tuple(
    manifest_reader(
        f"ansible-{name}",
        Ecosystem.ANSIBLE,
        (f"{stem}.yml", f"{stem}.yaml"),
        Manifest,
        read,
        resolve,
        marks_component=False,
    )
    for name, stem, read, resolve in (
        ("requirements", "requirements", _read_requirements, standalone),
        ("collection", "galaxy", _read_collection, standalone),
        ("role", "meta/main", _read_role, _named_role),
    )
)
