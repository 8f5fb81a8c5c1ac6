"""The calls that the scripts inside a web page or its template make, and Blazor's C#."""

import dataclasses
import re
from typing import TypeVar, cast

from msgspec.structs import replace

from graphcore.facts import FileFacts
from graphcore.vocabulary import Via
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, Unreadable, decode_text
from repomesh_scanner.regexes import regex

T = TypeVar("T")

EXTENSIONS = "html htm gohtml ejs hbs handlebars njk jinja j2 twig erb jsp ftl ftlh cshtml"
_REQUEST = regex(r"\bfetch\(|axios|XMLHttpRequest|\$http|(\$|jQuery)\.(ajax|get|post)")
_RAZOR_CODE = regex(r"(?m)^[ \t]*@(?:code|functions)\s*\{")
_RAZOR_INJECTION = regex(r"(?m)^[ \t]*@inject ([^\r\n;]+)")


class _Page:
    """A repository of one page. Pages define nothing for other files, so they are no sources."""

    url = ""
    component_patterns: tuple[str, ...] = ()

    def __init__(self, name: str, content: bytes) -> None:
        self.paths = [name]
        self.one_line: set[str] = set()
        self._content = content
        self._readings: dict[object, object] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.paths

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
    # Under this name the page is a single-file component, of which only the scripts are read.
    return _calls_in("page.vue", content)


def _read_razor(content: bytes) -> FileFacts:
    """A component is a class: its injections are fields, and its code block has the rest."""
    source = decode_text(content)
    code = _RAZOR_CODE.search(source)
    if not code or not re.search("Http|HubConnection", source):
        return FileFacts()
    fields = "".join(f"{each};" for each in _RAZOR_INJECTION.findall(source))
    markup = "\n" * source.count("\n", 0, code.end())
    return _calls_in("Page.cs", f"class Page {{{fields}{markup}{source[code.end() :]}".encode())


def _calls_in(name: str, content: bytes) -> FileFacts:
    from repomesh_scanner.frameworks.placing import facts_in

    found = facts_in(Tree(_Page(name, content)), name)
    uses = (replace(use, symbol=None) for use in found.uses if use.via is Via.HTTP)
    return FileFacts(uses=tuple(uses), blind=found.blind)


READER = Reader(
    name="frameworks.pages",
    patterns=tuple(f"*.{extension}" for extension in EXTENSIONS.split()),
    model=FileFacts,
    read=_read,
    link=lambda _tree, _path, facts: facts,
    isolated=True,
    production_only=True,
)
RAZOR_READER = dataclasses.replace(
    READER, name="frameworks.razor", patterns=("*.razor",), read=_read_razor
)
