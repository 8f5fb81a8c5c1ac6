"""composer.json."""

from msgspec import Struct
from msgspec.structs import replace

from graphcore.identity.keys import Ecosystem
from graphcore.vocabulary import Scope
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.packages.locks import with_locked
from repomesh_scanner.readers.packages.manifests import manifest_reader
from repomesh_scanner.readers.packages.model import Manifest, Requirement, first_url

_VCS_TYPES = ("vcs", "git", "github", "gitlab", "bitbucket", "git-bitbucket")


class _Repository(Struct, frozen=True):
    url: str
    # The packages that it is stated to hold.
    names: tuple[str, ...]


def _read(content: bytes) -> Manifest:
    root = parse_json(content)
    root.mapping()
    repositories = _repositories(root["repositories"])
    requires = [
        Requirement(name, entry.line, entry.string(), scope)
        for section, scope in (("require", Scope.RUNTIME), ("require-dev", Scope.DEV))
        for name, entry in root[section].mapping().items()
        if "/" in name  # any other is PHP itself or an extension
    ]
    return Manifest(
        name=root["name"].string(),
        line=root["name"].line,
        version=root["version"].text,
        source_url=first_url(root["support"]["source"].text, root["homepage"].text),
        requires=tuple(replace(r, url=_source(r.name, requires, repositories)) for r in requires),
    )


def _repositories(node: Node) -> list[_Repository]:
    found = []
    for entry in (*node, *(value for _, value in node.items())):
        if entry["type"].text in _VCS_TYPES and (url := first_url(entry["url"].text)):
            found.append(_Repository(url, tuple(name.text or "" for name in entry["only"])))
        for package in entry["package"].one_or_many():
            if url := first_url(package["source"]["url"].text):
                found.append(_Repository(url, (package["name"].text or "",)))
    return found


def _source(name: str, requires: list[Requirement], repositories: list[_Repository]) -> str | None:
    """Composer asks each repository for its package's name. From here only the URL shows it."""
    last = name.lower().rpartition("/")[2]
    is_unique = sum(r.name.lower().endswith(f"/{last}") for r in requires) == 1
    for repository in repositories:
        ending = f"/{last if is_unique else name.lower()}"
        if name in repository.names or (not repository.names and repository.url.endswith(ending)):
            return repository.url
    return None


def _resolve(tree: Tree, path: str, manifest: Manifest) -> Manifest:
    return with_locked(tree, Ecosystem.COMPOSER, path, manifest)


READERS = (
    manifest_reader("composer", Ecosystem.COMPOSER, ("composer.json",), Manifest, _read, _resolve),
)
