"""The text of a type or a schema expression, as words and bracketed groups."""

import re
from typing import NamedTuple

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|=>|->|\.\.\.|[\w$]+(?:(?:\.|::)[\w$]+)*|\S""")
_OPENING, _CLOSING = "([{<", ")]}>"
_MAX_DEPTH = 30


class Group(NamedTuple):
    bracket: str
    tokens: "Tokens"


Tokens = list[str | Group]


def tokenised(text: str) -> Tokens:
    """A group that is never closed, as in a text that was cut short, ends in `...`."""
    stack: list[Tokens] = [[]]
    for token in _TOKEN.findall(text):
        if token in _OPENING:
            if len(stack) > _MAX_DEPTH:
                break
            stack[-1].append(group := Group(token, []))
            stack.append(group.tokens)
        elif token not in _CLOSING:
            stack[-1].append(token.replace("::", "."))
        elif len(stack) > 1:
            stack.pop()
    for unclosed in stack[1:]:
        unclosed += [",", "..."]
    return stack[0]


def split(tokens: Tokens, *separators: str) -> list[Tokens]:
    parts: list[Tokens] = [[]]
    for token in tokens:
        if token in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def inside(token: str | Group | None, brackets: str) -> Tokens | None:
    """The tokens of a group that opens with one of the brackets."""
    return token.tokens if isinstance(token, Group) and token.bracket in brackets else None


def words(tokens: Tokens) -> list[str]:
    return [token.strip("\"'") for token in tokens if isinstance(token, str)]
