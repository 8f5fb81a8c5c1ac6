"""The keys on which uses are joined to providers."""

import re
from enum import StrEnum

# Filed under this bucket, a repository's packages can be listed without knowing their names.
PUBLISHED = "__published__"


class Ecosystem(StrEnum):
    NPM = "npm"
    PYPI = "pypi"
    GO = "go"
    MAVEN = "maven"
    CARGO = "cargo"
    NUGET = "nuget"
    GEM = "gem"
    COMPOSER = "composer"
    SWIFT = "swift"
    PUB = "pub"
    HEX = "hex"
    BAZEL = "bazel"
    CMAKE = "cmake"
    BUF = "buf"
    ANSIBLE = "ansible"


def package_key(ecosystem: Ecosystem, name: str) -> str:
    """`ecosystem:name`, with the name folded as that ecosystem's registry folds it."""
    match ecosystem:
        case Ecosystem.PYPI:
            name = re.sub(r"[-_.]+", "-", name).lower()
        case Ecosystem.CARGO:
            name = name.replace("_", "-").lower()
        case Ecosystem.NUGET | Ecosystem.COMPOSER | Ecosystem.SWIFT:
            name = name.lower()
    return f"{ecosystem}:{name}"


def package_keys(package: str) -> list[str]:
    """The keys that `[ECOSYSTEM:]NAME` may stand for."""
    family, name = split_key(package)
    if name and family in tuple(Ecosystem):
        return [package_key(Ecosystem(family), name)]
    return [package_key(ecosystem, package) for ecosystem in Ecosystem]


def split_key(key: str) -> tuple[str, str]:
    """The ecosystem (or other family, such as `repo`) and the name in a key."""
    family, _, name = key.partition(":")
    return family, name


def repo_key(url: str) -> str:
    """The key of a whole repository, from its canonical URL."""
    return f"repo:{url}"


def bare_name_key(name: str) -> str:
    """The key under which a repository is found by its last name alone."""
    return f"name:{_folded(re.split('[/:]', name)[-1])}"


def declared_name_key(name: str) -> str:
    """The key of an entry in a repository's `packageNames`, which holds in every ecosystem."""
    return f"declared:{_folded(name)}"


def _folded(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
