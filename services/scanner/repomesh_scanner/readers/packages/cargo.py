"""Cargo.toml."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from graphcore.facts import Blind
from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.node import Node
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join
from repomesh_scanner.readers.packages.locks import with_locked
from repomesh_scanner.readers.packages.manifests import manifest_reader, placed, redirected
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url

_TABLES = {
    "dependencies": Scope.RUNTIME,
    "build-dependencies": Scope.BUILD,
    "build_dependencies": Scope.BUILD,
    "dev-dependencies": Scope.DEV,
    "dev_dependencies": Scope.DEV,
}
# The field of a `Manifest` that each inheritable key of `[package]` fills.
_INHERITABLE = {"version": "version", "repository": "source_url", "publish": "private"}


class CargoToml(Struct, frozen=True, omit_defaults=True):
    package: Manifest
    # What it marks with `workspace = true`.
    inherited_fields: tuple[str, ...] = ()
    inherited_requires: tuple[Requirement, ...] = ()
    workspace: Manifest | None = None
    workspace_folder: str | None = None
    patches: tuple[Requirement, ...] = ()


def _read(content: bytes) -> CargoToml:
    root = parse_toml(content)
    package, workspace = root["package"], root["workspace"]
    entries = list(_entries(root))
    own = [_requirement(*entry) for entry in entries if not entry[1]["workspace"].is_true]
    managed = [
        _requirement(key, entry, Scope.MANAGED)
        for key, entry in workspace["dependencies"].mapping().items()
    ]
    return CargoToml(
        _manifest(package, own),
        tuple(field for key, field in _INHERITABLE.items() if package[key]["workspace"].is_true),
        tuple(_requirement(*entry) for entry in entries if entry[1]["workspace"].is_true),
        _manifest(workspace["package"], managed) if workspace else None,
        package["workspace"].text,
        tuple(
            _requirement(key, entry, Scope.MANAGED)
            for registry in root["patch"].mapping().values()
            for key, entry in registry.mapping().items()
        ),
    )


def _manifest(package: Node, requires: list[Requirement]) -> Manifest:
    package.mapping()
    return Manifest(
        name=package["name"].string(),
        line=package["name"].line,
        version=package["version"].text,
        source_url=first_url(package["repository"].text),
        private=package["publish"].value in ("false", []),
        requires=tuple(requires),
    )


def _entries(root: Node) -> Iterator[tuple[str, Node, Scope]]:
    for parent in (root, *root["target"].mapping().values()):
        for table, scope in _TABLES.items():
            for key, entry in parent[table].mapping().items():
                is_optional = scope is Scope.RUNTIME and entry["optional"].is_true
                yield key, entry, Scope.OPTIONAL if is_optional else scope


def _requirement(key: str, entry: Node, scope: Scope) -> Requirement:
    ref = entry["tag"].text or entry["rev"].text or entry["branch"].text
    # With `package` set, the key is only a local alias for the published crate.
    name = entry["package"].string() or key
    return Requirement(
        name,
        entry.line,
        version=entry.text or ref or entry["version"].string(),
        scope=scope,
        alias=key if key != name else None,
        url=first_url(entry["git"].string()),
        path=entry["path"].string(),
    )


def _resolve(tree: Tree, path: str, reading: CargoToml) -> Manifest:
    root, top = _workspace_root(tree, path, reading)
    workspace = top.workspace or Manifest()
    shared = {r.alias or r.name: placed(r, root) for r in workspace.requires}
    patches = {patch.name: placed(patch, root) for patch in top.patches}
    requires = [placed(r, folder_of(path)) for r in reading.package.requires]
    requires += [redirected(r, shared.get(r.name)) for r in reading.inherited_requires]
    requires = [r if r.local else redirected(r, patches.get(r.name)) for r in requires]
    if reading.workspace:
        requires += shared.values()
    manifest = replace(
        reading.package,
        requires=tuple(requires),
        blind=tuple(
            Blind("no workspace defines this inherited dependency", requirement.line)
            for requirement in reading.inherited_requires
            if requirement.name not in shared
        ),
        **{field: getattr(workspace, field) for field in reading.inherited_fields},
    )
    return with_locked(tree, Ecosystem.CARGO, path, manifest)


def _workspace_root(tree: Tree, path: str, reading: CargoToml) -> tuple[str, CargoToml]:
    named = reading.workspace_folder
    for folder in [join(folder_of(path), named)] if named else folders_above(path):
        if (top := tree.read(join(folder, "Cargo.toml"), CARGO_TOML)) and top.workspace:
            return folder, top
    return folder_of(path), reading


CARGO_TOML = manifest_reader("cargo", Ecosystem.CARGO, ("Cargo.toml",), CargoToml, _read, _resolve)
READERS = (CARGO_TOML,)
