"""Find PostgreSQL's programs."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from graphcore.errors import RepomeshError
from repomesh_cli.embedded import conda

OLDEST_MAJOR = 15
FETCHED_MAJOR = 17

_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)


def find_programs(configured: Path | None, major: int | None) -> Path:
    """The `bin` folder of a PostgreSQL for a store of this major version, or for a new one."""
    for folder in [configured] if configured else _candidates():
        found = _major_of(folder)
        if found and (found == major if major else found >= OLDEST_MAJOR):
            return folder
    if configured:
        wanted = major or f"{OLDEST_MAJOR} or later"
        raise RepomeshError(f"REPOMESH_POSTGRES_BIN ({configured}) holds no PostgreSQL {wanted}.")
    major = major or FETCHED_MAJOR
    try:
        return conda.fetch(f"postgresql-{major}", f"postgresql {major}.*")
    except (RepomeshError, OSError) as error:
        raise RepomeshError(
            f"{error}\nInstall PostgreSQL {major}, or set REPOMESH_DATABASE_URL to a server."
        ) from error


def _candidates() -> Iterator[Path]:
    for pattern in _USUAL_PLACES:
        yield from sorted(Path("/").glob(pattern), reverse=True)
    yield from conda.installed("postgresql-*")
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve().parent


def _major_of(folder: Path) -> int | None:
    if not all(shutil.which(name, path=folder) for name in ("postgres", "initdb")):
        return None
    # Most installations say it in their path, which saves starting a process.
    found = re.search(r"(?:postgresql|pgsql)[-/@](\d+)/bin$", str(folder))
    if not found:
        version = subprocess.run([folder / "postgres", "-V"], capture_output=True, text=True)
        found = re.search(r"\(PostgreSQL\) (\d+)", version.stdout)
    return int(found[1]) if found else None
