"""A definition's signature and the first sentence of its doc comment."""

import re

from graphcore.facts.redaction import redacted

MAX_SIGNATURE = 400
# A function's is compared parameter by parameter, so it is kept whole.
MAX_FUNCTION_SIGNATURE = 4000
MAX_DOC = 200
_MAX_COMMENT_LINES = 80
_MAX_COMMENT_BYTES = 4000

_COMMENT_STARTS = (b"//", b"/*", b"*", b"# ", b"##")
_ATTRIBUTE_STARTS = (b"@", b"#[", b"[")
_FIRST_BYTES = bytes(start[0] for start in _COMMENT_STARTS + _ATTRIBUTE_STARTS)
_FLAT = rb""""(?>[^"\\]|\\.)*+"|[^"()\[\]]"""
_NESTED = rb"(?>%s|[(\[](?>%s)*+[)\]])*+" % (_FLAT, _FLAT)
_ARGUMENTS = rb"(?>%s|[(\[]%s[)\]])*+" % (_FLAT, _NESTED)
_ATTRIBUTES = re.compile(
    rb"\A(?>(?:@(?!interface)[\w.:]++(?:\(%s\))?|#?\[%s\]|//.*)\s*+)++" % (_ARGUMENTS, _ARGUMENTS)
)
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
_HASH, _SLASH = b"#/"


def without_attributes(modifiers: bytes) -> bytes:
    return _ATTRIBUTES.sub(b"", modifiers) if modifiers and modifiers[0] in b"@#[" else modifiers


def signature(header: bytes, limit: int) -> str:
    header = header[: limit * 4]
    if _HASH in header or _SLASH in header:
        header = _COMMENTS.sub(rb"\1", header)
    text = b" ".join(header.split()).decode(errors="ignore")
    if '"' in text or "'" in text or "`" in text:
        text = redacted(text)
    return text.replace("( ", "(").replace(", )", ")").removesuffix("=>").rstrip(" :={;")[:limit]


def doc_string(literal: bytes) -> str:
    opening = _OPENING_QUOTES.match(literal)
    text = literal[opening.end() if opening else 0 : MAX_DOC * 4].decode(errors="ignore")
    return _first_sentence(text[:-3] + text[-3:].rstrip("\"'"))


def comment_above(lines: list[bytes], row: int) -> str:
    """The doc comment that ends just above a row, or above the attributes there."""
    if not row or not (above := lines[row - 1].lstrip()) or above[0] not in _FIRST_BYTES:
        return ""
    while row and lines[row - 1].lstrip().startswith(_ATTRIBUTE_STARTS):
        row -= 1
    start, limit = row, max(row - _MAX_COMMENT_LINES, 0)
    while start > limit and lines[start - 1].lstrip().startswith(_COMMENT_STARTS):
        start -= 1
        if lines[start].lstrip().startswith(b"/*"):
            break
    if start == row:
        return ""
    text = _MARKERS.sub(
        "", b"\n".join(lines[start:row])[:_MAX_COMMENT_BYTES].decode(errors="ignore")
    )
    return _first_sentence(_LINKS.sub(r"\1\2", text))


def _first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(text := f"\n{text.strip()}")
    sentence = " ".join(text[: end.end() if end else None].split())
    return redacted(sentence)[:MAX_DOC]
