"""Backstage's catalog-info.yaml: entities, their owners and what they declare to need."""

import re

from msgspec import Struct

from graphcore.facts import ROOT, Detail, FileFacts, Provide, Use
from graphcore.facts.infra import OwnerRule
from graphcore.identity.infra import CATALOG_OWNERS, entity_key
from graphcore.vocabulary import Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.yaml import parse_yaml
from repomesh_scanner.linking.tree import Tree, folder_of
from repomesh_scanner.reader import Reader
from repomesh_scanner.regexes import regex

_REFERENCE = regex(r"(?:(\w++):)?(?:([\w.-]++)/)?([\w.-]++)")


class Catalog(Struct, omit_defaults=True):
    provides: list[Provide]
    uses: list[Use]
    owners: list[str]


def _read(content: bytes) -> Catalog:
    catalog = Catalog([], [], [])
    for entity in parse_yaml(content):
        kind, metadata, spec = entity["kind"].text or "", entity["metadata"], entity["spec"]
        namespace = metadata["namespace"].text or "default"
        own = _keys([metadata["name"]], kind, namespace)
        # The skeleton of a software template has placeholders for names.
        if kind.lower() not in ("component", "api", "resource") or not own:
            continue
        provided = own + _keys(list(spec["providesApis"]), "api", namespace)
        used = _keys(list(spec["dependsOn"]), "component", namespace)
        used += _keys(list(spec["consumesApis"]), "api", namespace)
        catalog.provides += [Provide(Via.CATALOG, key, line) for key, line in provided]
        catalog.uses += [Use(Via.CATALOG, key, line) for key, line in used]
        if (owner := spec["owner"].text) and _REFERENCE.fullmatch(owner):
            catalog.owners.append(re.sub(r"^(group:)?(default/)?", "", owner))
    return catalog


def _keys(references: list[Node], kind: str, namespace: str) -> list[tuple[str, int]]:
    return [
        (entity_key(found[1] or kind, found[2] or namespace, found[3]), node.line)
        for node in references
        if (found := _REFERENCE.fullmatch(node.text or ""))
    ]


def _link(tree: Tree, path: str, catalog: Catalog) -> FileFacts:
    provides = list(catalog.provides)
    if catalog.owners:
        folder = re.sub(r"[*?[]", r"[\g<0>]", folder_of(path))
        is_whole = folder in (ROOT, ".backstage")
        rule = OwnerRule("**" if is_whole else f"{folder}/**", tuple(dict.fromkeys(catalog.owners)))
        provides.append(Provide(Via.DECLARATION, CATALOG_OWNERS, 1, detail=Detail(owners=(rule,))))
    return FileFacts(tuple(provides), tuple(catalog.uses))


_NAMES = ("*catalog-info.yaml", "*catalog-info.yml")

READERS = (Reader("backstage", _NAMES, Catalog, or_unreadable(_read), _link),)
