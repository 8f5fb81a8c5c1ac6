""".NET projects with the MSBuild files that they import, packages.config and .nuspec."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts import Blind, FileFacts, Use
from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Role, Scope
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.xml import Element, line_of, parse_xml, text_at
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.packages.manifests import (
    file_facts,
    manifest_reader,
    standalone,
    uses_of,
)
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url
from repomesh_scanner.readers.packages.properties import expand, may_keep
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

MAX_IMPORTS = 200

_PROPERTY = re.compile(r"\$\(([\w.-]+)\)")
_FILE_ABOVE = regex(r"Get(?:PathOf|DirectoryNameOf)FileAbove.{0,300}?([\w.-]+\.(?:props|targets))")
_IS_UNSET = regex(r"\s*'?\$\([\w.-]+\)'?\s*==\s*''\s*")
_IS_FOR_TESTS = regex(r"(?<![!\w])\$\(\w*Test\w*\)'?\s*(==\s*'?true|$)|'\.?Tests?'")
_PATH = regex(r"[\w$()./\\ -]*")
_ITEMS = ("PackageReference", "GlobalPackageReference", "PackageVersion", "ProjectReference")
# Under a condition these usually single out a few projects, which cannot be told from the rest.
_IDENTITY = ("ispackable", "istestproject", "packageid", "assemblyname")
_APPLICATION_SDKS = ("microsoft.net.sdk.web", "microsoft.net.sdk.blazorwebassembly")


class Step(Struct, frozen=True, omit_defaults=True):
    """A property, an import, an SDK or an item, in the order in which MSBuild meets it."""

    kind: str
    name: str
    line: int
    value: str | None = None
    scope: Scope = Scope.RUNTIME


def _read_msbuild(content: bytes) -> list[Step]:
    root = parse_xml(content)
    if root.tag != "Project":
        raise Malformed("expected a Project", line_of(root))
    steps = [_sdk(name, None, root) for name in root.get("Sdk", "").split(";") if name]
    for element in root.iter("PropertyGroup", "Import", "Sdk", "Using", *_ITEMS):
        if element.tag == "PropertyGroup":
            steps += _properties(element)
        elif element.tag == "Sdk" or element.get("Sdk"):
            name = element.get("Name") or element.get("Sdk", "")
            steps.append(_sdk(name, element.get("Version"), element))
        elif element.tag == "Import":
            steps.append(Step("Import", element.get("Project", ""), line_of(element)))
        elif element.tag == "Using":
            steps += _usings(element)
        else:
            steps += _items(element)
    return steps


def _read_import(content: bytes) -> list[Step]:
    # Other tools have `.props` files of plain `key = value` lines.
    return _read_msbuild(content) if re.search(rb"<\0?[P?!]", content) else []


def _sdk(written: str, version: str | None, element: Element) -> Step:
    name, _, attached = written.strip().partition("/")
    return Step("Sdk", name, line_of(element), version or attached or None, Scope.BUILD)


def _conditions(element: Element) -> list[str]:
    return [c for each in (element, *element.iterancestors()) if (c := each.get("Condition"))]


def _properties(group: Element) -> Iterator[Step]:
    for element in group.iterchildren("*"):
        name, value = str(element.tag).lower(), (element.text or "").strip()
        conditions = [c for c in _conditions(element) if not _IS_UNSET.fullmatch(c)]
        as_name = re.sub(r"[/\\]", "", value) if _PATH.fullmatch(value) else value
        if name == "repositoryurl":
            value = first_url(value) or ""
        elif not may_keep(name, as_name) or (conditions and name in _IDENTITY):
            continue
        # Conditions are not evaluated, so a value under one only fills a gap.
        yield Step("Default" if _conditions(element) else "Property", name, line_of(element), value)


def _metadata(item: Element, name: str) -> str | None:
    attributes = {str(key).lower(): value for key, value in item.items()}
    return attributes.get(name.lower()) or text_at(item, name)


def _usings(element: Element) -> Iterator[Step]:
    """The value is the alias, or the keyword `static`."""
    is_static = (_metadata(element, "Static") or "").lower() == "true"
    value = "static" if is_static else _metadata(element, "Alias")
    for kind, attribute in (("Using", "Include"), ("Unusing", "Remove")):
        for name in filter(None, map(str.strip, element.get(attribute, "").split(";"))):
            yield Step(kind, name, line_of(element), value)


def _items(element: Element) -> Iterator[Step]:
    metadata = partial(_metadata, element)
    kind, scope = str(element.tag), Scope.RUNTIME
    if kind == "GlobalPackageReference" or (metadata("PrivateAssets") or "").lower() == "all":
        scope = Scope.BUILD
    if any(map(_IS_FOR_TESTS.search, _conditions(element))):
        scope = Scope.TEST
    # `Update` gives a version to a reference made elsewhere, as `PackageVersion` does.
    if kind == "PackageVersion" or (kind == "PackageReference" and element.get("Update")):
        kind, scope = "PackageVersion", Scope.MANAGED
    version = metadata("VersionOverride") or metadata("Version")
    for name in (element.get("Include") or element.get("Update") or "").split(";"):
        if name.strip() and not name.strip().startswith(("@(", "%(")):
            yield Step(kind, name.strip(), line_of(element), version, scope)


class _Evaluation:
    """A project's properties and items, with those of every file that it imports."""

    def __init__(self, tree: Tree, path: str) -> None:
        self._tree, self._path = tree, path
        self.files: list[str] = []
        self.items: list[tuple[str, Step]] = []
        self.usings: list[tuple[str, str]] = []
        self.properties = {
            "msbuildprojectname": path.rpartition("/")[2].rpartition(".")[0],
            "msbuildprojectdirectory": f"/{folder_of(path)}",
        }
        self.properties["assemblyname"] = self.properties["msbuildprojectname"]
        for name in ("Directory.Build.props", "Directory.Packages.props"):
            self._import(self._nearest(name, path))
        self._import(path)
        self._import(self._nearest("Directory.Build.targets", path))

    def expand(self, text: str) -> str:
        return expand(text, _PROPERTY, lambda name: self.properties.get(name.lower()))

    def known(self, *names: str) -> str | None:
        values = (self.expand(self.properties.get(name, "")) for name in names)
        return next((value for value in values if value and "$" not in value), None)

    def locate(self, written: str, file: str) -> str:
        """A path from a file. One that starts with a slash came from a property of a folder."""
        path = self.expand(written).replace("\\", "/")
        return join(".", path.lstrip("/")) if path.startswith("/") else join(folder_of(file), path)

    def _nearest(self, name: str, path: str) -> str | None:
        return next(filter(self._tree.exists, (join(f, name) for f in folders_above(path))), None)

    def _import(self, file: str | None) -> None:
        if file is None or file in self.files or len(self.files) > MAX_IMPORTS:
            return
        self.files.append(file)
        for step in self._tree.read(file, PROJECT if file.endswith("proj") else IMPORTED) or ():
            self.properties["msbuildthisfiledirectory"] = f"/{folder_of(file)}/"
            if step.kind == "Import" and (above := _FILE_ABOVE.search(step.name)):
                self._import(self._nearest(above[1], folder_of(file)))
            elif step.kind == "Import":
                self._import(self.locate(step.name, file))
            elif step.kind in ("Property", "Default"):
                if step.kind == "Property" or step.name not in self.properties:
                    self.properties[step.name] = self.expand(step.value or "")
            elif step.kind == "Using":
                self.usings.append((self.expand(step.name), step.value or ""))
            elif step.kind == "Unusing":
                self.usings = [each for each in self.usings if each[0] != self.expand(step.name)]
            else:
                self.items.append((file, replace(step, name=self.expand(step.name))))


