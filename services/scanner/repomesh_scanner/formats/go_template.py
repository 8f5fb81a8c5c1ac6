"""Render Go templates, as far as the data given allows, keeping each output line's source line.

What is unknown or of the wrong type renders as nothing. Only the given functions can be called.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from repomesh_scanner.formats import Malformed
from repomesh_scanner.regexes import regex

MAX_STEPS = 200_000
_MAX_DEPTH = 40

_COMMENT = r"/\*(?:(?!\{\{-? ?/\*).)*?\*/"
# Atomic, or an action with no end would try each quote both as a string's and as a plain one.
_PIPELINE = r"""(?>"(?>[^"\\\n]|\\.)*+"|`[^`]*+`|[^{]){0,3000}?"""
_ACTION = regex(rf"\{{\{{(-\s)?\s*+({_COMMENT}|{_PIPELINE})\s{{0,200}}?(\s-)?\}}\}}", re.DOTALL)
_TOKEN = regex(r""""(?:[^"\\]|\\.)*"|`[^`]*`|\)[.\w]*|[(|]|[^\s()|"`]+""")
_ASSIGNMENT = regex(r"\s*(\$\w*)\s*(?:,\s*(\$\w*)\s*)?(:?=)(.*)", re.DOTALL)
_OPENERS = ("if", "range", "with", "define", "block")


@dataclass
class Action:
    # Empty for a pipeline, and `text` for what stands between actions.
    keyword: str
    source: str
    line: int
    body: list["Action"] = field(default_factory=list)
    otherwise: list["Action"] = field(default_factory=list)


def parse_template(source: str) -> list[Action]:
    root: list[Action] = []
    # The open blocks, each with the list that comes next once it ends.
    current, outer = root, list[tuple[Action, list[Action]]]()
    for action in _actions(source):
        if action.keyword == "end" and outer:
            current = outer.pop()[1]
        elif action.keyword == "else" and outer:
            block, after = outer[-1]
            current = block.otherwise
            if action.source:
                keyword, _, rest = action.source.partition(" ")
                current.append(chained := Action(keyword, rest, action.line))
                outer[-1], current = (chained, after), chained.body
        else:
            current.append(action)
            if action.keyword in _OPENERS:
                outer.append((action, current))
                current = action.body
    return root


def _actions(source: str) -> Iterator[Action]:
    position, line, trims = 0, 1, False
    for found in (*_ACTION.finditer(source), None):
        between = source[position : found.start() if found else None]
        kept = between.lstrip() if trims else between
        start = line + between[: len(between) - len(kept)].count("\n")
        yield Action("text", kept.rstrip() if found and found[1] else kept, start)
        if found:
            line += between.count("\n")
            word, rest = (*found[2].split(None, 1), "", "")[:2]
            if word in (*_OPENERS, "else", "end"):
                yield Action(word, rest, line)
            elif not word.startswith("/*"):
                yield Action("", found[2], line)
            position, line, trims = found.end(), line + found[0].count("\n"), bool(found[3])


