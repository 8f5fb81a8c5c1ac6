"""The tags that tell messages apart: put in by a sender, and picked out by a receiver."""

import re
from collections.abc import Iterator, Mapping

from graphcore.facts.services import Channel, Form, Presumption, Protocol
from graphcore.facts.text import shown
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    Call,
    Collection,
    Expr,
    Kind,
    Literal,
    Member,
    Module,
    Name,
    Pair,
    Scope,
)
from repomesh_scanner.evaluator.values import Function
from repomesh_scanner.frameworks.leads.lines import Lines, depth_of
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.calls import (
    Act,
    is_for_messages,
    is_only_recorded,
    is_quiet,
    receiver_of,
)
from repomesh_scanner.frameworks.messages.presumed.names import Named, looks_labelled, names_in
from repomesh_scanner.frameworks.rules import Presumed, symbol_at
from repomesh_scanner.frameworks.selectors import Match
from repomesh_scanner.reader import decode_text
from repomesh_scanner.regexes import regex

_STEPS = 1000
_TAG = regex(r"(?i)((event|message|msg)_?(type|name)|event|type|action|pattern)")
_SUBJECT = regex(
    r"(?i)(event|message|msg|envelope|payload|data)\W{0,3}(get)?(_?type|_?name|action|event)\b"
    r"|\b(event|topic|subject|routing_?key|channel)\b\W{0,4}\Z"
)
_IN_A_SUBJECT = regex("event|message|msg|envelope|payload|data|topic|subject|routing|channel")
_OPERAND = r"""(?:["'][\w.:/-]{3,120}["']|[A-Za-z_]\w{0,60}(?:(?:\.|::)\w{1,60}){0,3})"""
# The expression model keeps no comparisons, so these are found in the text.
_SWITCH = regex(r"^\s*(?:\w+ = |return )?(?:switch|match|when ?\()(.{1,120})")
_CASE = regex(rf"^\s*(?:case\s+({_OPERAND})\s*(?::|->|,)|({_OPERAND})\s*(?:->|=>))")
_COMPARED = regex(rf"""([\w.\[\]()"'$>-]{{1,80}})\s*(?:===?|\.equals\()\s*({_OPERAND})""")
_GOES_ON = regex(r"\s*+(?:\{|case\b|default\b)")
_MAX_SWITCH_LINES = 2000
_COMPARING = (b"switch", b"match", b"when", b"case", b"->", b"=>", b"==", b".equals")

_Tagged = tuple[Expr, bool, Scope, int]