@query
def _package_id(tree: Tree, path: str) -> str | None:
    return _Evaluation(tree, path).known("packageid", "assemblyname", "msbuildprojectname")


def usings_of(tree: Tree, project: str) -> list[tuple[str, str]]:
    """The `Using` items: each name, with its alias or `static`."""
    return [each for each in _Evaluation(tree, project).usings if "$" not in each[0]]


def _resolve(tree: Tree, path: str, reading: list[Step]) -> Manifest:
    return _project(tree, path)[0]


@query
def _project(tree: Tree, path: str) -> tuple[Manifest, list[str]]:
    """A project's manifest, and the files that it is made from."""
    project = _Evaluation(tree, path)
    central = {s.name.lower(): s.value for _, s in project.items if s.scope is Scope.MANAGED}
    names = {step.name.lower() for _, step in project.items if step.scope is not Scope.MANAGED}
    own = {step.name.lower() for file, step in project.items if file == path}
    is_test = "microsoft.net.test.sdk" in own or project.known("istestproject") == "true"
    requires, blind = [], []
    for file, step in project.items:
        if step.scope is Scope.MANAGED or step.name.startswith("Microsoft.NET.Sdk"):
            continue
        version = step.value or central.get(step.name.lower())
        scope = Scope.TEST if is_test else step.scope
        requirement = Requirement(step.name, step.line, version and project.expand(version), scope)
        if step.kind == "ProjectReference":
            requirement = _referenced(tree, requirement, project.locate(step.name, path))
        if "$" not in requirement.name:
            requires.append(replace(requirement, inherited_from=file if file != path else None))
        elif file == path:
            blind.append(Blind("the name uses a property that is not known", step.line))
    by_default = "false" if is_test or names.intersection(_APPLICATION_SDKS) else "true"
    manifest = Manifest(
        name=_package_id(tree, path),
        line=next((s.line for s in tree.read(path, PROJECT) or () if s.name == "packageid"), 1),
        version=project.known("packageversion", "version", "versionprefix"),
        source_url=project.known("repositoryurl"),
        private=(project.known("ispackable") or by_default).lower() == "false",
        requires=tuple(requires),
        blind=tuple(blind),
    )
    return manifest, project.files


