"""The nested directives of nginx and Caddy, and the lines of Apache and HAProxy."""

from collections.abc import Iterator
from typing import NamedTuple

from repomesh_scanner.formats import MAX_DEPTH, too_deep
from repomesh_scanner.regexes import regex

_TOKEN = regex(
    r"""\#[^\n]*|"(?P<double>(?>[^"\\\n]|\\.)*+)"|'(?P<single>[^'\n]*+)'"""
    r"|(?P<word>(?>\{\{[^{}\n]*+\}\}|\{[^\s{};]++\}|[^\s{};])++)|[{};\n]"
)


class Directive(NamedTuple):
    name: str
    arguments: list[str]
    line: int
    children: list["Directive"]

    def named(self, *names: str) -> list["Directive"]:
        return [child for child in self.children if child.name in names]

    def walk(self) -> Iterator["Directive"]:
        for child in self.children:
            yield child
            yield from child.walk()


def parse_directives(source: str, end: str) -> Directive:
    """`end` is what ends a directive: a semicolon or a line end."""
    stack = [Directive("", [], 1, [])]
    current: Directive | None = None
    line = 1
    for token in _TOKEN.finditer(source):
        if token.lastgroup and current:
            current.arguments.append(token[token.lastgroup])
        elif token.lastgroup:
            stack[-1].children.append(current := Directive(token[token.lastgroup], [], line, []))
        elif token[0] == "{":
            stack.append(current or Directive("", [], line, []))
            if len(stack) > MAX_DEPTH:
                raise too_deep(line)
        elif token[0] == "}" and len(stack) > 1:
            stack.pop()
        if token[0] in ("{", "}", end):
            current = None
        line += token[0] == "\n"
    return stack[0]
