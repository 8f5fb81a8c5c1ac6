"""Downloaded blobs, held for one scan in a file that has no name."""

import os
import tarfile
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from graphcore.hosts.model import Entry, Tree
from graphcore.identity.hashes import blob_id
from repomesh_scanner.sources import shown_path


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}

    def __contains__(self, blob: str) -> bool:
        return blob in self._places

    def add(self, blob: str, content: bytes) -> None:
        if blob not in self._places:
            start = self._file.tell()
            if self._file.write(content) != len(content):
                raise OSError("the disk for temporary files is full")
            self._places[blob] = len(content), start

    def get(self, blob: str) -> bytes | None:
        place = self._places.get(blob)
        return None if place is None else os.pread(self._file.fileno(), *place)

    def unpack(self, archive: IO[bytes], tree: Tree, limit_of: Callable[[str], int]) -> None:
        """Take the files that are what the tree says. An archive that breaks off gives fewer."""
        archive.seek(0)
        with (
            suppress(tarfile.TarError, EOFError, zlib.error),
            tarfile.open(fileobj=archive, mode="r|*", encoding="utf-8") as members,
        ):
            for member in members:
                # Every host puts one folder on top.
                path = shown_path(member.name.encode(errors="surrogateescape")).partition("/")[2]
                entry = tree.entries.get(path)
                if entry is None or not member.isreg() or member.size > limit_of(path):
                    continue
                file = members.extractfile(member)
                if file and blob_id(content := file.read()) == entry.blob_id:
                    self.add(entry.blob_id, content)
                    tree.entries[path] = Entry(entry.blob_id, member.size)

    def close(self) -> None:
        self._file.close()
