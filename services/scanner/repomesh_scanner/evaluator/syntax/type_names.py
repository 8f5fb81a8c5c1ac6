"""Read a type as it is written in any language: a dotted name and its arguments."""

import re

from repomesh_scanner.evaluator.expressions import Scope, TypeName

_NOISE = re.compile(
    r"'\w+\b(?!')|\b(?:mut|dyn|impl|const|typeof|global::|readonly|extends|out|in)\b|\[\]"
)
_TOKENS = re.compile(r"[\w$]+(?:(?:\.|::|\\)[\w$]+)*|[<\[\]>,]")
_MAX_LENGTH = 400


def parse_type(written: str, scope: Scope) -> TypeName | None:
    """Of a union, the first member."""
    if written.isalnum() and written[0].isupper():
        return TypeName(written, [], scope, text=written)
    top = TypeName("", [], scope)
    open_types, expects_name = [top], True
    for token in _TOKENS.findall(_NOISE.sub("", written[:_MAX_LENGTH].replace("->", ","))):
        siblings = open_types[-1].arguments
        if token in "<[":
            open_types.append(siblings[-1] if siblings else TypeName("", [], scope))
        elif token in ">]" and len(open_types) > 1:
            open_types.pop()
        elif expects_name and token not in ",>]":
            siblings.append(TypeName(re.sub(r"::|\\", ".", token), [], scope, "typeof " in written))
        expects_name = token in "<[,"
    for first in top.arguments[:1]:
        first.text = written.lstrip(": ")
        return first
    return None
