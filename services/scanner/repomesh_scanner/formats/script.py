"""Build scripts as words, strings and bracketed groups.

The declarative parts of Gradle, Swift, Elixir, Starlark and CMake scripts need no more than this.
It also reads Groovy, which has no tree-sitter grammar that takes Gradle's calls without brackets.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from repomesh_scanner.formats import MAX_DEPTH, Malformed, too_deep

WORD, STRING, SYMBOL, NEWLINE = "word", "string", "symbol", "newline"
_CLOSING = {"(": ")", "[": "]", "{": "}"}

# A string or comment may lack its end, so that no attempt to match one is ever repeated.
SLASH_COMMENTS = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|\A#![^\n]*+"
HASH_COMMENTS = r"#[^\n]*+"
_INTERPOLATION = r"[$#]\{(?>[^{}]|\{[^{}]{0,200}+\}){0,400}+\}"
QUOTED = (
    r'''(?s:""".*?(?:"{3,}|\Z)|'{3}.*?(?:'{3}|\Z))'''
    rf"""|"(?>\\(?s:.)|{_INTERPOLATION}|[^"\\\n])*+"?|'(?>\\.|[^'\\\n])*+'?"""
)


@dataclass(slots=True)
class Token:
    # WORD, STRING, SYMBOL, NEWLINE, or for a group its opening bracket.
    kind: str
    # A string's text has no quotes around it.
    text: str
    line: int
    children: list["Token"] = field(default_factory=list)

    def is_symbol(self, *texts: str) -> bool:
        return self.kind == SYMBOL and self.text in texts


def syntax(skipped: str, strings: str = QUOTED, words: str = r"\w++") -> re.Pattern[str]:
    return re.compile(
        rf"(?P<skipped>{skipped})|(?P<{STRING}>{strings})|(?P<{WORD}>{words})"
        rf"|(?P<{NEWLINE}>\n)|(?P<{SYMBOL}>[=!+<>]=|[-=]>|\?[:.]|&&|\|\||\S)"
    )


def parse_script(text: str, language: re.Pattern[str]) -> list[Token]:
    line, stack = 1, [Token("", "", 1)]
    for found in language.finditer(text):
        kind, source = found.lastgroup or "", found[0]
        if kind == SYMBOL and source in _CLOSING:
            stack[-1].children.append(group := Token(source, "", line))
            stack.append(group)
            if len(stack) > MAX_DEPTH:
                raise too_deep(line)
        elif kind == SYMBOL and source in ")]}":
            if _CLOSING.get(stack.pop().kind) != source:
                raise Malformed("a bracket closes nothing", line)
        elif kind != "skipped":
            content = source.strip(source[0]) if kind == STRING else source
            stack[-1].children.append(Token(kind, content, line))
        line += source.count("\n")
    if len(stack) > 1:
        raise Malformed("a bracket is never closed", stack[-1].line)
    return stack[0].children


def split_arguments(tokens: list[Token]) -> tuple[list[list[Token]], dict[str, list[Token]]]:
    """The positional arguments in a list of them, and those written `name: x` or `name = x`."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.is_symbol(","):
            parts.append([])
        elif token.kind != NEWLINE:
            parts[-1].append(token)
    positional, named = [], {}
    for part in filter(None, parts):
        if len(part) > 2 and part[0].kind in (WORD, STRING) and part[1].is_symbol(":", "="):
            named[part[0].text] = part[2:]
        else:
            positional.append(part)
    return positional, named


def sequences(tokens: list[Token]) -> Iterator[list[Token]]:
    """These tokens, then the contents of every group among them, at any depth."""
    yield tokens
    for token in tokens:
        if token.children:
            yield from sequences(token.children)


def calls(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """The name and the arguments of every `name(...)`, at any depth."""
    for name, group in pairwise(tokens):
        if name.kind == WORD and group.kind == "(":
            yield name, group.children
    for token in tokens:
        yield from calls(token.children) if token.children else ()
