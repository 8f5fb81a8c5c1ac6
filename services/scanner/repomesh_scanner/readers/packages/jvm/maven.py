"""pom.xml, with what it inherits from parents in the same repository."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts import Blind
from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Role, Scope
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.xml import Element, line_of, parse_xml, text_at
from repomesh_scanner.linking.tree import Tree, folder_of, join, query
from repomesh_scanner.readers.packages.manifests import manifest_reader
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url
from repomesh_scanner.readers.packages.properties import expand, may_keep
from repomesh_scanner.roles import role_of

_PROPERTY = re.compile(r"\$\{([^{}]+)\}")
_PLUGIN_GROUP = "org.apache.maven.plugins"
_PLACES = {
    "dependencies/dependency": Scope.RUNTIME,
    "dependencyManagement/dependencies/dependency": Scope.MANAGED,
    "build/extensions/extension": Scope.BUILD,
    "build/plugins/plugin": Scope.BUILD,
    "build/plugins/plugin/dependencies/dependency": Scope.BUILD,
    "build/plugins/plugin//annotationProcessorPaths/*": Scope.BUILD,
    "build/plugins/plugin//artifactItems/*": Scope.BUILD,
    "build/pluginManagement/plugins/plugin": Scope.MANAGED,
    "build/pluginManagement/plugins/plugin/dependencies/dependency": Scope.MANAGED,
}


class Dependency(Struct, frozen=True, omit_defaults=True):
    requirement: Requirement
    # Its `<scope>`, which may be a property, or left to `dependencyManagement`.
    maven_scope: str | None = None


class Pom(Struct, frozen=True, omit_defaults=True):
    project: Manifest
    parent: Requirement | None = None
    properties: dict[str, str] = {}
    dependencies: tuple[Dependency, ...] = ()


def _read(content: bytes) -> Pom:
    root = parse_xml(content)
    artifact, parent = root.find("artifactId"), root.find("parent")
    if root.tag != "project" or artifact is None:
        raise Malformed("expected a project with an artifactId", line_of(root))
    properties = {
        str(entry.tag): value
        # Which profiles are active is not known, so theirs only fill gaps.
        for entry in (
            *root.iterfind("profiles/profile/properties/*"),
            *root.findall("properties/*"),
        )
        if may_keep(str(entry.tag), value := (entry.text or "").strip())
    }
    for field in ("groupId", "artifactId", "version"):
        inherited = text_at(root, f"parent/{field}")
        for owner, found in ("", text_at(root, field) or inherited), ("parent.", inherited):
            if found:
                properties |= {f"{root}{owner}{field}": found for root in ("project.", "pom.")}
                properties.setdefault(f"{owner}{field}", found)
    project = Manifest(
        name="${project.groupId}:${project.artifactId}",
        line=line_of(artifact),
        version="${project.version}",
        source_url=first_url(text_at(root, "scm/connection"), text_at(root, "scm/url")),
    )
    return Pom(project, _parent(parent), properties, tuple(_dependencies(root)))


def _parent(element: Element | None) -> Requirement | None:
    if element is None:
        return None
    relative = element.findtext("relativePath", "..").strip()
    return replace(_requirement(element, Scope.BUILD), path=relative or None)


def _dependencies(root: Element) -> Iterator[Dependency]:
    for owner in (root, *root.iterfind("profiles/profile")):
        for place, scope in _PLACES.items():
            for element in owner.iterfind(place):
                if text_at(element, "artifactId"):
                    optional = owner is not root or text_at(element, "optional") == "true"
                    own = Scope.OPTIONAL if optional and scope is Scope.RUNTIME else scope
                    yield Dependency(_requirement(element, own), text_at(element, "scope"))


def _requirement(element: Element, scope: Scope) -> Requirement:
    group = text_at(element, "groupId") or (_PLUGIN_GROUP if element.tag == "plugin" else "${?}")
    artifact = element.find("artifactId")
    line = line_of(element if artifact is None else artifact)
    name = f"{group}:{text_at(element, 'artifactId')}"
    return Requirement(name, line, text_at(element, "version"), scope)


def _resolve(tree: Tree, path: str, pom: Pom) -> Manifest:
    lineage = _lineage(tree, path, pom)
    properties = {k: v for each in reversed(lineage.values()) for k, v in each.properties.items()}

    def filled(text: str | None) -> str | None:
        return expand(text, _PROPERTY, properties.get) if text else None

    declared = [(path, Dependency(replace(pom.parent, path=None)))] if pom.parent else []
    declared += [(file, entry) for file, each in lineage.items() for entry in each.dependencies]
    managed = {
        filled(entry.requirement.name): entry
        for _, entry in reversed(declared)
        if entry.requirement.scope is Scope.MANAGED
    }
    requires, blind = [], []
    for file, entry in declared:
        requirement, name = entry.requirement, filled(entry.requirement.name) or ""
        default = managed.get(name, entry)
        scope = _scope(requirement.scope, filled(entry.maven_scope or default.maven_scope))
        if "${" not in name:
            version = filled(requirement.version or default.requirement.version)
            origin = file if file != path else None
            requires.append(
                replace(requirement, name=name, version=version, scope=scope, inherited_from=origin)
            )
        elif file == path and scope is not Scope.MANAGED:
            blind.append(_undefined(requirement.line))
    name, version = filled(pom.project.name) or "", filled(pom.project.version) or ""
    return Manifest(
        name=None if "${" in name else name,
        line=pom.project.line,
        version=None if "${" in version else version,
        source_url=next(filter(None, (each.project.source_url for each in lineage.values())), None),
        requires=tuple(requires),
        blind=(*blind, _undefined(pom.project.line)) if "${" in name else tuple(blind),
    )


def _undefined(line: int) -> Blind:
    return Blind("the coordinates use a property that this repository does not define", line)


def _scope(place: Scope, maven_scope: str | None) -> Scope:
    if place is Scope.MANAGED:
        # An imported BOM must exist for the build to run; a managed version asks for nothing.
        return Scope.BUILD if maven_scope == "import" else place
    if place is Scope.BUILD:
        return place
    return {"test": Scope.TEST, "provided": Scope.PEER}.get(maven_scope or "", place)


def _lineage(tree: Tree, path: str, pom: Pom) -> dict[str, Pom]:
    """A POM, then each of its ancestors that the repository holds, by path."""
    lineage = {path: pom}
    while pom.parent:
        beside = join(folder_of(path), pom.parent.path or ".")
        beside = beside if beside.endswith(".xml") else join(beside, "pom.xml")
        path = beside if _written_name(tree, beside) == pom.parent.name else ""
        path = path or _paths_by_name(tree).get(pom.parent.name, "")
        if path in lineage or not (parent := tree.read(path, POM)):
            break
        lineage[path] = pom = parent
    return lineage


@query
def _written_name(tree: Tree, path: str) -> str | None:
    """Maven matches a parent by its coordinates as written, before it fills in properties."""
    if pom := tree.read(path, POM):
        return ":".join(pom.properties.get(f"project.{f}", "") for f in ("groupId", "artifactId"))
    return None


@query
def _paths_by_name(tree: Tree) -> dict[str, str]:
    paths = (path for path in tree.glob("pom.xml") if role_of(path) is Role.PRODUCTION)
    return {name: path for path in paths if (name := _written_name(tree, path))}


POM = manifest_reader("maven", Ecosystem.MAVEN, ("pom.xml",), Pom, _read, _resolve)
READERS = (POM,)