def _referenced(tree: Tree, requirement: Requirement, path: str) -> Requirement:
    if tree.exists(path):
        name = _package_id(tree, path) or ""
        return replace(requirement, name=name, local=True, path=folder_of(path))
    name = path.rpartition("/")[2].rpartition(".")[0]
    return replace(requirement, name=name, local=not path.startswith(".."))


@query
def _inherited_uses(tree: Tree) -> dict[str, list[Use]]:
    """For each imported file, what it makes each project require."""
    uses: dict[str, list[Use]] = defaultdict(list)
    for path in tree.glob(*PROJECT.patterns):
        if role_of(path) not in (Role.FIXTURE, Role.VENDORED):
            manifest, files = _project(tree, path)
            for file in files:
                inherited = (r for r in manifest.requires if r.inherited_from == file)
                uses[file] += uses_of(Ecosystem.NUGET, path, inherited, folder_of(path))
    return dict(uses)


def _link_import(tree: Tree, path: str, steps: list[Step]) -> FileFacts:
    inherited = _inherited_uses(tree).get(path)
    # A file that no project is seen to import may still be imported by a computed path.
    kinds = ("PackageVersion",) if inherited is not None else ("PackageVersion", *_ITEMS[:2])
    own = (
        Requirement(step.name, step.line, step.value, step.scope)
        for step in steps
        if step.kind in kinds and "$" not in step.name
    )
    return file_facts((*(inherited or ()), *uses_of(Ecosystem.NUGET, path, own)))


def _read_packages_config(content: bytes) -> Manifest:
    requires = (
        Requirement(
            name,
            line_of(element),
            element.get("allowedVersions") or (f"[{v}]" if (v := element.get("version")) else None),
            Scope.DEV if element.get("developmentDependency") == "true" else Scope.RUNTIME,
            locked=element.get("version"),
        )
        for element in parse_xml(content).iterfind("package")
        if (name := element.get("id"))
    )
    return Manifest(requires=tuple(requires))


def _read_nuspec(content: bytes) -> Manifest:
    """`$id$` and its like are filled in from the project, which speaks for itself."""
    root = parse_xml(content)
    name, version = (text_at(root, f"metadata/{key}") or "$" for key in ("id", "version"))
    return Manifest(
        name=None if "$" in name else name,
        line=next(map(line_of, root.iterfind("metadata/id")), 1),
        version=None if "$" in version else version,
        requires=tuple(
            Requirement(element.get("id", ""), line_of(element), element.get("version"))
            for element in root.iterfind("metadata/dependencies//dependency")
            if "$" not in element.get("id", "$")
        ),
    )


PROJECT = manifest_reader(
    "dotnet-project",
    Ecosystem.NUGET,
    ("*.csproj", "*.fsproj", "*.vbproj"),
    list[Step],
    _read_msbuild,
    _resolve,
)
IMPORTED = Reader(
    "msbuild", ("*.props", "*.targets"), list[Step], or_unreadable(_read_import), _link_import
)
READERS: tuple[Reader[Any], ...] = (
    PROJECT,
    IMPORTED,
    *(
        manifest_reader(
            name, Ecosystem.NUGET, (pattern,), Manifest, read, standalone, marks_component=False
        )
        for name, pattern, read in (
            ("packages-config", "packages.config", _read_packages_config),
            ("nuspec", "*.nuspec", _read_nuspec),
        )
    ),
)
