"""The strings that a script's arguments stand for."""

import re

from graphcore.facts import Blind
from repomesh_scanner.formats.script import NEWLINE, STRING, WORD, Token


class Literals:
    """Knows the constants that a script's top level sets to one string."""

    def __init__(self, tokens: list[Token]) -> None:
        self._constants: dict[str, str] = {}
        for at, name in enumerate(tokens):
            match tokens[at + 1 : at + 4]:
                case [Token(text="="), Token(kind="string", text=text), Token(kind="newline")]:
                    self._constants[name.text] = text
                case [Token(kind="string", text=text), Token(kind="newline"), *_]:
                    self._constants[name.text] = text  # Elixir's `@name "text"`

    def text(self, tokens: list[Token] | None) -> str | None:
        """The value of a string, a constant or a sum of them. None if any part is computed."""
        parts = [
            token.text if token.kind == STRING else self._constants.get(token.text)
            for token in tokens or ()
            if token.kind != NEWLINE and not token.is_symbol("+", "@")
        ]
        text = "".join(filter(None, parts))
        return None if None in parts or re.search(r"#\{|\\\(", text) else text or None


def first_word(tokens: list[Token] | None) -> str | None:
    return next((token.text for token in tokens or () if token.kind == WORD), None)


def computed(line: int) -> Blind:
    return Blind("the script computes this dependency", line)
