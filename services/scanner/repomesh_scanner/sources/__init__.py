"""Where a repository's bytes come from. Nothing here runs scanned code or follows a symlink."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from graphcore.errors import RepomeshError


class SourceError(RepomeshError):
    """The repository cannot be read as a whole, so its stored facts stay."""


@dataclass
class Listing:
    # Regular files and their sizes.
    sizes: dict[str, int] = field(default_factory=dict)
    # Folders whose content is unknown, with the cause.
    unlisted: dict[str, str] = field(default_factory=dict)
    commit: str | None = None
    # The blob ids that are known without reading a file.
    blobs: dict[str, str] = field(default_factory=dict)


class Source(Protocol):
    """One state of a repository. A single file that cannot be had raises `OSError`."""

    def listing(self) -> Listing: ...
    def blob_id(self, path: str) -> str: ...
    def content(self, path: str) -> bytes: ...
    def close(self) -> None: ...


def contents_of(source: Source, paths: Iterable[str]) -> dict[str, bytes]:
    """Of those paths that a source has. It must have been listed."""
    found = {}
    for path in paths:
        with suppress(KeyError):
            found[path] = source.content(path)
    return found


def require_folder(path: Path) -> None:
    if not path.is_dir():
        raise RepomeshError(f"{path} is not a folder. Give a repository or a folder of them.")


def shown_path(raw: bytes) -> str:
    """A path as text. Bytes that are not UTF-8 are written as `\\xNN`."""
    return raw.decode("utf-8", "backslashreplace")
