"""Lock files. They state no dependency, only the version that a manifest's entry is held at."""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from graphcore.identity.keys import Ecosystem, package_key
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.toml import load_toml
from repomesh_scanner.formats.yaml import parse_yaml
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.packages.manifests import supporting_reader
from repomesh_scanner.readers.packages.model import Manifest
from repomesh_scanner.regexes import regex

MAX_LOCK_BYTES = 50 * 2**20

_VERSION = regex(r"v?\d[\w.+!-]*|dev-[\w./-]+")
_YARN_ENTRY = regex(r'^([^\s#].*):\n(?: .*+\n)*?[ ]{2}version:? "?([^"\n]+)', re.MULTILINE)
_GEM_SPEC = regex(r"^ {4}(\S+) \(([^-)]+)", re.MULTILINE)


class Lock(Struct, frozen=True, omit_defaults=True):
    # By `MEMBER NAME`, `NAME@CONSTRAINT` or `NAME`: as exactly as the format says whose it is.
    versions: dict[str, str] = {}
    # The folders and names of the packages below it that it covers. None if it does not say.
    members: tuple[str, ...] | None = ()


def with_locked(tree: Tree, ecosystem: Ecosystem, path: str, manifest: Manifest) -> Manifest:
    """A manifest with the versions from the nearest lock file that covers it."""
    for folder in folders_above(path):
        member = posixpath.relpath(folder_of(path), folder)
        owners = (member, _folded(ecosystem, manifest.name or ""))
        for reader in _LOCKS[ecosystem]:
            lock = tree.read(join(folder, reader.patterns[0]), reader)
            if lock and (member == "." or lock.members is None or {*owners} & {*lock.members}):
                return _locked(ecosystem, manifest, lock, owners)
    return manifest


def _locked(
    ecosystem: Ecosystem, manifest: Manifest, lock: Lock, owners: Iterable[str]
) -> Manifest:
    requires = []
    for requirement in manifest.requires:
        # npm's locks go by the alias, and the others by the published name.
        alias = requirement.alias if ecosystem is Ecosystem.NPM else None
        name = _folded(ecosystem, alias or requirement.name)
        constraint = f"{requirement.name}@{requirement.version}"
        keys = (*(f"{owner} {name}" for owner in owners), constraint, name)
        locked = (
            None if requirement.local else next(filter(None, map(lock.versions.get, keys)), None)
        )
        requires.append(replace(requirement, locked=locked))
    return replace(manifest, requires=tuple(requires))


def _folded(ecosystem: Ecosystem, name: str) -> str:
    return package_key(ecosystem, name).partition(":")[2]


def _lock(pairs: Iterable[tuple[str, str]], members: Iterable[str] | None = ()) -> Lock:
    """Only what looks like a version is kept: a URL in its place may hold a secret.

    A key with several versions, one for each platform, gets them all.
    """
    versions: dict[str, dict[str, None]] = {}
    for key, version in pairs:
        if _VERSION.fullmatch(version) and "://" not in key:
            versions.setdefault(key, {})[version] = None
    joined = {key: ", ".join(found) for key, found in versions.items()}
    return Lock(joined, None if members is None else tuple(members))


class _Entry(Struct):
    name: str = ""
    version: str = ""
    source: Any = None
    dependencies: Any = None


class _NpmLock(Struct):
    packages: dict[str, _Entry] = {}
    dependencies: dict[str, _Entry] = {}


class _ListLock(Struct, rename="kebab"):
    package: list[_Entry] = []
    packages: list[_Entry] = []
    packages_dev: list[_Entry] = []


def _typed(load: Callable[[], Any]) -> Any:
    try:
        return load()
    except (msgspec.MsgspecError, RecursionError):
        raise Malformed("not a valid lock file") from None


def _read_npm(content: bytes) -> Lock:
    lock = _typed(lambda: msgspec.json.decode(decode_text(content), type=_NpmLock))
    pairs = [] if lock.packages else [(name, e.version) for name, e in lock.dependencies.items()]
    for path, entry in lock.packages.items():
        owner, installed, name = path.partition("node_modules/")
        if installed and "node_modules/" not in name:
            pairs.append((f"{owner.rstrip('/')} {name}".strip(), entry.version))
    return _lock(pairs, (path for path in lock.packages if "node_modules/" not in path))