def tags_in(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[tuple[str, Presumed]]:
    source = evaluator.tree.parsed(module.path, decode_text) or ""
    # A function that verifies a webhook compares the events of whoever sent it.
    of_outsiders = {call.scope for call in acts if words.has_word(receiver_of(call), "webhooks?")}
    found = (
        *_put_in(evaluator, module, acts),
        *_keyed(evaluator, module),
        *(each for each in _compared(module, source) if each[2] not in of_outsiders),
    )
    for expr, is_sender, scope, line in found:
        match = Match(evaluator, scope, line, "")
        for name in (
            each for each in names_in(match, expr) if each.is_compound or _is_a_constant(each)
        ):
            ground = Presumption.SURROUNDINGS
            end = Channel(Protocol.UNKNOWN, Form.EVENT, name.text, presumed=ground)
            yield module.path, Presumed(end, is_sender, line, symbol_at(match, scope, line))


def _is_a_constant(name: Named) -> bool:
    return name.is_a_setting and bool(re.search(r"[A-Z]_[A-Z]+}|\.[A-Z]\w+}", shown(name.text)))


def _put_in(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[_Tagged]:
    """`type: "order.paid"`, in a function that sends a message, unless it is only logged."""
    sending = {
        call.scope
        for call, act in acts.items()
        if act and act.is_sender
        if act.is_telling or (words.is_about_messages(act.verb) and is_for_messages(call, act))
    }
    noted = {
        id(value)
        for call in acts
        if call.scope in sending and (is_quiet(call) or is_only_recorded(call, acts))
        for given in (*call.arguments, *call.named.values())
        for value in (given, *(pair.value for pair in _pairs_in(given)))
    }
    for key in filter(_TAG.fullmatch, module.maps if sending else ()):
        for pair, scope, line in module.maps[key]:
            if scope in sending and scope.kind is Kind.FUNCTION and id(pair.value) not in noted:
                yield pair.value, True, scope, line


def _keyed(evaluator: Evaluator, module: Module) -> Iterator[_Tagged]:
    """The keys of a table of handlers, known by its own name or by what it holds."""
    for scope in module.scopes:
        for binding in (each for same in scope.bindings.values() for each in same):
            for pair in _pairs_in(binding.value):
                if not isinstance(pair.key, Literal) and looks_labelled(pair.key):
                    evaluator.steps_left = _STEPS
                    if any(isinstance(x, Function) for x in evaluator.at_a_glance(pair.value)):
                        yield pair.key, False, scope, pair.place[1] or binding.line
    tables = [
        (binding.value, scope)
        for scope in module.scopes
        for name in filter(_is_of_handlers, scope.bindings)
        for binding in scope.bindings[name]
    ]
    tables += (
        (pair.value, scope)
        for key in filter(_is_of_handlers, module.maps)
        for pair, scope, _ in module.maps[key]
    )
    for table, scope in tables:
        for item in table.items if isinstance(table, Collection) else ():
            if isinstance(item, Pair) and not isinstance(item.value, Literal):
                yield item.key, False, scope, item.place[1] or scope.line


def _pairs_in(expr: Expr | None) -> Iterator[Pair]:
    for item in expr.items if isinstance(expr, Collection) else ():
        if isinstance(item, Pair):
            yield item
        yield from _pairs_in(item.value if isinstance(item, Pair) else item)


def _is_of_handlers(name: str) -> bool:
    return words.has_word(name, "handlers|listeners|consumers|subscribers|handler")


def _compared(module: Module, source: str) -> Iterator[_Tagged]:
    """What a message's type or topic is compared with."""
    lines = Lines(source)
    # Each switch that may still be open: its last line, and whether it is on a tag.
    switches: list[tuple[int, bool]] = []
    for number in lines.holding(_COMPARING):
        line, written = lines[number], None
        while switches and switches[-1][0] < number:
            switches.pop()
        if switch := _SWITCH.match(line):
            is_on_a_tag = bool(_SUBJECT.search(switch[1].strip()))
            if is_on_a_tag or switches:
                switches.append((_end_of_switch(lines, number), is_on_a_tag))
        elif switches and switches[-1][1] and (case := _CASE.match(line)):
            written = case[1] or case[2]
        elif _may_compare_a_subject(line) and (compared := _COMPARED.search(line)):
            one, other = compared.groups()
            written = (
                other
                if _SUBJECT.search(one)
                else one.strip("(")
                if _SUBJECT.search(other)
                else None
            )
        if written:
            scope = max((s for s in module.scopes if s.line <= number), key=lambda s: s.line)
            yield _as_expression(written, scope), False, scope, number


def _end_of_switch(lines: Lines, start: int) -> int:
    """Its cases may stand as far left as it does."""
    depth = depth_of(lines[start])
    below = range(start + 1, start + _MAX_SWITCH_LINES)
    outside = (at for at in below if lines[at].strip() and depth_of(lines[at]) <= depth)
    return next((at - 1 for at in outside if not _GOES_ON.match(lines[at])), below[-1])


def _may_compare_a_subject(line: str) -> bool:
    return ("==" in line or ".equals" in line) and bool(_IN_A_SUBJECT.search(line.lower()))


def _as_expression(written: str, scope: Scope) -> Expr:
    if written[0] in "\"'":
        return Literal(written.strip("\"'"))
    first, *members = re.split(r"\.|::", written)
    expr: Expr = Name(first, scope, scope.start)
    for name in members:
        expr = Member(expr, name, scope)
    return expr
