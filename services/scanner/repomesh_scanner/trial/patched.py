"""A commit with a unified diff applied to it, in memory."""

import codecs
import io
import re
from dataclasses import replace

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from graphcore.identity.hashes import blob_id
from repomesh_scanner.sources import Listing, Source, SourceError, shown_path

_NO_FILE = "/dev/null"
# Git writes a/ and b/, or with `diff.mnemonicPrefix` another pair of letters.
_PREFIX = re.compile("^[abciow]/")


class PatchedSource:
    def __init__(self, base: Source, diff: str) -> None:
        self._base = base
        listing = base.listing()
        self._sizes = dict(listing.sizes)
        self._edited: dict[str, bytes] = {}
        for file in _parsed(diff):
            if not (file.is_symlink or file.is_submodule):
                self._apply(file, listing)
        blobs = {path: listing.blobs[path] for path in listing.blobs.keys() & self._sizes.keys()}
        blobs |= {path: blob_id(content) for path, content in self._edited.items()}
        self._listing = replace(listing, sizes=self._sizes, commit=None, blobs=blobs)

    def _apply(self, file: PatchedFile, base: Listing) -> None:
        old, new = _path(file.source_file), _path(file.target_file)
        if old and old not in base.sizes:
            raise SourceError(f"the diff changes {old}, which its base commit does not have")
        if new and (new in self._edited or (not old and new in self._sizes)):
            raise SourceError(f"the diff adds or changes {new}, which is there already")
        if old and old not in self._edited and "\ncopy from " not in str(file.patch_info):
            self._sizes.pop(old, None)
        if new:
            # A binary change has no lines. As git would have it, the file is then not text.
            content = b"\0" if file.is_binary_file else _patched(self._content(old), file, new)
            self._edited[new], self._sizes[new] = content, len(content)

    def _content(self, path: str | None) -> bytes:
        try:
            return self._base.content(path) if path else b""
        except OSError as error:
            raise SourceError(f"{path} cannot be read at the base: {error.strerror}") from error

    def listing(self) -> Listing:
        return self._listing

    def blob_id(self, path: str) -> str:
        return blob_id(self._edited[path]) if path in self._edited else self._base.blob_id(path)

    def content(self, path: str) -> bytes:
        if path not in self._sizes:
            raise KeyError(path)
        return self._edited[path] if path in self._edited else self._base.content(path)

    def close(self) -> None:
        """The base belongs to whoever opened it."""


def _parsed(diff: str) -> PatchSet:
    lines = diff.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n") + "\n"
    try:
        files = PatchSet(io.StringIO(lines, newline="\n"))
    except UnidiffParseError as error:
        raise SourceError(f"the diff is damaged: {str(error).strip()[:200]}") from error
    if not files:
        raise SourceError("the diff names no file. Give the output of `git diff BASE`")
    return files


def _path(written: str) -> str | None:
    if written.startswith('"'):
        # Git quotes an unusual name as C does, byte by byte.
        written = shown_path(codecs.decode(written[1:-1], "unicode_escape").encode("latin-1"))
    path = _PREFIX.sub("", written)
    if written != _NO_FILE and {"", ".", ".."} & set(path.split("/")):
        raise SourceError(f"the diff names {path[:200]}, which is not a path in a repository")
    return None if written == _NO_FILE else path


def _patched(content: bytes, file: PatchedFile, path: str) -> bytes:
    lines = io.BytesIO(content).readlines()
    result: list[bytes] = []
    position = 0
    for hunk in file:
        # A hunk that only adds is numbered by the line before it.
        start = hunk.source_start - bool(hunk.source_length)
        had = [_bare(line.decode(errors="replace")) for line in lines[start:][: hunk.source_length]]
        wanted = [_bare(line.value) for line in hunk.source_lines()]
        if not position <= start <= len(lines) or had != wanted:
            raise SourceError(
                f"the diff does not apply to {path} at line {hunk.source_start}. "
                "See that `base` is the commit that it was made against"
            )
        result += lines[position:start]
        result += (line.value.encode() for line in hunk.target_lines())
        position = start + hunk.source_length
    return b"".join([*result, *lines[position:]])


def _bare(line: str) -> str:
    return line.removeprefix("\ufeff").rstrip("\r\n")
