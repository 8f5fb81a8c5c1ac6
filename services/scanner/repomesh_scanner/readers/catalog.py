"""Every reader, and the choice of readers for a path."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from graphcore.vocabulary import Role
from repomesh_scanner.code import languages
from repomesh_scanner.frameworks import readers as frameworks
from repomesh_scanner.frameworks.leads import readers as leads
from repomesh_scanner.patterns import extension_of, matcher
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers import infra, schemas
from repomesh_scanner.readers.deploy import readers as deploy
from repomesh_scanner.readers.packages import catalog as packages
from repomesh_scanner.roles import role_of

READERS: tuple[Reader[Any], ...] = (
    *packages.READERS,
    *schemas.READERS,
    *infra.READERS,
    *deploy.READERS,
    *languages.READERS,
    *frameworks.READERS,
    *leads.READERS,
)

BY_NAME = {reader.name: reader for reader in READERS}
COMPONENT_PATTERNS = tuple(p for r in READERS if r.marks_component for p in r.patterns)


_Test = Callable[[str], bool]


@lru_cache(maxsize=2**15)
def readers_for(path: str) -> tuple[Reader[Any], ...]:
    """Fixtures, which are often malformed on purpose, and vendored copies are not read."""
    name = path.rpartition("/")[2]
    usual, is_special, tests = _candidates(extension_of(name), "." in name)
    found = [reader for reader, test in tests if test(path)] if is_special(path) else usual
    if not found or (role := role_of(path)) in (Role.FIXTURE, Role.VENDORED):
        return ()
    return tuple(each for each in found if role is Role.PRODUCTION or not each.production_only)


@lru_cache(maxsize=1024)
def _candidates(
    extension: str, has_dot: bool
) -> tuple[list[Reader[Any]], _Test, list[tuple[Reader[Any], _Test]]]:
    """The readers of all files of an extension, a test for files with more, and each one's own."""
    everything = f"*.{extension}" if has_dot else None
    possible: dict[Reader[Any], list[str]] = {}
    for reader, pattern in _by_extension().get(extension, []) + _by_extension()["*"]:
        possible.setdefault(reader, []).append(pattern)
    special = {p for patterns in possible.values() for p in patterns} - {everything}
    return (
        [reader for reader in READERS if everything in possible.get(reader, ())],
        matcher(tuple(sorted(special))),
        [(reader, matcher(tuple(possible[reader]))) for reader in READERS if reader in possible],
    )


@cache
def _by_extension() -> dict[str, list[tuple[Reader[Any], str]]]:
    """Under `*` stand the patterns that leave the extension open."""
    found: dict[str, list[tuple[Reader[Any], str]]] = {}
    for reader in READERS:
        for pattern in reader.patterns:
            extension = extension_of(pattern)
            found.setdefault("*" if "*" in extension else extension, []).append((reader, pattern))
    return found
