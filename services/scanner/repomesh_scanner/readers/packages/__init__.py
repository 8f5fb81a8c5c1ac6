"""Readers of package manifests: what a repository publishes and what it requires."""

from typing import Any

from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.packages import cargo, go, npm, submodules
from repomesh_scanner.readers.packages.jvm import maven
from repomesh_scanner.readers.packages.python import readers as python

READERS: tuple[Reader[Any], ...] = (
    *npm.READERS,
    *python.READERS,
    *go.READERS,
    *maven.READERS,
    *cargo.READERS,
    *submodules.READERS,
)
