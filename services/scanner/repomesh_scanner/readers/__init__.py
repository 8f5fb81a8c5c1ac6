"""Every reader, and the choice of readers for a path."""

from functools import cache, lru_cache
from typing import Any

from graphcore.vocabulary import Role
from repomesh_scanner.code import languages
from repomesh_scanner.frameworks import readers as frameworks
from repomesh_scanner.patterns import matcher
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers import infra, packages, schemas
from repomesh_scanner.readers.deploy import readers as deploy
from repomesh_scanner.roles import role_of

READERS: tuple[Reader[Any], ...] = (
    *packages.READERS,
    *schemas.READERS,
    *infra.READERS,
    *deploy.READERS,
    *languages.READERS,
    *frameworks.READERS,
)

BY_NAME = {reader.name: reader for reader in READERS}
COMPONENT_PATTERNS = tuple(p for r in READERS if r.marks_component for p in r.patterns)


@lru_cache(maxsize=2**15)
def readers_for(path: str) -> tuple[Reader[Any], ...]:
    """Fixtures, which are often malformed on purpose, and vendored copies are not read."""
    if (role := role_of(path)) in (Role.FIXTURE, Role.VENDORED):
        return ()
    extension = path.rpartition("/")[2].rpartition(".")[2]
    return tuple(
        reader
        for reader in _candidates(extension)
        if matcher(reader.patterns)(path)
        and (role is Role.PRODUCTION or not reader.production_only)
    )


@cache
def _candidates(extension: str) -> tuple[Reader[Any], ...]:
    def may_match(pattern: str) -> bool:
        ending = pattern.rpartition("/")[2].rpartition(".")[2]
        return "*" in ending or ending == extension

    return tuple(reader for reader in READERS if any(map(may_match, reader.patterns)))
