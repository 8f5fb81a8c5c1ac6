"""JSON, with the comments and trailing commas that config files have."""

import json
from collections.abc import Iterator

from repomesh_scanner.formats import MAX_DEPTH, Malformed, too_deep
from repomesh_scanner.formats.node import Node
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex

# A string or comment may lack its end, so that no attempt to match one is ever repeated.
_STRING = r'"(?>[^"\\\n]++|\\.)*+"?'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_EXTENSION = regex(rf"({_STRING})|{_COMMENT}|,(?=(?>\s+|{_COMMENT})*+[\]}}])")
_START_OR_NEWLINE = regex(rf"{_STRING}|[\[{{\n]|[\w.+-]+")


def parse_json(content: bytes) -> Node:
    text = decode_text(content)
    try:
        try:
            value = _load(text)
        except json.JSONDecodeError:
            text = _EXTENSION.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
            value = _load(text)
    except json.JSONDecodeError as error:
        raise Malformed(f"invalid JSON: {error.msg.removesuffix(' at')}", error.lineno) from None
    except RecursionError:
        raise too_deep() from None
    return _node(value, _lines(text), 0)


def _load(text: str) -> object:
    return json.loads(
        text, object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str
    )


def _lines(text: str) -> Iterator[int]:
    """The line on which each key and each value starts."""
    line = 1
    for token in _START_OR_NEWLINE.findall(text):
        if token == "\n":
            line += 1
        else:
            yield line


def _node(value: object, lines: Iterator[int], depth: int) -> Node:
    line = next(lines)
    if isinstance(value, str):
        return Node(_storable(value), line)
    if depth > MAX_DEPTH:
        raise too_deep(line)
    if isinstance(value, list):
        return Node([_node(element, lines, depth + 1) for element in value], line)
    if isinstance(value, tuple):
        entries = {}
        for key, member in value:
            key_line = next(lines)
            entry = entries[_storable(key)] = _node(member, lines, depth + 1)
            entry.line = key_line
        return Node(entries, line)
    return Node(None if value is None else str(value).lower(), line)


def _storable(text: str) -> str:
    # JSON can escape half of a surrogate pair, which UTF-8 cannot hold.
    return text if text.isascii() else text.encode(errors="replace").decode()
