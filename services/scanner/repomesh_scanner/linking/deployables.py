"""Services that have a Dockerfile and no manifest, and are components all the same."""

import posixpath
import re
from collections.abc import Callable, Set

from graphcore.facts import ROOT
from repomesh_scanner.formats import dockerfile

_EXTENSIONS = "py js mjs ts go java kt scala cs rs rb php c cc cpp ex erl lua swift"
_SOURCES = tuple(f"*.{extension}" for extension in _EXTENSIONS.split())
# Go keeps only a service's entry point under `cmd`.
_NO_SERVICE = re.compile(r"(.*/)?(cmd(/.*)?|\.?docker(/.*)?|src|app|build|scripts)")


def deployable_folders(glob: Callable[..., tuple[str, ...]], packages: Set[str]) -> set[str]:
    """Those with source files, outside every package but that at the root of a monorepo."""
    if ROOT in packages and len(packages) < 3:
        return set()
    built = {posixpath.dirname(path) for path in glob(*dockerfile.PATTERNS)} - {""}
    found = {
        folder
        for folder in built - packages
        if not _NO_SERVICE.fullmatch(folder)
        and not any(above in packages or above in built for above in _with_parents(folder)[1:])
    }
    folders = {posixpath.dirname(path) for path in glob(*_SOURCES)} if found else set()
    # A folder that has source files only inside packages is just their build context.
    return {
        folder
        for chain in map(_with_parents, folders)
        if packages.isdisjoint(chain)
        for folder in found.intersection(chain)
    }


def _with_parents(folder: str) -> list[str]:
    names = folder.split("/")
    return ["/".join(names[:count]) for count in range(len(names), 0, -1)]
