"""What a manifest says, in the same terms for every ecosystem."""

import re

from msgspec import Struct

from graphcore.facts import Blind
from graphcore.identity.urls import canonical_url
from graphcore.vocabulary import Scope
from repomesh_scanner.regexes import regex


class Requirement(Struct, frozen=True, omit_defaults=True):
    # The published name. It is empty where a manifest gives only a URL or a path.
    name: str
    line: int
    # The constraint as written, or the git ref.
    version: str | None = None
    scope: Scope = Scope.RUNTIME
    # The name under which the consumer's code knows it, where that differs.
    alias: str | None = None
    # The canonical URL of the repository that it is taken from, and the folder there.
    url: str | None = None
    folder: str | None = None
    # Taken from this repository. `path` is relative to the manifest in a reading, and to the
    # repository's root once resolved.
    local: bool = False
    path: str | None = None
    # The version that a lock file holds it at.
    locked: str | None = None
    # Set when inherited: the file that holds `line`.
    inherited_from: str | None = None


class Manifest(Struct, frozen=True, omit_defaults=True):
    name: str | None = None
    line: int = 1
    version: str | None = None
    source_url: str | None = None
    private: bool = False
    requires: tuple[Requirement, ...] = ()
    blind: tuple[Blind, ...] = ()
    # Further names that it is published under, such as Gradle plugin ids.
    other_names: tuple[str, ...] = ()


class Package(Struct, frozen=True, omit_defaults=True):
    """All that the manifests of one ecosystem say of one folder.

    It has no lines and no locked versions, so changing those relinks no file that asks for this.
    """

    folder: str
    name: str | None
    version: str | None
    private: bool
    requires: tuple[Requirement, ...]


_TEST_GROUP = regex(r"(?:^|[\W_])(?:test(?:s|ing)?|e2e|cov(?:erage)?)(?:$|[\W_])", re.I)
_DEV_GROUP = regex(
    r"(?:^|[\W_])(?:dev(?:el(?:op(?:ment)?)?)?|docs?|lint(?:ing)?|typing|mypy|ci|local)(?:$|[\W_])",
    re.I,
)


def scope_of_group(name: str, otherwise: Scope) -> Scope:
    """The scope that the name of a group, an extra or a file suggests."""
    if _TEST_GROUP.search(name):
        return Scope.TEST
    return Scope.DEV if _DEV_GROUP.search(name) else otherwise


def first_url(*spellings: str | None) -> str | None:
    """The first of these that is the URL of a repository, in canonical form."""
    return next(filter(None, map(canonical_url, filter(None, spellings))), None)


def archived_url(address: str) -> str | None:
    """The repository behind a link to a git host's archive or release. None for other downloads."""
    address = address.replace("//codeload.github.com/", "//github.com/")
    found = re.match(r"(.+?)/(-/)?(archive|releases/download|tarball|zipball|tar\.gz)/", address)
    return canonical_url(found[1]) if found and found[1].count("/") > 3 else None
