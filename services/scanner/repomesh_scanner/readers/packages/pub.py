"""Dart's pubspec.yaml."""

from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.readers.packages.manifests import manifest_reader, redirected, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url


def _read(content: bytes) -> Manifest:
    root = parse_yaml_document(content)
    root.mapping()
    overrides = {n: _requirement(n, e) for n, e in root["dependency_overrides"].mapping().items()}
    return Manifest(
        name=root["name"].string(),
        line=root["name"].line,
        version=root["version"].text,
        source_url=first_url(root["repository"].text, root["homepage"].text),
        private=root["publish_to"].text == "none",
        requires=tuple(
            redirected(_requirement(name, entry, scope), overrides.get(name))
            for section, scope in (("dependencies", Scope.RUNTIME), ("dev_dependencies", Scope.DEV))
            for name, entry in root[section].mapping().items()
            if not entry["sdk"]
        ),
    )


def _requirement(name: str, entry: Node, scope: Scope = Scope.RUNTIME) -> Requirement:
    git = entry["git"]
    return Requirement(
        name,
        entry.line,
        version=entry.text or git["ref"].text or entry["version"].text,
        scope=scope,
        url=first_url(git.text, git["url"].text),
        folder=git["path"].text,
        path=entry["path"].text,
    )


READERS = (manifest_reader("pub", Ecosystem.PUB, ("pubspec.yaml",), Manifest, _read, standalone),)
