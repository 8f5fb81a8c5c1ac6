"""Whether a word stands where a call, a base or an assignment could. Most are only names.

The text around a word can spare the parsing of a file, and never shows that there is one.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator

from repomesh_scanner.code.languages import language_of
from repomesh_scanner.evaluator.mentions import code_of, mentions
from repomesh_scanner.linking.tree import Tree

# Of a language's name, a file's code, and the start and end of a word in it.
_Test = Callable[[str, bytes, int, int], bool]

_LOOK_BACK = 1000
_SCRIPTS = ("javascript", "typescript", "tsx")
_WITH_HEADERS = ("java", "csharp", *_SCRIPTS)

# An annotation or a construction needs no brackets, and an enum's constants construct it.
_NEEDS_NO_BRACKETS = re.compile(rb"(?:@|\bnew\s|\benum\s)[\s\w.]*\Z")
_SCRIPT = rb"""[\s!)\]"'`]*(?:[(<`]|\?\.\s*[(<])"""
_AFTER_A_CALLEE = {
    "java": re.compile(rb"\s*\("),
    "python": re.compile(rb"""[\s)\]"']*\("""),
    # A struct's tag counts as a call.
    "go": re.compile(rb"""[\s)]*(?:[({\[]|:")"""),
    # So does an attribute.
    "csharp": re.compile(rb"[\s!)]*(?:[(\],]|<[^;{}=]*>\s*[(\],])"),
    **dict.fromkeys(_SCRIPTS, re.compile(_SCRIPT)),
}
# C#'s `new()` is a call of the type that it is assigned to.
_IS_MADE_LATER = re.compile(rb"[^()]{0,200}\bnew\s*\(|\s*<[^;{}=]*>[^()]{0,200}\bnew\s*\(")
_SIGNATURE = rb"\b(?:public|protected|private|internal|void)\s[\w \t<>\[\],.?]*(?<=[ \t<])\Z"
_BEFORE_A_DEFINITION = {
    "java": re.compile(_SIGNATURE),
    # A function that is only handed to a thread counts as called.
    "python": re.compile(rb"\bclass \Z"),
    "go": re.compile(rb"\nfunc (?:\([^()]*\) )?\Z"),
    "csharp": re.compile(_SIGNATURE),
    **dict.fromkeys(_SCRIPTS, re.compile(rb"\b(?:function|class|interface|type) \Z")),
}

_AFTER_A_TARGET = re.compile(rb"""(?:[\s"'\])}]*|,[^\n=;]*)[-+|?&*/%^]{0,2}=(?!=)""")
# What `this` is given belongs to the class around it.
_BEFORE_A_MEMBER = re.compile(rb"""(?:(?<![^\w.]this)\.|["'`])\s*[$@#]?\Z""")
# Go's `Scan(&config.Host)`.
_ADDRESS_OF = re.compile(rb"&[\w.]*\Z")
_END_OF_A_RECEIVER = re.compile(rb"\)\s*\Z")
_AFTER_A_CONSTANT = re.compile(rb"[\s\[\]]*(?:=(?!=)|\{)")

_HEADER = re.compile(rb"\b(?:class|interface|record|struct|extends|implements)\b|\}[\s\[\]]*[>,]")
_BEFORE_A_TYPE_NAME = re.compile(rb"\b(?:class|interface|record|struct) \Z")
# The rest of a statement, if a brace opens in it.
_OPENS_A_BODY = re.compile(rb"""(?>[^;{"']|"(?>\\.|[^"\\])*+"|'(?>\\.|[^'\\])*+')*+\{""")


class _Code:
    """One file's code. The same words are asked about for many sites in other files."""

    def __init__(self, content: bytes) -> None:
        self.text = code_of(content)
        self.answers: dict[tuple[_Test, str], bool] = {}


def _anywhere(
    test: _Test, languages: Container[str], tree: Tree, path: str, words: Iterable[str]
) -> bool:
    """Whether a test holds at some place of a word. In other languages it may."""
    language = language_of(path).name
    if not (code := tree.parsed(path, _Code) if language in languages else None):
        return True
    for word in words:
        if (test, word) not in code.answers:
            places = _places(code.text, word.encode())
            code.answers[test, word] = any(test(language, code.text, *at) for at in places)
        if code.answers[test, word]:
            return True
    return False


def may_call(tree: Tree, path: str, *words: str) -> bool:
    return _anywhere(_is_a_callee, _AFTER_A_CALLEE, tree, path, words)


def may_extend(tree: Tree, path: str, *words: str) -> bool:
    return _anywhere(_is_a_base, _WITH_HEADERS, tree, path, words)


def may_assign(tree: Tree, path: str, member: str) -> bool:
    """As a member of something other than the object whose code it is."""
    return _anywhere(_is_a_target, (*_WITH_HEADERS, "go"), tree, path, [member])


def may_define_method(tree: Tree, path: str, name: str) -> bool:
    return _anywhere(_follows_a_receiver, ("go",), tree, path, [name])


def may_define_constant(tree: Tree, path: str, *words: str) -> bool:
    """Outside an enum, it is given its value right after its name."""
    return mentions(tree, path, "enum") or _anywhere(
        _is_given_a_value, ("java", "csharp"), tree, path, words
    )


def _is_a_callee(language: str, code: bytes, start: int, end: int) -> bool:
    if language == "csharp" and _IS_MADE_LATER.match(code, end):
        return True
    is_bracketed = _AFTER_A_CALLEE[language].match(code, end)
    if is_bracketed and not _follows(_BEFORE_A_DEFINITION[language], code, start):
        return True
    return _follows(_NEEDS_NO_BRACKETS, code, start)


def _is_a_base(_: str, code: bytes, start: int, end: int) -> bool:
    if _is_in_a_header(code, start) and not _follows(_BEFORE_A_TYPE_NAME, code, start):
        return True
    return bool(_OPENS_A_BODY.match(code, end)) and _follows(_NEEDS_NO_BRACKETS, code, start)


def _is_a_target(language: str, code: bytes, start: int, end: int) -> bool:
    is_assigned = bool(_AFTER_A_TARGET.match(code, end))
    # Go's receiver has any name, `this` too, and its methods stand apart from their type.
    if language == "go":
        return is_assigned or _follows(_ADDRESS_OF, code, start)
    return is_assigned and _follows(_BEFORE_A_MEMBER, code, start)


def _follows_a_receiver(_: str, code: bytes, start: int, end: int) -> bool:
    return _follows(_END_OF_A_RECEIVER, code, start)


def _is_given_a_value(_: str, code: bytes, start: int, end: int) -> bool:
    return bool(_AFTER_A_CONSTANT.match(code, end))


def _follows(pattern: re.Pattern[bytes], code: bytes, at: int) -> bool:
    return bool(pattern.search(code, max(at - 200, 0), at))


def _places(code: bytes, word: bytes) -> Iterator[tuple[int, int]]:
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
