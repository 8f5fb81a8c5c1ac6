"""buf.yaml."""

from graphcore.identity.keys import Ecosystem
from repomesh_scanner.formats.yaml import parse_yaml_document
from repomesh_scanner.readers.packages.manifests import manifest_reader, standalone
from repomesh_scanner.readers.packages.model import Manifest, Requirement


def _read(content: bytes) -> Manifest:
    root = parse_yaml_document(content)
    root.mapping()
    names = [node["name"] for node in (root, *root["modules"].sequence()) if node["name"].string()]
    requires = []
    for entry in root["deps"].sequence():
        name, _, label = (entry.string() or "").partition(":")
        requires.append(Requirement(name, entry.line, label or None))
    return Manifest(
        name=names[0].text if names else None,
        line=names[0].line if names else 1,
        requires=tuple(requires),
        other_names=tuple(name.text or "" for name in names[1:]),
    )


READERS = (
    manifest_reader(
        "buf", Ecosystem.BUF, ("buf.yaml",), Manifest, _read, standalone, marks_component=False
    ),
)
