"""The client wrappers that a repository names in `repomesh.toml`, as rules."""

from msgspec import Struct

from graphcore.facts import FileFacts
from graphcore.facts.secrets import without_secrets
from graphcore.facts.text import Text
from repomesh_scanner.formats import Malformed, or_unreadable
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.deploy.interpolation import placeholders
from repomesh_scanner.regexes import regex

_NAME = regex(r"[\w$@/-]+((\.|::|#|\\)[\w$-]+)*")
_KEYS = ("call", "url", "method", "base")


class Wrapper(Struct, frozen=True):
    # The function or method, with as much of its import path as tells it from others.
    call: str
    # The position or the keyword of the argument that holds the URL.
    url: str
    # A method in capitals, or else an argument. Empty for the one in the function's name.
    method: str
    base: Text


@or_unreadable
def read(content: bytes) -> list[Wrapper]:
    found = []
    listed = parse_toml(content)["clients"]
    for entry in listed.sequence() if listed else ():
        if any(key not in _KEYS for key, _ in entry.mapping().items()):
            raise Malformed(f"a client has only the keys {', '.join(_KEYS)}", entry.line)
        call, url, method, base = (entry[key].text or "" for key in _KEYS)
        if not _NAME.fullmatch(call):
            raise Malformed("a client's `call` must be the name of a function", entry.line)
        found.append(Wrapper(call, url or "0", method, without_secrets(placeholders(base))))
    return found


READER = Reader(
    "frameworks.wrappers", ("repomesh.toml",), list[Wrapper], read, lambda *_: FileFacts()
)
