"""Read a type as it is written in any language: a dotted name and its arguments."""

import re
from functools import lru_cache
from sys import intern

from repomesh_scanner.evaluator.expressions import Scope, TypeName

_NOISE = re.compile(
    r"'\w+\b(?!')|\b(?:mut|dyn|impl|const|typeof|global::|readonly|extends|out|in)\b|\[\]"
)
_TOKENS = re.compile(r"[\w$]+(?:(?:\.|::|\\)[\w$]+)*|[<\[\]>,]")
_MAX_LENGTH = 400


def parse_type(written: str, scope: Scope) -> TypeName | None:
    """Of a union, the first member."""
    if written.isalnum() and written[0].isupper():
        name = intern(written)
        return TypeName(name, [], scope, text=name)
    top = TypeName("", [], scope)
    open_types, expects_name, is_query = [top], True, "typeof " in written
    for token in _tokens(written[:_MAX_LENGTH]):
        siblings = open_types[-1].arguments
        if token in "<[":
            open_types.append(siblings[-1] if siblings else TypeName("", [], scope))
        elif token in ">]" and len(open_types) > 1:
            open_types.pop()
        elif expects_name and token not in ",>]":
            siblings.append(TypeName(token, [], scope, is_query))
        expects_name = token in "<[,"
    for first in top.arguments[:1]:
        first.text = written.lstrip(": ")
        return first
    return None


@lru_cache(maxsize=4096)
def _tokens(written: str) -> list[str]:
    found = _TOKENS.findall(_NOISE.sub("", written.replace("->", ",")))
    return [intern(token.replace("::", ".").replace("\\", ".")) for token in found]
