"""A definition's signature and the first sentence of its doc comment."""

import re
from typing import TYPE_CHECKING

from graphcore.facts.redaction import redacted

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SIGNATURE = 400
# A function's is compared parameter by parameter, so it is kept whole.
MAX_FUNCTION_SIGNATURE = 4000
MAX_DOC = 200
_MAX_COMMENT_LINES = 80
_MAX_COMMENT_BYTES = 4000

_DECORATORS = ("decorator", "attribute_item")
_COMMENT_STARTS = (b"//", b"/*", b"*", b"# ", "#\N{NO-BREAK SPACE}".encode(), b"##")
_ATTRIBUTE_STARTS = (b"@", b"#[", b"[")
_FIRST_BYTES = bytes(start[0] for start in _COMMENT_STARTS + _ATTRIBUTE_STARTS)
_FLAT = rb""""(?>[^"\\]|\\.)*+"|[^"()\[\]]"""
_NESTED = rb"(?>%s|[(\[](?>%s)*+[)\]])*+" % (_FLAT, _FLAT)
_ARGUMENTS = rb"(?>%s|[(\[]%s[)\]])*+" % (_FLAT, _NESTED)
# A run of attributes, annotations or decorators.
ATTRIBUTES = rb"(?>(?:@(?!interface)[\w.:]++(?:\(%s\))?|#?\[%s\]|//.*)\s*+)++" % (
    _ARGUMENTS,
    _ARGUMENTS,
)
_ATTRIBUTES = re.compile(rb"\A\f*+" + ATTRIBUTES)
_COMMENTS = re.compile(
    rb"""("(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+')"""
    rb"|/\*(?s:.*?)\*/|(?<=\s)(?://|#[ a-z]).*(?=\n)"
)
_MARKERS = re.compile(
    r"^[ \t]*(?:/\*+|//[/!]?|\*(?!/)|#+)|(?<!\*)\*++/"
    r"|</?(?:summary|p|para|c|code|inheritdoc)\b[^<>]*>",
    re.M,
)
_LINKS = re.compile(r'\{@\w+ ([^{}]*)\}|<\w+ \w+="([^"]*)" ?/>')
_OPENING_QUOTES = re.compile(rb"""\A[rRuU]?["']+""")
# A stop before a space, or a line's end before a blank line or a tag.
_SENTENCE_END = re.compile(
    r"[.!?\n](?:(?<!\n)(?=\s)|(?<=\n)(?=\s*(?:\n|@\w|<(?:param|returns|remarks))))"
)
# `in` finds a number among bytes much sooner than it finds bytes.
_HASH, _SLASH, _LINE_FEED = b"#/\n"


def start_with_decorators(node: "Node") -> int:
    """Where a definition starts, with the decorators and comments that stand before it."""
    while (before := node.prev_named_sibling) and (before.type in _DECORATORS or before.is_extra):
        node = before
    return node.start_byte


def without_attributes(modifiers: bytes) -> bytes:
    return _ATTRIBUTES.sub(b"", modifiers) if modifiers and modifiers[0] in b"@#[\f" else modifiers


def signature(header: bytes, limit: int) -> str:
    header = header[: limit * 4]
    if _HASH in header or _SLASH in header:
        header = _COMMENTS.sub(rb"\1", header)
    text = " ".join(header.decode(errors="ignore").split())
    if '"' in text or "'" in text or "`" in text:
        text = redacted(text)
    return text.replace("( ", "(").replace(", )", ")").removesuffix("=>").rstrip(" :={;")[:limit]


def doc_string(literal: bytes) -> str:
    opening = _OPENING_QUOTES.match(literal)
    text = literal[opening.end() if opening else 0 : MAX_DOC * 4].decode(errors="ignore")
    return _first_sentence(text[:-3] + text[-3:].rstrip("\"'"))


def comment_above(source: bytes, byte: int) -> str:
    """The doc comment that ends just above a byte's line, or above the attributes there."""
    lines: list[bytes] = []
    line_start = source.rfind(_LINE_FEED, 0, byte) + 1
    while line_start and len(lines) < _MAX_COMMENT_LINES:
        end = line_start - 1
        line_start = source.rfind(_LINE_FEED, 0, end) + 1
        line = source[line_start:end]
        if not (bare := line.lstrip()) or bare[0] not in _FIRST_BYTES:
            break
        if bare.startswith(_COMMENT_STARTS):
            lines.append(line)
            if bare.startswith(b"/*"):
                break
        elif lines or not bare.startswith(_ATTRIBUTE_STARTS):
            break
    if not lines:
        return ""
    text = _MARKERS.sub("", b"\n".join(lines[::-1])[:_MAX_COMMENT_BYTES].decode(errors="ignore"))
    return _first_sentence(_LINKS.sub(r"\1\2", text))


def _first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(text := f"\n{text.strip()}")
    sentence = " ".join(text[: end.end() if end else None].split())
    return redacted(sentence)[:MAX_DOC]
