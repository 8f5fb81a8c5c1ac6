"""Whether a word stands where a call, a base or an assignment could. Most are only names.

The text around a word can spare the parsing of a file, and never shows that there is one.
"""

import re
from collections.abc import Iterator

from repomesh_scanner.code.languages import language_of
from repomesh_scanner.evaluator.mentions import code_of
from repomesh_scanner.linking.tree import Tree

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
_AFTER_A_TARGET = re.compile(rb"""(?:[\s"'\])}]*|,[^\n=;]*)[-+|?&*/%^]{0,2}=(?!=)""")
# Go's `Scan(&config.Host)`.
_ADDRESS_OF = re.compile(rb"&[\w.]*\Z")
_HEADER = re.compile(rb"\b(?:class|interface|record|struct|extends|implements)\b|\}[\s\[\]]*[>,]")
_WITH_HEADERS = ("java", "csharp", "javascript", "typescript", "tsx")


def may_call(tree: Tree, path: str, *words: str) -> bool:
    after = _AFTER_A_CALLEE.get(language_of(path).name)
    code = tree.parsed(path, code_of) if after else None
    return not (after and code) or any(
        after.match(code, end) or _follows(_NEEDS_NO_BRACKETS, code, start)
        for word in words
        for start, end in _places(word.encode(), code)
    )


def may_extend(tree: Tree, path: str, *words: str) -> bool:
    code = tree.parsed(path, code_of) if language_of(path).name in _WITH_HEADERS else None
    return not code or any(
        _is_in_a_header(code, start) or _follows(_NEEDS_NO_BRACKETS, code, start)
        for word in words
        for start, _ in _places(word.encode(), code)
    )


def may_assign(tree: Tree, path: str, member: str) -> bool:
    code = tree.parsed(path, code_of) if language_of(path).name in (*_WITH_HEADERS, "go") else None
    return not code or any(
        _AFTER_A_TARGET.match(code, end) or _follows(_ADDRESS_OF, code, start)
        for start, end in _places(member.encode(), code)
    )


def _follows(pattern: re.Pattern[bytes], code: bytes, at: int) -> bool:
    return bool(pattern.search(code, max(at - 200, 0), at))


def _places(word: bytes, code: bytes) -> Iterator[tuple[int, int]]:
    end = 0
    while word and (start := code.find(word, end)) >= 0:
        end = start + len(word)
        if not code[start - 1 : start].isalnum() and not code[end : end + 1].isalnum():
            yield start, end


def _is_in_a_header(code: bytes, at: int) -> bool:
    """After a type's keyword, and before its body. A type argument may hold braces of its own."""
    earliest = max(at - _LOOK_BACK, 0)
    start = max(code.rfind(b"{", earliest, at), code.rfind(b";", earliest, at))
    return start < 0 < earliest or bool(_HEADER.search(code, max(start, 0), at))
