"""Read the parameters out of a signature as any of the languages writes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from graphcore.facts.symbols import Call
from graphcore.identity.keys import Ecosystem

_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*"|(?<![&<])'(?:[^'\\]|\\.)*'|=>|->|<-|<<|[<>]=(?!\s)|\.\.\.|\w+|\S"""
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_UNCHECKED_TYPES = (Ecosystem.PYPI, Ecosystem.GEM)
_NO_PARAMETER = re.compile(r"(&('\w+)?)?(mut)?self(:.*)?|this:.*")


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str = ""
    is_required: bool = True
    by_position: bool = True
    by_name: bool = True
    # It takes all the other arguments that are passed its way.
    takes_rest: bool = False


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...]
    # All that follows the parameters, in a language that checks it.
    result: str
    # JavaScript drops arguments that a function does not take.
    drops_extra: bool = False
    is_async: bool = False

    def bind(self, call: Call) -> dict[int | str, Parameter] | str:
        """The parameter that each argument goes to, or why the call does not fit."""
        bound: dict[int | str, Parameter] = {}
        slots = [p for p in self.parameters if p.by_position]
        for position in range(call.positional):
            rest = (p for p in slots[: position + 1] if p.takes_rest)
            if parameter := next(rest, slots[position] if position < len(slots) else None):
                bound[position] = parameter
            elif not self.drops_extra:
                return f"it passes {call.positional} positional arguments, and {len(slots)} fit"
        named = {p.name: p for p in self.parameters if p.by_name and not p.takes_rest}
        others = next((p for p in self.parameters if p.takes_rest and p.by_name), None)
        for keyword in call.keywords:
            if (parameter := named.get(keyword, others)) is None:
                return f"it passes {keyword}, which is no parameter"
            if keyword in named and any(parameter is taken for taken in bound.values()):
                return f"it passes {keyword} twice"
            bound[keyword] = parameter
        missing = [
            p.name or p.type
            for p in self.parameters
            if p.is_required and not any(p is taken for taken in bound.values())
        ]
        return f"it does not pass {', '.join(missing)}" if missing and not call.spreads else bound


def parse_signature(text: str, name: str, ecosystem: str, path: str) -> Signature | None:
    """None unless it is a function's, or that of a class with a primary constructor."""
    tokens = _TOKEN.findall(text)
    start = _opening(tokens, name, ecosystem)
    end = start and _closing(tokens, start)
    if not start or not end:
        return None
    written = [part for part in _split(tokens[start + 1 : end], ",") if part]
    is_javascript = ecosystem == Ecosystem.NPM and not re.search(r"\.[cm]?tsx?$", path)
    if ecosystem == Ecosystem.PYPI:
        parameters = _python(written)
    elif ecosystem == Ecosystem.GO:
        parameters = _go(written)
    else:
        is_type_first = ecosystem == Ecosystem.NUGET or path.endswith(".java")
        kept = (part for part in written if not _NO_PARAMETER.fullmatch("".join(part)))
        parameters = [_parameter(part, ecosystem, is_type_first=is_type_first) for part in kept]
        # An extension method's receiver is no argument.
        parameters = parameters[(written[:1] and written[0][0] == "this" and is_type_first) or 0 :]
    result = "" if ecosystem in _UNCHECKED_TYPES else "".join(tokens[end + 1 :])
    is_async = ecosystem != Ecosystem.NUGET and bool({"async", "suspend"} & {*tokens[:start]})
    return Signature(tuple(parameters), result, is_javascript, is_async)


def _opening(tokens: list[str], name: str, ecosystem: str) -> int | None:
    """Where the parameters start: after the name, its type parameters, and `= async function`."""
    position = 0
    while position < len(tokens) and tokens[position] != name:
        is_receiver = tokens[position] == "(" and ecosystem == Ecosystem.GO
        position = (_closing(tokens, position) or position if is_receiver else position) + 1
    if "class" in tokens[:position] and ecosystem not in (Ecosystem.MAVEN, Ecosystem.NUGET):
        return None
    position += 1
    while position < len(tokens) and tokens[position] != "(":
        if tokens[position] in ("<", "["):
            position = _closing(tokens, position) or len(tokens)
        elif tokens[position] not in ("=", "?", "!", "*", "async", "function", "constructor", name):
            return None
        position += 1
    return position if position < len(tokens) else None


