"""Whether a word stands where a call or a base could. Most that start a rule are only names.

The text around a word can rule a site out, and never shows that there is one.
"""

import re
from collections.abc import Iterator

from repomesh_scanner.frameworks.rules import On

_LOOK_BACK = 1000
# An annotation or a construction needs no brackets.
_NEEDS_NO_BRACKETS = re.compile(rb"(?:@|\bnew\s)[\s\w.]*\Z")
_SCRIPT = rb"""[\s!)\]"'`]*(?:[(<`]|\?\.\s*[(<])"""
_AFTER_A_CALLEE = {
    "java": re.compile(rb"\s*\("),
    "python": re.compile(rb"""[\s)\]"']*\("""),
    # A struct's tag counts as a call.
    "go": re.compile(rb"""[\s)]*(?:[({\[]|:")"""),
    # So does an attribute, and `new()` is a call of the type that it is assigned to.
    "csharp": re.compile(rb"[\s!)]*[(<\],]|[^()]{0,200}\bnew\s*\("),
    **dict.fromkeys(("javascript", "typescript", "tsx"), re.compile(_SCRIPT)),
}
_HEADER = re.compile(rb"\b(?:class|interface|record|struct|extends|implements)\b|\}[\s\[\]]*[>,]")
_WITH_HEADERS = ("java", "csharp", "javascript", "typescript", "tsx")


def can_rule_out(language: str, on: On) -> bool:
    if on is On.BASE:
        return language in _WITH_HEADERS
    return on is On.CALL and language in _AFTER_A_CALLEE


def may_be_site(language: str, on: On, word: str, code: bytes) -> bool:
    for start, end in _places(word.encode(), code):
        if on is On.BASE:
            if _is_in_a_header(code, start):
                return True
        elif _AFTER_A_CALLEE[language].match(code, end):
            return True
        if _NEEDS_NO_BRACKETS.search(code, max(start - 200, 0), start):
            return True
    return False


def _places(word: bytes, code: bytes) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := code.find(word, end)) >= 0:
        end = start + len(word)
        if not code[start - 1 : start].isalnum() and not code[end : end + 1].isalnum():
            yield start, end


def _is_in_a_header(code: bytes, at: int) -> bool:
    """After a type's keyword, and before its body. A type argument may hold braces of its own."""
    earliest = max(at - _LOOK_BACK, 0)
    start = max(code.rfind(b"{", earliest, at), code.rfind(b";", earliest, at))
    return start < 0 < earliest or bool(_HEADER.search(code, max(start, 0), at))
