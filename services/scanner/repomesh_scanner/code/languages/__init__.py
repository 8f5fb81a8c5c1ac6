"""Every language, its reader, and the reading of any source file."""

from functools import lru_cache, partial
from typing import Any

from graphcore.facts import FileFacts
from graphcore.vocabulary import Role
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.languages import node_layout
from repomesh_scanner.code.languages.csharp import CSharp
from repomesh_scanner.code.languages.go import Go
from repomesh_scanner.code.languages.javascript import Component, JavaScript, Tsx, TypeScript
from repomesh_scanner.code.languages.jvm import Java, Kotlin
from repomesh_scanner.code.languages.php import Php
from repomesh_scanner.code.languages.python import Python
from repomesh_scanner.code.languages.ruby import Ruby
from repomesh_scanner.code.languages.rust import Rust
from repomesh_scanner.code.model import Reading
from repomesh_scanner.code.reading.syntax import read
from repomesh_scanner.linking.tree import Tree, kept_query
from repomesh_scanner.reader import CODE_READER, Reader
from repomesh_scanner.roles import role_of

MAX_SOURCE_BYTES = 2 * 2**20

LANGUAGES: tuple[Language, ...] = (
    Python(),
    JavaScript(),
    TypeScript(),
    Tsx(),
    Component(),
    Go(),
    Java(),
    Kotlin(),
    CSharp(),
    Rust(),
    Ruby(),
    Php(),
)
# The first language of each family speaks for it where no file is concerned.
FAMILIES = {language.family: language for language in reversed(LANGUAGES)}

_BY_EXTENSION = {
    p.removeprefix("*."): language for language in LANGUAGES for p in language.patterns
}
_NOTHING = Reading()


def _link(tree: Tree, path: str, reading: Reading) -> FileFacts:
    # Linking looks at other files through these readers, so it cannot be imported before them.
    from repomesh_scanner.code.link import link

    return link(tree, path, reading)


_READERS = {
    language: Reader(
        name=CODE_READER + language.name,
        patterns=language.patterns,
        model=Reading,
        read=partial(read, language),
        link=_link,
        isolated=True,
        max_bytes=MAX_SOURCE_BYTES,
    )
    for language in LANGUAGES
}
READERS: tuple[Reader[Any], ...] = (*_READERS.values(), node_layout.READER)


@lru_cache(maxsize=1 << 16)
def is_source(path: str) -> bool:
    """Whether a path is that of a source file that is read."""
    has_language = path.rpartition(".")[2] in _BY_EXTENSION
    return has_language and role_of(path) not in (Role.FIXTURE, Role.VENDORED)


def language_of(path: str) -> Language:
    return _BY_EXTENSION[path.rpartition(".")[2]]


def reading_of(tree: Tree, path: str) -> Reading:
    """A source file's reading. It is empty if the file is missing, unreadable or skipped."""
    return (is_source(path) and tree.read(path, _READERS[language_of(path)])) or _NOTHING


def sources_of(tree: Tree, family: str) -> list[str]:
    patterns = [p for language in LANGUAGES if language.family == family for p in language.patterns]
    return list(filter(is_source, tree.glob(*patterns)))


@kept_query(list[str])
def production_sources(tree: Tree, family: str) -> list[str]:
    return [path for path in sources_of(tree, family) if role_of(path) is Role.PRODUCTION]
