"""pyproject.toml, in its standard tables and those of each tool, and Pipfile."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.identity.keys import Ecosystem, package_key
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.readers.packages.model import (
    Manifest,
    Requirement,
    first_url,
    scope_of_group,
)
from repomesh_scanner.readers.packages.python.specifiers import (
    Include,
    PythonFile,
    at_address,
    parse_requirement,
)
from repomesh_scanner.regexes import regex

_SOURCE_LABEL = regex(r"source|repo|code|git", re.IGNORECASE)
_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")


def read_pyproject(content: bytes) -> PythonFile:
    root = parse_toml(content)
    project, tool = root["project"], root["tool"]
    poetry, flit, uv = tool["poetry"], tool["flit"]["metadata"], tool["uv"]
    project.mapping()
    name = project["name"] or poetry["name"] or flit["dist-name"] or flit["module"]
    urls = [url.text for label, url in project["urls"].items() if _SOURCE_LABEL.search(label)]
    urls += [poetry["repository"].text, *(url.text for _, url in project["urls"].items())]
    listed = [
        parse_requirement(text, entry.line, scope)
        for entries, scope in _lists(root)
        for entry in entries.sequence()
        # A table here includes another group, which is read in its own right. Hatch has templates.
        if (text := entry.text) and not text.startswith(("{env", "{matrix"))
    ]
    tabled = list(_poetry(poetry))
    sources = {_key(key): _from_table(key, entry) for key, entry in uv["sources"].items()}
    if listed_keys := {_key(requirement.name) for requirement in listed}:
        # Beside `[project]`, Poetry's own table says where the same packages come from.
        sources |= {_key(r.name): r for r in tabled if _key(r.name) in listed_keys and r.url}
    manifest = Manifest(
        name=name.string(),
        line=name.line,
        version=(project["version"] or poetry["version"]).text,
        source_url=first_url(*urls),
        private="false" in (poetry["package-mode"].text, uv["package"].text),
        requires=(*listed, *tabled),
    )
    return PythonFile(manifest, tuple(_includes(tool)), sources, bool(uv["workspace"]))


def read_pipfile(content: bytes) -> PythonFile:
    requires = (
        replace(_from_table(name, entry), scope=scope_of_group(category, Scope.RUNTIME))
        for category, table in parse_toml(content).items()
        if category not in _PIPFILE_SETTINGS
        for name, entry in table.mapping().items()
    )
    return PythonFile(Manifest(requires=tuple(requires)))


def _key(name: str) -> str:
    return package_key(Ecosystem.PYPI, name)


def _lists(root: Node) -> Iterator[tuple[Node, Scope]]:
    project, tool = root["project"], root["tool"]
    flit = tool["flit"]["metadata"]
    yield project["dependencies"], Scope.RUNTIME
    yield flit["requires"], Scope.RUNTIME
    yield root["build-system"]["requires"], Scope.BUILD
    yield tool["uv"]["dev-dependencies"], Scope.DEV
    for groups, otherwise in (
        (project["optional-dependencies"], Scope.OPTIONAL),
        (flit["requires-extra"], Scope.OPTIONAL),
        (root["dependency-groups"], Scope.DEV),
        (tool["pdm"]["dev-dependencies"], Scope.DEV),
    ):
        for name, entries in groups.mapping().items():
            yield entries, scope_of_group(name, otherwise)
    for name, environment in tool["hatch"]["envs"].items():
        for key in ("dependencies", "extra-dependencies"):
            yield environment[key], scope_of_group(name, Scope.DEV)


def _includes(tool: Node) -> Iterator[Include]:
    dynamic = tool["setuptools"]["dynamic"]
    tables = [(dynamic["dependencies"]["file"], Scope.RUNTIME)]
    tables += [(tool["hatch"]["metadata"]["hooks"]["requirements_txt"]["files"], Scope.RUNTIME)]
    for name, extra in dynamic["optional-dependencies"].items():
        tables.append((extra["file"], scope_of_group(name, Scope.OPTIONAL)))
    for files, scope in tables:
        yield from (Include(f.text, f.line, scope) for f in files.one_or_many() if f.text)


def _poetry(poetry: Node) -> Iterator[Requirement]:
    tables = [(poetry["dependencies"], Scope.RUNTIME), (poetry["dev-dependencies"], Scope.DEV)]
    for name, group in poetry["group"].mapping().items():
        scope = Scope.RUNTIME if name == "main" else scope_of_group(name, Scope.DEV)
        tables.append((group["dependencies"], scope))
    for table, scope in tables:
        for name, entries in table.mapping().items():
            for entry in entries.one_or_many() if name != "python" else ():
                is_optional = scope is Scope.RUNTIME and entry["optional"].is_true
                yield replace(
                    _from_table(name, entry), scope=Scope.OPTIONAL if is_optional else scope
                )


def _from_table(name: str, entry: Node) -> Requirement:
    """An entry of Poetry, Pipenv or uv, which spell the same things much alike."""
    # uv may list a source for each platform.
    entry = next(iter(entry), entry)
    version = entry.text or entry["version"].text
    requirement = Requirement(name, entry.line, local=entry["workspace"].is_true)
    if version and "://" in version:
        return at_address(requirement, version)
    requirement = replace(requirement, version=version)
    if address := (entry["git"] or entry["url"] or entry["file"] or entry["path"]).string():
        requirement = at_address(requirement, address)
    ref = (entry["tag"] or entry["rev"] or entry["ref"] or entry["branch"]).text
    folder = entry["subdirectory"].text or requirement.folder
    return replace(requirement, version=ref or requirement.version, folder=folder)