def _depths(tokens: list[str]) -> Iterator[int]:
    """How many brackets are open after each token. A `<` that never closes is a comparison."""
    awaited: list[str] = []
    for token in tokens:
        if token in _CLOSERS:
            awaited.append(_CLOSERS[token])
        elif token in awaited and (token != ">" or awaited[-1] == ">"):
            while awaited.pop() != token:
                pass
        yield len(awaited)


def _closing(tokens: list[str], start: int) -> int | None:
    return next((start + n for n, depth in enumerate(_depths(tokens[start:])) if not depth), None)


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for token, depth in zip(tokens, _depths(tokens), strict=True):
        if token == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _python(written: list[list[str]]) -> list[Parameter]:
    is_bound = written[:1] and written[0][0] in ("self", "cls")
    last_by_position = written.index(["/"]) if ["/"] in written else -1
    parameters, by_position = [], True
    for position, part in list(enumerate(written))[bool(is_bound) :]:
        stars = part[:2].count("*") if part[0] == "*" else 0
        if stars and part[stars:]:
            parameters.append(Parameter(part[stars], "", False, stars == 1, stars == 2, True))
        elif part not in (["*"], ["/"]):
            is_required = len(_split(part, "=")) == 1
            by_name = position > last_by_position
            parameters.append(Parameter(part[0], "", is_required, by_position, by_name))
        by_position = by_position and not stars
    return parameters


def _go(written: list[list[str]]) -> list[Parameter]:
    """`a, b int` names two. If no parameter has both a name and a type, all are types."""
    is_named = any(
        len(part) > 1 and part[0].isidentifier() and part[1] != "." and part[0] not in _GO_TYPES
        for part in written
    )
    parameters: list[Parameter] = []
    kind: list[str] = []
    for part in reversed(written):
        kind = (part[1:] or kind) if is_named else part
        is_rest = kind[:1] == ["..."]
        name, spelled = part[0] if is_named else "", "".join(kind[is_rest:])
        parameters.insert(0, Parameter(name, spelled, not is_rest, True, False, is_rest))
    return parameters


_GO_TYPES = ("func", "map", "chan", "interface", "struct")
_MODIFIERS = frozenset(
    {"final", "params", "vararg", "val", "var", "mut", "public", "private", "protected", "readonly"}
)


def _parameter(part: list[str], ecosystem: str, *, is_type_first: bool) -> Parameter:
    declared, *default = _split(_unannotated(part, is_type_first), "=")
    is_ruby = ecosystem == Ecosystem.GEM
    is_rest = bool({"...", "params", "vararg"} & {*declared[:1], *declared[-3:]}) or (
        is_ruby and declared[:1] == ["*"]
    )
    words = [token for token in declared if token not in _MODIFIERS and token != "..."] or declared
    if is_type_first or ecosystem == Ecosystem.COMPOSER:
        name, kind = "".join(words[-1:]), words[:-1]
    else:
        named, *typed = _split(words, ":")
        name, kind = "".join(named), [token for tokens in typed for token in tokens]
    is_required = not (default or is_rest or name.endswith("?") or name.startswith("&"))
    if is_ruby:
        is_keyword = ":" in words or name.startswith("**")
        by_position = not is_keyword and not name.startswith("&")
        return Parameter(name, "", is_required and not kind, by_position, is_keyword, is_rest)
    return Parameter(name.rstrip("?"), "".join(kind), is_required, True, not is_rest, is_rest)


def _unannotated(part: list[str], is_type_first: bool) -> list[str]:
    """Without `@Name(...)` and `[Name]` in front."""
    while len(part) > 2 and (part[0] == "@" or (part[0] == "[" and is_type_first)):
        start = 0 if part[0] == "[" else 2
        has_group = part[start] in ("(", "[")
        part = part[((_closing(part, start) or start) + 1) if has_group else start :]
    return part
