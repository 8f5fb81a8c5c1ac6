"""Complete any Python manifest with its includes, local projects and workspace sources."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from graphcore.facts import ROOT, Blind
from graphcore.identity.keys import Ecosystem, package_key
from graphcore.vocabulary import Role, Scope
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.readers.packages.locks import with_locked
from repomesh_scanner.readers.packages.manifests import (
    ManifestReader,
    manifest_reader,
    placed,
    redirected,
)
from repomesh_scanner.readers.packages.model import Manifest, Requirement, scope_of_group
from repomesh_scanner.readers.packages.properties import constant_in
from repomesh_scanner.readers.packages.python.pyproject import read_pipfile, read_pyproject
from repomesh_scanner.readers.packages.python.requirements import read_requirements
from repomesh_scanner.readers.packages.python.setuptools import read_setup_cfg, read_setup_py
from repomesh_scanner.readers.packages.python.specifiers import Include, PythonFile
from repomesh_scanner.roles import role_of

_OTHER_REQUIREMENTS = (
    "requirements-*.txt",
    "requirements_*.txt",
    "requirements.*.txt",
    "*-requirements*.txt",
    "*_requirements*.txt",
    "*.requirements.txt",
    "*requirements*.in",
    "*requirements*.pip",
    "requirements/*.txt",
    "requirements/*/*.txt",
    "requirements/*.in",
    "requirements/*.pip",
)
_METADATA_MODULES = ("__init__.py", "__about__.py", "__version__.py", "_version.py", "version.py")
_REQUIREMENTS = ("requirements.txt", *_OTHER_REQUIREMENTS)


def _resolve(tree: Tree, path: str, reading: PythonFile) -> Manifest:
    # pip takes a path from where it is run, which is the component and not `requirements/`.
    folder, sources = tree.component_of(path), _sources(tree, path)
    requires = [
        redirected(placed(r, folder), sources.get(_key(r.name))) for r in reading.manifest.requires
    ]
    blind = list(reading.manifest.blind)
    real = [i for i in reading.includes if not i.is_guess or tree.exists(join(folder, i.path))]
    for include in real or reading.includes[:1]:
        for found in _included(tree, path, include):
            requires.append(found) if isinstance(found, Requirement) else blind.append(found)
    own = _name_at(tree, folder)
    kept = []
    for requirement in requires:
        name = requirement.name or (requirement.path and _name_at(tree, requirement.path))
        if not (name or requirement.url or requirement.local):
            blind.append(Blind("a path or an archive gives no package name", requirement.line))
        elif not own or _key(name or "") != _key(own):  # an extra may require other extras
            kept.append(replace(requirement, name=name or ""))
    manifest = _identified(tree, folder, reading)
    if reading.name_constant and not manifest.name:
        blind.append(Blind("setup.py computes the package's name", manifest.line))
    manifest = replace(manifest, requires=tuple(kept), blind=tuple(blind))
    return with_locked(tree, Ecosystem.PYPI, path, manifest) if path.endswith(".toml") else manifest


def _identified(tree: Tree, folder: str, reading: PythonFile) -> Manifest:
    """The manifest, with a name and a version that it leaves to the package's own code."""
    name, version = reading.manifest.name, reading.manifest.version
    if reading.name_constant:
        name = constant_in(tree, _metadata_modules(tree, folder), reading.name_constant)
    if name and not version:
        version = constant_in(tree, _metadata_modules(tree, folder), "version")
    return replace(reading.manifest, name=name, version=version)


@query
def _metadata_modules(tree: Tree, folder: str) -> list[str]:
    start = "" if folder == ROOT else re.escape(f"{folder}/")
    is_near = re.compile(rf"{start}((src|lib)/)?([^/]+/)?[^/]+").fullmatch
    paths = filter(is_near, tree.glob(*_METADATA_MODULES))
    return [p for p in paths if role_of(p) is Role.PRODUCTION and tree.component_of(p) == folder]


def _resolve_requirements(tree: Tree, path: str, reading: PythonFile) -> Manifest:
    manifest = _resolve(tree, path, reading)
    name = path.rpartition("/")[2]
    only_constrains = "constraints" in name or path in _constraint_files(tree)
    scope = Scope.MANAGED if only_constrains else scope_of_group(name, Scope.RUNTIME)
    requires = (replace(r, scope=scope) if r.scope.ships else r for r in manifest.requires)
    return replace(manifest, requires=tuple(requires))


