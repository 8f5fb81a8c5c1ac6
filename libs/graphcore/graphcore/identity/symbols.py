"""The keys on which a use of a symbol is joined to its definition in another package.

A key holds the ecosystem and the import path, and no package name: in Python, Java and C# an
import does not say which package it comes from. Names are joined by dots. Where the name of a
module may hold dots itself, `#` ends it: `github.com/acme/log#Logger.Print`.
"""

import re
import zlib
from collections.abc import Sequence

from graphcore.identity.keys import Ecosystem

_PREFIX = "__shared__"
# Starts the import path of a name that may come from any of several namespaces or bases.
ANYWHERE = "*"

_MARKING_MODULES = (Ecosystem.NPM, Ecosystem.GO)
_DOTTED = (
    Ecosystem.PYPI,
    Ecosystem.MAVEN,
    Ecosystem.NUGET,
    Ecosystem.CARGO,
    Ecosystem.GEM,
    Ecosystem.COMPOSER,
)
_NAMED_LIKE_CLASS = (Ecosystem.MAVEN, Ecosystem.NUGET)
_CONSTRUCTORS: dict[str, list[str]] = {
    Ecosystem.PYPI: ["__init__"],
    Ecosystem.NPM: ["constructor"],
    Ecosystem.GEM: ["initialize"],
    Ecosystem.COMPOSER: ["__construct"],
}


def symbol_key(ecosystem: Ecosystem | str, import_path: str) -> str:
    return f"{_PREFIX}{ecosystem}__{import_path}"


def split_symbol_key(key: str) -> tuple[str, str]:
    """The ecosystem and the import path in a symbol's key."""
    ecosystem, _, import_path = key.removeprefix(_PREFIX).partition("__")
    return ecosystem, import_path


def readable(key: str) -> str:
    """Any key as it is shown to people: that of a symbol as its import path."""
    return (
        known_part(split_symbol_key(key)[1]).replace("#", ".").rstrip(".")
        if key.startswith(_PREFIX)
        else key
    )


def requirement_key(package_key: str) -> str:
    """The key under which a component declares that it requires a package."""
    return f"requires:{package_key}"


def anywhere_in(prefixes: Sequence[str]) -> str:
    """`ANYWHERE`, marked so that one name's uses with different candidates have different keys."""
    return f"{ANYWHERE}{zlib.crc32(' '.join(prefixes).encode()):08x}"


def on_any_receiver(name: str) -> str:
    """The import path of an extension method for callers whose receiver's type is not known."""
    return f"this.{name}"


def known_part(import_path: str) -> str:
    """An import path without what `anywhere_in` starts it with."""
    return import_path.partition(".")[2] if import_path.startswith(ANYWHERE) else import_path


def dotted(prefix: str, name: str) -> str:
    """The import path of a member."""
    return f"{prefix}.{name}" if prefix and name and prefix[-1] != "#" else prefix + name


def split_import_path(import_path: str) -> list[str]:
    """The parts that `dotted` joins into this path."""
    module, mark, names = import_path.rpartition("#")
    return [part for part in (module + mark, *names.split(".")) if part]


def keys_for(typed: str) -> list[str]:
    """Every key that a name may have, as people type it: with no `#`, or with `::` for dots."""
    name = spoken(typed)
    # Only after its last slash can a module's name end.
    ends = [found.start() for found in re.finditer(r"\.(?!.*/)", name)]
    paths = [*(f"{name[:end]}#{name[end + 1 :]}" for end in ends), f"{name}#"]
    return [
        *(symbol_key(ecosystem, path) for ecosystem in _MARKING_MODULES for path in paths),
        *(symbol_key(ecosystem, name) for ecosystem in _DOTTED),
    ]


def spoken(import_path: str) -> str:
    """An import path or a name as people type it, whatever their language's separator."""
    return re.sub(r"::|[#\\]", ".", import_path).strip(".")


def constructor_keys(key: str) -> list[str]:
    """The keys that the constructor of a class may have."""
    ecosystem, import_path = split_symbol_key(key)
    own_name = split_import_path(import_path)[-1:] if ecosystem in _NAMED_LIKE_CLASS else []
    names = _CONSTRUCTORS.get(ecosystem, own_name)
    return [symbol_key(ecosystem, dotted(import_path, name)) for name in names]
