"""Readers of package manifests: what a repository publishes and what it requires."""

from typing import Any

from repomesh_scanner.reader import Reader

READERS: tuple[Reader[Any], ...] = ()