def _read_pnpm(content: bytes) -> Lock:
    # Direct dependencies come first. The tables after them are nearly all of the file.
    text = re.sub(r"(?m)^(?:packages|snapshots):\n(?>(?: .*)?\n)*+", "", decode_text(content))
    importers = {
        folder: importer
        for document in parse_yaml(text)
        for folder, importer in (document["importers"].mapping() or {".": document}).items()
    }
    pairs = (
        (f"{folder} {name}", re.split(r"[(_]", re.sub(r"^/?@?[^@(\d][^@(]*@", "", version))[0])
        for folder, importer in importers.items()
        for section in ("dependencies", "optionalDependencies", "devDependencies")
        for name, entry in importer[section].items()
        if (version := entry.text or entry["version"].text)
    )
    return _lock(pairs, importers)


def _read_yarn(content: bytes) -> Lock:
    pairs = (
        # `alias@npm:name@range` and `name@npm:range` both become `name@range`.
        (re.sub(r"^.+@npm:(?=.+@)|(?<=@)npm:", "", descriptor.strip(' "')), version)
        for descriptors, version in _YARN_ENTRY.findall(decode_text(content))
        for descriptor in descriptors.split(",")
    )
    return _lock(pairs, None)


def _toml_entries(content: bytes) -> list[_Entry]:
    entries: list[_Entry] = _typed(lambda: msgspec.convert(load_toml(content), _ListLock)).package
    return entries


def _read_python(content: bytes) -> Lock:
    entries = {(_folded(Ecosystem.PYPI, e.name), e.version): e for e in _toml_entries(content)}
    members = (
        name
        for (name, _), entry in entries.items()
        if isinstance(entry.source, dict) and entry.source.keys() & {"editable", "virtual"}
    )
    return _lock(entries, members)


def _read_cargo(content: bytes) -> Lock:
    entries = _toml_entries(content)
    pairs = [(_folded(Ecosystem.CARGO, entry.name), entry.version) for entry in entries]
    members = {_folded(Ecosystem.CARGO, e.name): e for e in entries if e.source is None}
    for member, entry in members.items():
        # Where several versions are locked, a dependency is written `name version`.
        for dependency in entry.dependencies if isinstance(entry.dependencies, list) else ():
            name, version, *_ = f"{dependency} ".split(" ")
            pairs.append((f"{member} {_folded(Ecosystem.CARGO, name)}", version))
    return _lock(pairs, members)


def _read_bundler(content: bytes) -> Lock:
    return _lock(_GEM_SPEC.findall(decode_text(content)))


def _read_composer(content: bytes) -> Lock:
    lock = _typed(lambda: msgspec.json.decode(decode_text(content), type=_ListLock))
    return _lock((e.name.lower(), e.version) for e in (*lock.packages, *lock.packages_dev))


def _reader(file: str, read: Callable[[bytes], Lock]) -> Reader[Lock]:
    return supporting_reader(file.lower(), (file,), Lock, read, MAX_LOCK_BYTES)


_LOCKS = {
    Ecosystem.NPM: (
        _reader("pnpm-lock.yaml", _read_pnpm),
        _reader("npm-shrinkwrap.json", _read_npm),
        _reader("package-lock.json", _read_npm),
        _reader("yarn.lock", _read_yarn),
    ),
    Ecosystem.PYPI: (_reader("uv.lock", _read_python), _reader("poetry.lock", _read_python)),
    Ecosystem.CARGO: (_reader("Cargo.lock", _read_cargo),),
    Ecosystem.GEM: (_reader("Gemfile.lock", _read_bundler), _reader("gems.locked", _read_bundler)),
    Ecosystem.COMPOSER: (_reader("composer.lock", _read_composer),),
}
READERS = tuple(reader for readers in _LOCKS.values() for reader in readers)
