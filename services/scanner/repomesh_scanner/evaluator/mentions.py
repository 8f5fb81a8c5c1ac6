"""Which files hold a word, known without parsing them. It narrows every search of a repository."""

import re
from array import array
from collections.abc import Callable
from functools import cached_property, lru_cache
from zlib import crc32

from msgspec import Struct

from repomesh_scanner.code.languages import production_sources
from repomesh_scanner.frameworks.readers import READER, Mentions
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.reader import decode_text

_GROUP = 16
_MAX_JUDGED_WORDS = 300_000
WORD_BYTES = bytes(c if (chr(c).isalnum() and c < 128) or c == 95 else 32 for c in range(256))
# Whole lines of comment, and Python's docstrings. PHP's annotations stand in comments, and stay.
_PROSE = re.compile(
    rb"\n(?:[ \t]*+(?://|/?\*+(?=\s)|# )(?>(?!@[\w\\]+\(|\*/ *\S)[@*]|[^\n@*]++)*+(?![^\n])"
    rb'|(?<=:\n)[ \t]+r?"""[^"]*+(?>"(?!"")[^"]*+)*+""")'
)


def code_of(content: bytes) -> bytes:
    return _PROSE.sub(b"", decode_text(content).encode())


def words_of(content: bytes) -> tuple[bytes, set[bytes]]:
    """A file's code as UTF-8, and the distinct words in it."""
    source = code_of(content)
    return source, set(source.translate(WORD_BYTES).split())


class Sieve:
    """The words that pass a test. Files share most of their words, so each is judged once."""

    def __init__(self, test: Callable[[bytes], object]) -> None:
        self._test = test
        self._judged: set[bytes] = set()
        self._passed: set[bytes] = set()

    def among(self, words: set[bytes]) -> set[bytes]:
        if len(self._judged) > _MAX_JUDGED_WORDS:
            self._judged.clear()
        new = words - self._judged
        self._passed.update(filter(self._test, new))
        self._judged |= new
        return words & self._passed


def hashed(words: set[bytes]) -> bytes:
    return array("I", sorted(map(crc32, words))).tobytes()


def mentions_of(tree: Tree, path: str) -> Mentions:
    return tree.read(path, READER) or Mentions()


def mentions(tree: Tree, path: str, word: str) -> bool:
    return _needle(word) in mentions_of(tree, path).hashes


def may_mention(tree: Tree, path: str, word: str) -> bool:
    """The words of a library's copy are not kept, so it may hold any."""
    return mentions_of(tree, path).is_a_copy or mentions(tree, path, word)


@query
def files_mentioning(tree: Tree, family: str, word: str) -> list[str]:
    needle = _needle(word)
    (number,) = array("I", needle)
    return [
        path
        for words, files in _vocabulary(tree, family).groups
        if number in words
        for path, hashes in files
        if needle in hashes
    ]


class _Vocabulary(Struct, dict=True):
    files: list[tuple[str, bytes]]

    @cached_property
    def groups(self) -> list[tuple[set[int], list[tuple[str, bytes]]]]:
        """Neighbouring files with all their words, so that a search passes over most at once."""
        groups = [self.files[at : at + _GROUP] for at in range(0, len(self.files), _GROUP)]
        return [(set(array("I", b"".join(h for _, h in files))), files) for files in groups]


@query
def _vocabulary(tree: Tree, family: str) -> _Vocabulary:
    paths = production_sources(tree, family)
    return _Vocabulary([(path, mentions_of(tree, path).hashes) for path in paths])


@lru_cache(maxsize=4096)
def _needle(name: str) -> bytes:
    longest = max(re.split(r"\W", name, flags=re.ASCII), key=len)
    return hashed({longest.encode()})
