"""The calls that the scripts inside a web page or its template make."""

import re
from typing import TypeVar, cast

from msgspec.structs import replace

from graphcore.facts import FileFacts
from graphcore.vocabulary import Via
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, Unreadable, decode_text

T = TypeVar("T")

_EXTENSIONS = "html htm gohtml ejs hbs handlebars njk jinja j2 twig erb jsp ftl ftlh cshtml"
_REQUEST = re.compile(r"\bfetch\(|axios|XMLHttpRequest|\$http|(\$|jQuery)\.(ajax|get|post)")
# Under this name the page is a single-file component, of which only the scripts are read.
_NAME = "page.vue"


class _Page:
    """A repository of one page. Pages define nothing for other files, so they are no sources."""

    url = ""
    component_patterns: tuple[str, ...] = ()

    def __init__(self, content: bytes) -> None:
        self.paths = [_NAME]
        self.one_line: set[str] = set()
        self._content = content
        self._readings: dict[object, object] = {}

    def __contains__(self, path: str) -> bool:
        return path == _NAME

    def content(self, path: str) -> bytes | None:
        return self._content if path in self else None

    def reading(self, path: str, reader: Reader[T]) -> T | None:
        if path not in self:
            return None
        if reader not in self._readings:
            self._readings[reader] = reader.read(self._content)
        found = cast("T | Unreadable", self._readings[reader])
        return None if isinstance(found, Unreadable) else found


def _read(content: bytes) -> FileFacts:
    source = decode_text(content)
    if "<script" not in source.lower() or not _REQUEST.search(source):
        return FileFacts()
    from repomesh_scanner.frameworks.placing import facts_in

    found = facts_in(Tree(_Page(content)), _NAME)
    uses = (replace(use, symbol=None) for use in found.uses if use.via is Via.HTTP)
    return FileFacts(uses=tuple(uses), blind=found.blind)


READER = Reader(
    name="frameworks.pages",
    patterns=tuple(f"*.{extension}" for extension in _EXTENSIONS.split()),
    model=FileFacts,
    read=_read,
    link=lambda _tree, _path, facts: facts,
    isolated=True,
    production_only=True,
)
