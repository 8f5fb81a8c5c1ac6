"""gradle.properties and version catalogs, as the variables that they give to scripts."""

from repomesh_scanner.formats.lines import decode_lines
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.readers.packages.jvm.gradle.expressions import accessor
from repomesh_scanner.readers.packages.jvm.gradle.statements import Statement, Verb
from repomesh_scanner.readers.packages.properties import is_coordinate, may_keep
from repomesh_scanner.regexes import regex

_PROPERTY = regex(r"\s*+([\w.-]++)\s*+[=:]?\s*+(.*)")


def read_properties(content: bytes) -> list[Statement]:
    """Only what is plainly part of coordinates: this is where builds keep their credentials."""
    lines = enumerate(map(_PROPERTY.fullmatch, decode_lines(content).split("\n")), 1)
    entries = ((line, found[1], found[2].strip()) for line, found in lines if found)
    return [
        Statement(Verb.SET, line, (value,), name)
        for line, name, value in entries
        if may_keep(name, value) and is_coordinate(name, value)
    ]


def read_catalog(content: bytes) -> list[Statement]:
    """Each entry under its accessor, less the catalog's own name, with its version filled in."""
    root = parse_toml(content)
    versions = {alias: _version(entry) for alias, entry in _entries(root["versions"]).items()}
    libraries = {
        alias: _coordinates(entry, versions) for alias, entry in _entries(root["libraries"]).items()
    }
    values: dict[str, dict[str, tuple[str, ...]]] = {
        "versions.": {alias: (version,) for alias, version in versions.items() if version},
        "": {alias: (library,) for alias, library in libraries.items()},
        "plugins.": {
            alias: (_coordinates(entry, versions),)
            for alias, entry in _entries(root["plugins"]).items()
        },
        "bundles.": {
            alias: tuple(libraries.get(accessor(member.text or ""), "") for member in entry)
            for alias, entry in _entries(root["bundles"]).items()
        },
    }
    return [
        Statement(Verb.SET, entry.line, values[prefix][alias], prefix + alias)
        for prefix in values
        for alias, entry in _entries(root[prefix.rstrip(".") or "libraries"]).items()
        if alias in values[prefix]
    ]


def _entries(table: Node) -> dict[str, Node]:
    return {accessor(alias): entry for alias, entry in table.mapping().items()}


def _version(entry: Node) -> str | None:
    return entry.text or (entry["strictly"] or entry["require"] or entry["prefer"]).text


def _coordinates(entry: Node, versions: dict[str, str | None]) -> str:
    reference = entry["version"]["ref"].text
    version = versions.get(accessor(reference)) if reference else _version(entry["version"])
    parts = (entry[key].text for key in ("id", "module", "group", "name"))
    return entry.text or ":".join(filter(None, (*parts, version)))