def _included(tree: Tree, path: str, include: Include) -> Iterator[Requirement | Blind]:
    """What an include adds, at the line of the include.

    A requirements file of the same component speaks for itself, at its own lines.
    """
    component = tree.component_of(path)
    pending = [] if include.scope is Scope.MANAGED else [join(folder_of(path), include.path)]
    for file in pending:  # grows as includes are found
        if matcher(_REQUIREMENTS)(file) and tree.component_of(file) == component:
            if tree.exists(file):
                continue
        elif reading := tree.read(file, _reader_of(file)):
            for requirement in reading.manifest.requires:
                scope = include.scope if requirement.scope.ships else requirement.scope
                yield replace(placed(requirement, component), line=include.line, scope=scope)
            yield from (replace(blind, line=include.line) for blind in reading.manifest.blind)
            further = (i.path for i in reading.includes if i.scope is not Scope.MANAGED)
            pending += sorted({join(folder_of(file), each) for each in further} - {path, *pending})
            continue
        yield Blind("an included requirements file is missing or unreadable", include.line)


@query
def _constraint_files(tree: Tree) -> frozenset[str]:
    """Files that are only ever named by `-c`, and whose own name does not say they are installed.

    A development file often takes the main requirements as its constraints.
    """
    named: dict[str, set[Scope]] = {}
    for path in tree.glob(*_REQUIREMENTS):
        reading = tree.read(path, _reader_of(path))
        if reading and scope_of_group(path, Scope.RUNTIME) is Scope.RUNTIME:
            for include in reading.includes:
                named.setdefault(join(folder_of(path), include.path), set()).add(include.scope)
    return frozenset(
        path
        for path, scopes in named.items()
        if scopes == {Scope.MANAGED} and not tree.exists(f"{path.rpartition('.')[0]}.in")
    )


def _reader_of(path: str) -> ManifestReader[PythonFile]:
    return REQUIREMENTS if matcher(REQUIREMENTS.patterns)(path) else OTHER_REQUIREMENTS


def _sources(tree: Tree, path: str) -> dict[str, Requirement]:
    """uv applies the sources of a workspace's root to its members."""
    if not path.endswith("pyproject.toml"):
        return {}
    sources: dict[str, Requirement] = {}
    for folder in folders_above(path):
        above = tree.read(join(folder, "pyproject.toml"), PYPROJECT)
        if above and (above.is_workspace or folder == folder_of(path)):
            sources = {key: placed(r, folder) for key, r in above.sources.items()} | sources
            if above.is_workspace:
                break
    return sources


@query
def _name_at(tree: Tree, folder: str) -> str | None:
    readings = (tree.read(join(folder, r.patterns[0]), r) for r in (PYPROJECT, SETUP_CFG, SETUP_PY))
    return next(filter(None, (_identified(tree, folder, r).name for r in readings if r)), None)


def _key(name: str) -> str:
    return package_key(Ecosystem.PYPI, name)


def _project(file: str, read: Callable[[bytes], PythonFile]) -> ManifestReader[PythonFile]:
    return manifest_reader(file.lower(), Ecosystem.PYPI, (file,), PythonFile, read, _resolve)


def _requirements(name: str, *patterns: str, marks_component: bool) -> ManifestReader[PythonFile]:
    return manifest_reader(
        name,
        Ecosystem.PYPI,
        patterns,
        PythonFile,
        read_requirements,
        _resolve_requirements,
        marks_component=marks_component,
    )


PYPROJECT = _project("pyproject.toml", read_pyproject)
SETUP_CFG = _project("setup.cfg", read_setup_cfg)
SETUP_PY = _project("setup.py", read_setup_py)
REQUIREMENTS = _requirements("requirements", "requirements.txt", marks_component=True)
OTHER_REQUIREMENTS = _requirements(
    "other-requirements", *_OTHER_REQUIREMENTS, marks_component=False
)
READERS = (
    PYPROJECT,
    SETUP_CFG,
    SETUP_PY,
    _project("Pipfile", read_pipfile),
    REQUIREMENTS,
    OTHER_REQUIREMENTS,
)
