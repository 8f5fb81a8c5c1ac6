"""TOML. No parser of it reports positions, so a pass over the valid text finds the lines."""

import re

import tomli

from repomesh_scanner.formats import MAX_DEPTH, Malformed, too_deep
from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex

Path = tuple[str | int, ...]

_QUOTED = r""""(?>[^"\\\n]++|\\.)*+"|'[^'\n]*+'"""
_KEY_PART = regex(rf"[\w-]++|{_QUOTED}")
_KEY = re.compile(rf"(?>[ \t.]*+(?:{_KEY_PART.pattern}))++[ \t]*+(?:=|\]\]?)")
_SCALAR = re.compile(
    rf'(?s:"""(?>[^"\\]++|\\.|"(?!""))*+"{{3,5}}' rf"|'''.*?'{{3,5}})|{_QUOTED}|[^,\]}}#\n]++"
)
_BLANK = re.compile(r"(?>[\s,]++|#[^\n]*+)*+")


def parse_toml(content: bytes) -> Node:
    return _node(load_toml(content), (), _Locator(decode_text(content)).lines)


def load_toml(content: bytes) -> dict[str, object]:
    """Plain values, for a large file whose lines nobody needs."""
    try:
        return tomli.loads(decode_text(content))
    except tomli.TOMLDecodeError as error:
        # The message goes on to quote a key or a character.
        cause = re.split(r" [('\"]", error.msg)[0]
        raise Malformed(f"invalid TOML: {cause}", error.lineno) from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise Malformed("invalid TOML: a number is too long") from None


def _node(value: object, path: Path, lines: dict[Path, int]) -> Node:
    line = lines.get(path, 1)
    if isinstance(value, dict):
        return Node({key: _node(entry, (*path, key), lines) for key, entry in value.items()}, line)
    if isinstance(value, list):
        return Node([_node(entry, (*path, at), lines) for at, entry in enumerate(value)], line)
    return Node(str(value).lower() if isinstance(value, bool) else str(value), line)


class _Locator:
    """Finds the line on which each path of a valid document first appears."""

    def __init__(self, text: str) -> None:
        self.lines: dict[Path, int] = {}
        self._text, self._position, self._line = text, 0, 1
        self._last_index: dict[Path, int] = {}
        table: Path = ()
        while character := self._peek():
            if character == "[":
                table = self._header()
            else:
                self._value(self._key(table))

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._position)
        if found is None:
            raise Malformed("invalid TOML", self._line)
        self._position = found.end()
        self._line += found[0].count("\n")
        return found[0]

    def _peek(self) -> str:
        self._take(_BLANK)
        return self._text[self._position : self._position + 1]

    def _mark(self, path: Path) -> Path:
        if len(path) > MAX_DEPTH:
            raise too_deep(self._line)
        self.lines.setdefault(path, self._line)
        return path

    def _key(self, path: Path) -> Path:
        for part in _KEY_PART.findall(self._take(_KEY)):
            if path in self._last_index:
                path = (*path, self._last_index[path])
            name = tomli.loads(f"key = {part}")["key"] if "\\" in part else part.strip(part[0])
            path = self._mark((*path, name if part[0] in "'\"" else part))
        return path

    def _header(self) -> Path:
        is_array = self._text.startswith("[[", self._position)
        self._position += 1 + is_array
        path = self._key(())
        if not is_array:
            return path
        index = self._last_index[path] = self._last_index.get(path, -1) + 1
        return self._mark((*path, index))

    def _value(self, path: Path) -> None:
        opening = self._peek()
        if opening not in ("[", "{"):
            self._take(_SCALAR)
            return
        self._position += 1
        index = 0
        while self._peek() not in ("]", "}"):
            self._value(self._key(path) if opening == "{" else self._mark((*path, index)))
            index += 1
        self._position += 1
