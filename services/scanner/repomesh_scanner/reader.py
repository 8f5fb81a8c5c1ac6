"""The contract that every reader meets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

import webencodings
from msgspec import Struct

from graphcore.code.model import FileCode
from graphcore.facts import FileFacts

if TYPE_CHECKING:
    from repomesh_scanner.linking.tree import Tree

T = TypeVar("T")

MAX_FILE_BYTES = 5 * 2**20
# No reader's limit is lower, so none is loaded only to be asked about a smaller file.
LOWEST_LIMIT = 2**20
# The start of the name of each language's reader.
CODE_READER = "code."


class Unreadable(Struct, frozen=True):
    """Not an empty file: the facts of its last good reading must survive this.

    The reason is shown and stored, so it must not quote the file, which may hold a secret.
    """

    reason: str


class Linked(FileFacts, frozen=True, omit_defaults=True):
    """A file's facts, with its symbols and local edges if it has any."""

    code: FileCode | None = None


@dataclass(frozen=True, eq=False)
class Reader(Generic[T]):
    name: str
    # Globs for the end of a path, such as `go.mod`, `*.py` or `requirements/*.txt`.
    patterns: tuple[str, ...]
    # The type that `read` returns. msgspec must be able to store it: it is cached by blob id.
    model: type[T]
    # A pure function of the bytes. It does not know the path.
    read: Callable[[bytes], T | Unreadable]
    # Turns a reading into facts. It may consult the rest of the repository, through the tree only.
    link: Callable[["Tree", str, T], FileFacts]
    # Whether a file of this kind makes its folder a component.
    marks_component: bool = False
    # Whether `read` runs native code that may crash, and so only ever runs in a worker process.
    isolated: bool = False
    # Whether tests, examples and generated files have nothing to tell it.
    production_only: bool = False
    max_bytes: int = MAX_FILE_BYTES


def decode_text(content: bytes) -> str:
    """Plain text with `\\n` line ends, as UTF-8 unless a byte order mark says otherwise."""
    text: str = webencodings.decode(content, "utf-8")[0]
    return text.replace("\r\n" if "\n" in text else "\r", "\n") if "\r" in text else text
