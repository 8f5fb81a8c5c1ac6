"""Which files hold a word, known without parsing them. It narrows every search of a repository."""

import re
from array import array
from functools import lru_cache
from zlib import crc32

from repomesh_scanner.code.languages import production_sources
from repomesh_scanner.frameworks.readers import READER, Mentions
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.reader import decode_text

_WORD_BYTES = bytes(c if (chr(c).isalnum() and c < 128) or c == 95 else 32 for c in range(256))
# Whole lines of comment, and Python's docstrings. PHP's annotations stand in comments, and stay.
_PROSE = re.compile(
    rb"\n(?:[ \t]*(?://|/?\*+(?=\s)|# )(?![^\n]*(?:@[\w\\]+\(|\*/ *\S))[^\n]*"
    rb'|(?<=:\n)[ \t]+r?"""(?s:.*?)""")'
)


def words_of(content: bytes) -> tuple[bytes, set[bytes]]:
    """A file's code as UTF-8, and the distinct words in it."""
    source = _PROSE.sub(b"", decode_text(content).encode())
    return source, set(source.translate(_WORD_BYTES).split())


def hashed(words: set[bytes]) -> bytes:
    return array("I", sorted(map(crc32, words))).tobytes()


def mentions_of(tree: Tree, path: str) -> Mentions:
    return tree.read(path, READER) or Mentions()


def mentions(tree: Tree, path: str, word: str) -> bool:
    return _needle(word) in mentions_of(tree, path).hashes


@query
def files_mentioning(tree: Tree, family: str, word: str) -> list[str]:
    needle = _needle(word)
    return [path for path, hashes in _vocabulary(tree, family).items() if needle in hashes]


@query
def _vocabulary(tree: Tree, family: str) -> dict[str, bytes]:
    return {path: mentions_of(tree, path).hashes for path in production_sources(tree, family)}


@lru_cache(maxsize=4096)
def _needle(name: str) -> bytes:
    longest = max(re.split(r"\W", name, flags=re.ASCII), key=len)
    return hashed({longest.encode()})
