"""Which package a folder holds and what it requires, for the linking of source files.

The manifest readers are imported on first use, since a worker that only parses code needs none.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Role, Scope
from repomesh_scanner.linking.tree import Tree, folders_above, kept_query, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.readers.packages.model import Manifest, Package
from repomesh_scanner.roles import role_of

if TYPE_CHECKING:
    from repomesh_scanner.readers.packages.manifests import ManifestReader


def package_of(tree: Tree, ecosystem: Ecosystem, path: str) -> Package | None:
    """The nearest package of an ecosystem above a file."""
    found = (package_at(tree, ecosystem, folder) for folder in folders_above(path))
    return next(filter(None, found), None)


@kept_query(tuple[Package, ...])
def packages_in(tree: Tree, ecosystem: str) -> tuple[Package, ...]:
    """Every package of an ecosystem in the repository, those of tests and examples included."""
    found = (package_at(tree, ecosystem, folder) for folder in _paths_by_folder(tree, ecosystem))
    return tuple(filter(None, found))


@query
def package_at(tree: Tree, ecosystem: str, folder: str) -> Package | None:
    """The package in a folder. Its name is None if it requires without publishing."""
    return next(iter(_package_if_any(tree, ecosystem, folder)), None)


@kept_query(tuple[Package, ...])
def _package_if_any(tree: Tree, ecosystem: str, folder: str) -> tuple[Package, ...]:
    """Kept, so that an edit of a source file loads no manifest and none of their readers."""
    paths = _paths_by_folder(tree, ecosystem).get(folder, ())
    manifests = [found for path in paths for found in _manifests(tree, ecosystem, path)]
    if ecosystem == Ecosystem.MAVEN:
        from repomesh_scanner.readers.packages.jvm.gradle.facts import manifest_at

        manifests += filter(None, [manifest_at(tree, folder)])
    if not manifests:
        return ()
    named = next((manifest for manifest in manifests if manifest.name), Manifest())
    requires = dict.fromkeys(
        replace(requirement, line=0, locked=None)
        for manifest in manifests
        for requirement in manifest.requires
        if requirement.scope is not Scope.MANAGED
    )
    return (Package(folder, named.name, named.version, named.private, tuple(requires)),)


@query
def _paths_by_folder(tree: Tree, ecosystem: str) -> dict[str, list[str]]:
    from repomesh_scanner.readers.packages.jvm.gradle.build import projects as gradle_projects

    # A Gradle project is not made from the files in its own folder alone.
    projects = gradle_projects(tree) if ecosystem == Ecosystem.MAVEN else ()
    folders: dict[str, list[str]] = {folder: [] for folder in projects}
    for path in tree.glob(*(p for reader in _readers(ecosystem) for p in reader.patterns)):
        if role_of(path) not in (Role.FIXTURE, Role.VENDORED):
            folders.setdefault(tree.component_of(path), []).append(path)
    return folders


def _manifests(tree: Tree, ecosystem: str, path: str) -> Iterator[Manifest]:
    for reader in _readers(ecosystem):
        if matcher(reader.patterns)(path) and (reading := tree.read(path, reader)) is not None:
            yield reader.resolve(tree, path, reading)


def _readers(ecosystem: str) -> "list[ManifestReader[Any]]":
    from repomesh_scanner.readers.packages.catalog import READERS
    from repomesh_scanner.readers.packages.manifests import ManifestReader

    return [r for r in READERS if isinstance(r, ManifestReader) and r.ecosystem == ecosystem]
