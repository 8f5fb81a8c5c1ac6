"""Unroll `each`, `forEach` and `for` over a list."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from repomesh_scanner.formats.script import NEWLINE, Token
from repomesh_scanner.readers.packages.jvm.gradle.expressions import UNKNOWN, templates
from repomesh_scanner.readers.packages.jvm.gradle.statements import Statement
from repomesh_scanner.readers.packages.properties import MAX_LENGTH


def unrolled(tokens: list[Token], block: Token, body: Iterable[Statement]) -> Iterator[Statement]:
    """A block's statements. In a loop, those that use its variable come once per element."""
    variable, elements = _loop(tokens, block)
    reference = f"${{{variable}}}"
    for statement in body:
        if not elements or not any(
            reference in text for text in (statement.target, *statement.values)
        ):
            yield statement
            continue
        for element in elements:
            target, *values = (
                _filled(t, reference, element) for t in (statement.target, *statement.values)
            )
            yield replace(statement, target=target, values=tuple(values))


def _filled(text: str, reference: str, element: str) -> str:
    filled = text.replace(reference, element)
    return filled if len(filled) <= MAX_LENGTH and "://" not in filled else UNKNOWN


def _loop(tokens: list[Token], block: Token) -> tuple[str, list[str]]:
    match tokens:
        case [Token(text="for"), Token(children=[name, Token(text="in" | ":"), *source]), _]:
            return name.text, templates(source)
        case [*source, Token(text="."), Token(text="each" | "forEach"), _]:
            start = [token.text for token in block.children[:4] if token.kind != NEWLINE]
            return start[0] if start[1:2] == ["->"] else "it", templates(source)
    return "", []