def printed(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""


class Renderer:
    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self.defined: dict[str, list[Action]] = {}
        own = {"include": self.include, "template": self.include, "tpl": self._tpl}
        self._functions: dict[str, Callable[..., Any]] = {**functions, **own}
        self._steps = self._depth = 0

    def define(self, template: list[Action]) -> None:
        blocks = (action for action in template if action.keyword == "define")
        self.defined |= {block.source.strip('" '): block.body for block in blocks}

    def render(self, template: list[Action], data: object) -> tuple[str, list[int]]:
        """The output, and for each of its lines the template's line."""
        self._steps = 0
        lines, pieces = [1], []
        for action, piece in self._run(template, data, {"$": [data]}):
            pieces.append(piece)
            step = action.keyword == "text"
            lines += (action.line + step * (n + 1) for n in range(piece.count("\n")))
        return "".join(pieces), lines

    def include(self, name: str, data: object = None) -> str:
        if name not in self.defined:
            return printed(self._functions["undefined"](name, data))
        return "".join(piece for _, piece in self._run(self.defined[name], data, {"$": [data]}))

    def _tpl(self, source: str, data: object) -> str:
        return "".join(piece for _, piece in self._run(parse_template(source), data, {"$": [data]}))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS or self._depth > _MAX_DEPTH:
            raise Malformed("a template takes too many steps to render")

    def _run(
        self, actions: list[Action], dot: Any, variables: dict[str, list[Any]]
    ) -> Iterator[tuple[Action, str]]:
        variables = dict(variables)
        self._depth += 1
        try:
            for action in actions:
                self._spend(1 + len(action.source) // 200)
                if action.keyword == "text":
                    yield action, action.source
                elif action.keyword != "define":
                    yield from self._act(action, dot, variables)
        finally:
            self._depth -= 1

    def _act(
        self, action: Action, dot: Any, variables: dict[str, list[Any]]
    ) -> Iterator[tuple[Action, str]]:
        assigned = _ASSIGNMENT.fullmatch(action.source)
        tokens = _TOKEN.findall(assigned[4] if assigned else action.source)[::-1]
        value = self._pipeline(tokens, dot, variables)
        if assigned and assigned[3] == "=":
            variables.setdefault(assigned[1], [None])[0] = value
        elif assigned:
            variables[assigned[1]] = [value]
        if not action.keyword:
            output = "" if assigned else printed(value)
            self._spend(len(output) // 20)
            yield action, output
        elif not value:
            yield from self._run(action.otherwise, dot, variables)
        elif action.keyword != "range":
            yield from self._run(action.body, value if action.keyword == "with" else dot, variables)
        elif isinstance(value, dict | list):
            for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
                self._spend(1)
                names = [name for name in assigned.group(2, 1) if name] if assigned else []
                bound = {name: [x] for name, x in zip(names, (item, key), strict=False)}
                yield from self._run(action.body, item, variables | bound)

    def _pipeline(self, tokens: list[str], dot: Any, variables: dict[str, list[Any]]) -> Any:
        """Takes tokens from the end of the list, up to a closing bracket."""
        # One frame for each open bracket: the function, its arguments, and what was piped in.
        frames: list[tuple[list[str], list[Any], list[Any]]] = [([], [], [])]
        while tokens:
            token = tokens.pop()
            function, arguments, _ = frames[-1]
            if token == "(":
                frames.append(([], [], []))
            elif token == "|":
                frames[-1] = ([], [], [self._call(*frames[-1])])
            elif token[0] == ")" and len(frames) > 1:
                value = _field(self._call(*frames.pop()), token[1:])
                frames[-1][1].append(value)
            elif not token[0].isalpha() or token in ("true", "false", "nil"):
                arguments.append(_operand(token, dot, variables))
            elif function or arguments:
                arguments.append(self._call([token], [], []))
            else:
                function.append(token)
        return self._call(*frames[0])

    def _call(self, function: list[str], arguments: list[Any], piped: list[Any]) -> Any:
        given = [*arguments, *piped]
        self._spend(1)
        if not function or function[0] not in self._functions:
            # Most functions that matter little here only reshape their last argument.
            return (given[-1] if function else given[0]) if given else None
        try:
            value = self._functions[function[0]](*given)
        except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
            return None
        self._spend(len(value) // 20 if isinstance(value, str | list) else 0)
        return value


def _operand(token: str, dot: Any, variables: dict[str, list[Any]]) -> Any:
    if token[0] in '"`':
        body = token[1:-1]
        return body if token[0] == "`" else body.replace("\\n", "\n").replace('\\"', '"')
    if token[0] in "$.":
        name, _, rest = token.partition(".")
        return _field(variables.get(name, [None])[0] if name else dot, rest)
    return (
        int(token)
        if re.fullmatch(r"-?\d{1,9}", token)
        else {"true": True, "false": False}.get(token)
    )


def _field(value: Any, names: str) -> Any:
    for name in filter(None, names.split(".")):
        value = value.get(name) if isinstance(value, dict) else None
    return value
