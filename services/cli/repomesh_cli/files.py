"""Files that a command is given, and files that it writes."""

import os
import shutil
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
    """A private file that takes the path's place only once it is whole.

    A link stays and its target is replaced. A pipe or a device is written to.
    """
    if path.exists() and not path.is_file():
        with path.open("wb") as stream, tempfile.TemporaryFile() as whole:
            yield whole
            whole.seek(0)
            shutil.copyfileobj(whole, stream)
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise RepomeshError(f"Cannot write {path}: {target.parent} is not a folder.")
    with tempfile.NamedTemporaryFile(
        dir=target.parent, prefix=f".{target.name}.", delete=False
    ) as file:
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
            Path(file.name).replace(target)
        finally:
            Path(file.name).unlink(missing_ok=True)
