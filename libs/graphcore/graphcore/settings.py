"""Settings that every process shares, read from `REPOMESH_*` variables.

They do without pydantic, so that a new store is begun before that is loaded.
"""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from graphcore.errors import RepomeshError


def _text(name: str) -> str | None:
    return os.environ.get(f"REPOMESH_{name}") or None


def _path(name: str) -> Path | None:
    """No shell stands between an agent's settings file and this process."""
    return Path(text).expanduser() if (text := _text(name)) else None


def _home() -> Path:
    data = os.environ.get("XDG_DATA_HOME")
    return _path("HOME") or (Path(data) if data else Path.home() / ".local/share") / "repomesh"


def _workers() -> int | None:
    if not (text := _text("WORKERS")):
        return None
    if not text.strip().isdecimal() or not int(text):
        raise RepomeshError("REPOMESH_WORKERS must be a whole number, 1 or more.")
    return int(text)


@dataclass(frozen=True)
class Settings:
    home: Path = field(default_factory=_home)
    database_url: str | None = field(default_factory=partial(_text, "DATABASE_URL"), repr=False)
    bus_url: str | None = field(default_factory=partial(_text, "BUS_URL"), repr=False)
    # The folder of the PostgreSQL programs that the embedded store runs. Found by itself if unset.
    postgres_bin: Path | None = field(default_factory=partial(_path, "POSTGRES_BIN"))
    # The organisation that local commands act in.
    organisation: str = field(default_factory=lambda: _text("ORGANISATION") or "default")
    # A server that questions and decisions go to instead of the store, and the token for it.
    url: str | None = field(default_factory=partial(_text, "URL"), repr=False)
    token: str | None = field(default_factory=partial(_text, "TOKEN"), repr=False)
    workers: int | None = field(default_factory=_workers)
