"""Turn the references in a configuration value into holes."""

import re
from collections.abc import Mapping

from graphcore.facts.secrets import is_secret_name
from graphcore.facts.text import UNKNOWN, Hole, HoleKind, Text, text
from repomesh_scanner.regexes import regex

_MAX_DEPTH = 8
_MAX_LENGTH = 2000
_REFERENCE = regex(
    r"\$\$|\$\{|\$\((?P<kubernetes>\w+)\)|\$(?P<shell>[A-Za-z_]\w*)"
    r"|(?:\{\{\s*(?:env\s+[\"`]|\.Env\.)|\{\$|\{env\.|<%=\s*ENV(?:\[|\.fetch\()[\"']|%env\((?:\w+:)*)"
    r"(?P<named>\w+)[^{}%]*(?:\}\}?|%>?)|\{\{.*?\}\}|<%.*?%>"
)
_BODY = regex(r"\??(?:env:)?([\w.\[\]/-]*?)(?:(:?\?|:?\+|:-|:=|:)(.*))?", re.DOTALL)
_SHELL_DEFAULT = regex(r"([A-Z][A-Z0-9_]*)(-)(.*)", re.DOTALL)
_ENV_NAME = regex(r"[A-Z][A-Z0-9_]*")


def placeholders(value: str, depth: int = 0) -> Text:
    """Reads `${a.b:default}`, `${A:-default}`, `$A`, `$(A)`, and the like of other formats."""
    value = value[:_MAX_LENGTH]
    parts: list[str | Hole] = []
    position = 0
    while found := _REFERENCE.search(value, position):
        parts.append(value[position : found.start()])
        position = found.end()
        if found[0] == "$$":
            parts.append("$")
        elif found[0] == "${":
            end = _closing_brace(value, position)
            parts.append(_hole(value[position:end], depth))
            position = end + 1
        else:
            parts.append(Hole(HoleKind.ENV, found[found.lastgroup]) if found.lastgroup else UNKNOWN)
    return text(*parts, value[position:])


def substituted(value: Text, variables: Mapping[str, Text]) -> Text:
    """Fill the holes that these variables set. A secret is never copied into another value."""
    parts: list[str | Hole | Text] = []
    for part in value:
        if isinstance(part, str):
            parts.append(part)
        elif variables.get(part.name) and not is_secret_name(part.name):
            parts.append(variables[part.name])
        else:
            parts.append(
                Hole(part.kind, part.name, part.default and substituted(part.default, variables))
            )
    filled = text(*parts)
    size = sum(len(part) if isinstance(part, str) else 20 for part in filled)
    return filled if size <= _MAX_LENGTH else (UNKNOWN,)


def _closing_brace(value: str, start: int) -> int:
    depth = 1
    for position in range(start, len(value)):
        depth += (value[position] == "{") - (value[position] == "}")
        if not depth:
            return position
    return len(value)


def _hole(body: str, depth: int) -> Hole:
    found = _SHELL_DEFAULT.fullmatch(body) or _BODY.fullmatch(body.strip())
    if not found or not found[1] or depth > _MAX_DEPTH:
        return UNKNOWN
    name, operator, rest = found.groups()
    has_default = operator and operator[-1] not in "?+"
    kind = HoleKind.ENV if _ENV_NAME.fullmatch(name) else HoleKind.CONFIG
    return Hole(kind, name, placeholders(rest, depth + 1) if has_default else None)
