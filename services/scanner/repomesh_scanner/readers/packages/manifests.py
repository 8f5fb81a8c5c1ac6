"""Turn a manifest of any ecosystem into facts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from msgspec.structs import replace

from graphcore.facts import Blind, Detail, FileFacts, Provide, Use
from graphcore.facts.packages import Published, Required
from graphcore.identity.keys import PUBLISHED, Ecosystem, package_key, repo_key
from graphcore.identity.symbols import requirement_key
from graphcore.vocabulary import Role, Scope, Via
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.linking.tree import Tree, folder_of, join
from repomesh_scanner.reader import MAX_FILE_BYTES, Reader
from repomesh_scanner.readers.packages.model import Manifest, Requirement
from repomesh_scanner.roles import role_of

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ManifestReader(Reader[T]):
    ecosystem: Ecosystem = field(kw_only=True)
    # Completes a reading with what it inherits from the rest of the repository.
    resolve: Callable[[Tree, str, T], Manifest] = field(kw_only=True)


def manifest_reader(
    name: str,
    ecosystem: Ecosystem,
    patterns: tuple[str, ...],
    model: type[T],
    read: Callable[[bytes], T],
    resolve: Callable[[Tree, str, T], Manifest],
    *,
    marks_component: bool = True,
    isolated: bool = False,
) -> ManifestReader[T]:
    """A reader whose `read` may raise `Malformed`."""

    def link(tree: Tree, path: str, reading: T) -> FileFacts:
        return facts_of(ecosystem, path, resolve(tree, path, reading))

    return ManifestReader(
        name,
        patterns,
        model,
        or_unreadable(read),
        link,
        marks_component,
        isolated,
        ecosystem=ecosystem,
        resolve=resolve,
    )


def supporting_reader(
    name: str,
    patterns: tuple[str, ...],
    model: type[T],
    read: Callable[[bytes], T],
    max_bytes: int = MAX_FILE_BYTES,
) -> Reader[T]:
    """A reader of a file that states nothing by itself, and that manifests consult."""
    return Reader(name, patterns, model, or_unreadable(read), no_facts, max_bytes=max_bytes)


def no_facts(tree: Tree, path: str, reading: object) -> FileFacts:
    return FileFacts()


def standalone(tree: Tree, path: str, manifest: Manifest) -> Manifest:
    """`resolve` for a manifest that inherits nothing."""
    return replace(manifest, requires=tuple(placed(r, folder_of(path)) for r in manifest.requires))


def placed(requirement: Requirement, folder: str) -> Requirement:
    """Resolve a requirement's path from the folder of the file that gives it.

    A path that leaves the repository is a checkout of another one, which only its name can find.
    """
    if requirement.path is None:
        return requirement
    path = join(folder, requirement.path.replace("\\", "/"))
    if path.startswith(("..", "/", "~")) or ":" in path:
        return replace(requirement, path=None, local=False)
    return replace(requirement, path=path, local=True)


def redirected(requirement: Requirement, source: Requirement | None) -> Requirement:
    """The requirement, taken from where another entry says."""
    if source is None:
        return requirement
    name = source.name or requirement.name
    renamed = requirement.name if name != requirement.name else None
    return replace(
        source,
        name=name,
        alias=requirement.alias or renamed,
        version=source.version or requirement.version,
        line=requirement.line,
        scope=requirement.scope,
    )


def facts_of(ecosystem: Ecosystem, path: str, manifest: Manifest) -> FileFacts:
    own = (r for r in manifest.requires if r.inherited_from is None)
    return file_facts(
        uses_of(ecosystem, path, own), provides_of(ecosystem, manifest), manifest.blind
    )


def file_facts(
    uses: Sequence[Use], provides: Iterable[Provide] = (), blind: Iterable[Blind] = ()
) -> FileFacts:
    """Each use is also declared, for the resolver to tell which package an import means."""
    declared = (
        Provide(Via.DECLARATION, requirement_key(u.key), u.line, u.component, traits=u.traits)
        for u in uses
        if u.scope is not Scope.MANAGED and isinstance(u.traits, Required | None)
    )
    return FileFacts((*provides, *declared), tuple(uses), tuple(blind))


def provides_of(
    ecosystem: Ecosystem, manifest: Manifest, component: str = ""
) -> tuple[Provide, ...]:
    return tuple(
        Provide(
            Via.PACKAGE,
            package_key(ecosystem, name),
            manifest.line,
            component,
            version=manifest.version,
            buckets=(PUBLISHED,),
            traits=Published(manifest.source_url, manifest.private, name != manifest.name),
        )
        for name in (manifest.name, *manifest.other_names)
        if name
    )


def uses_of(
    ecosystem: Ecosystem, path: str, requires: Iterable[Requirement], component: str = ""
) -> tuple[Use, ...]:
    """The uses of the package whose manifest is at a path."""
    role = role_of(path)
    return tuple(
        Use(
            Via.PACKAGE,
            package_key(ecosystem, r.name) if r.name else repo_key(r.url or ""),
            r.line,
            component,
            version=r.version,
            scope=Scope.TEST if role is Role.TEST and r.scope.ships else r.scope,
            role=role,
            traits=Required(r.url, r.path or r.folder, r.local) if r.url or r.local else None,
            detail=Detail(locked=r.locked) if r.locked else None,
        )
        for r in requires
        if r.name or r.url
    )
