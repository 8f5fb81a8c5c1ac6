"""Files that a command is given, and files that it writes."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from graphcore.errors import RepomeshError


def read_limited(path: Path, limit: int) -> bytes:
    content = bytearray()
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # In pieces: a pipe has no size, and one read would set aside memory for the whole limit.
        while size <= limit and (piece := file.read(2**20)):
            content += piece
            size = len(content)
    if size > limit:
        raise RepomeshError(f"{path} is over the limit of {limit >> 20:,} MiB.")
    return bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the path's place only once it is whole."""
    with tempfile.NamedTemporaryFile(
        dir=path.parent, prefix=f".{path.name}.", delete=False
    ) as file:
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)
