"""What has happened, as one file's classes, functions and tags call it: `OrderPaid`."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from graphcore.facts.services import Channel, Form, Presumption, Protocol
from graphcore.identity.deployment import words_of
from graphcore.identity.services import happening
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    Call,
    Expr,
    Kind,
    Member,
    Module,
    Name,
    Scope,
    TypeName,
    name_of,
)
from repomesh_scanner.frameworks.messages.buses.event_types import IN_PROCESS
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.calls import (
    Act,
    is_for_messages,
    is_only_recorded,
    is_quiet,
    role_around,
)
from repomesh_scanner.frameworks.rules import Presumed, symbol_at
from repomesh_scanner.frameworks.selectors import Match
from repomesh_scanner.regexes import regex

_STEPS = 1000
_NO_EVENT = regex(
    r"\w*DomainEvent|(Not|Un|Is|Has|On|Handle|Publish|Send|Get|Set|Add|Mark|No)[A-Z]\w*"
    r"|\w*(Application|Context|Server|Session|Channel|Connection|Shutdown|Partitions?|Denied|Allowed|Authentication)"
    r"\w*"
    r"|(Message|Event|Data|State|Property|Value|Request|Job|Task|Client|Consumer)s?[A-Z][a-z]+\Z"
)
# A mediator's handler, which has a rule of its own.
_LOCAL = "INotificationHandler"
_MAKING = "map|adapt|create|build"
_READING = r"deserialize|unmarshal|parse|decode|read|from|validate"
_IN_A_NAME = regex(
    "(?:(publish|produce|emit|send|dispatch|raise)|handle|on|consume|process|subscribe|listen)"
    "(?: to| for)? (.+?)(?: async)?"
)

_Said = tuple[str, bool, Presumption]


def events_in(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[tuple[str, Presumed]]:
    found = [
        (*said, call.scope, call.line)
        for call, act in acts.items()
        for said in _at_call(evaluator, call, act)
        if (act and act.is_telling) or not is_only_recorded(call.within, acts)
    ]
    found += (
        (name, False, Presumption.SURROUNDINGS, scope, scope.line)
        for scope in module.scopes
        for name in _handled_by(scope)
    )
    for name, is_sender, ground, scope, line in found:
        end = Channel(Protocol.UNKNOWN, Form.EVENT, (name,), presumed=ground)
        symbol = symbol_at(Match(evaluator, scope, line, name), scope, line)
        yield module.path, Presumed(end, is_sender, line, symbol)


@lru_cache(maxsize=8192)
def _is_an_event(name: str) -> bool:
    """An envelope such as `GlobalEvent` is every topic's, and tells nothing."""
    if not re.fullmatch(r"[A-Z][a-z]\w+", name) or _NO_EVENT.fullmatch(name):
        return False
    said = happening(name).split()
    is_past = bool(said) and words.is_past(said[-1])
    return len(said) > 1 and (is_past or bool(re.search(r"Event(V\d+)?\Z", name)))


def _at_call(evaluator: Evaluator, call: Call, act: Act | None) -> Iterator[_Said]:
    if call.annotates:
        return
    evaluator.steps_left = _STEPS
    holder = name_of(getattr(call.callee, "target", None))
    made = holder if call.name in ("builder", "newBuilder", "new", "of") else call.name
    is_filled = call.arguments or call.named or made == holder
    if _is_an_event(made) and is_filled and _is_a_class(evaluator, call) and not is_quiet(call):
        yield made, True, Presumption.SURROUNDINGS
    elif act and act.is_telling:
        given = [*call.types[:1], *call.arguments[:3]]
        for name in (name for each in given for name in _classes(evaluator, each)):
            yield name, act.is_sender, Presumption.CALL
    elif call.types and words.has_word(call.name, _MAKING):
        made = call.types[-1].short_name
        yield from [(made, True, Presumption.SURROUNDINGS)] * _is_an_event(made)
    elif words.has_word(call.name, _READING) and role_around(call.scope) is not True:
        for name in filter(_is_an_event, (holder, *map(_written, (*call.types, *call.arguments)))):
            yield name, False, Presumption.SURROUNDINGS
    if act and (named := _in_name(call.name)):
        is_given_a_handler = not act.is_sender and any(isinstance(x, Scope) for x in call.arguments)
        if is_given_a_handler:
            yield named, False, Presumption.CALL
        elif act.is_telling or is_for_messages(call, act):
            yield named, act.is_sender, Presumption.SURROUNDINGS


@lru_cache(maxsize=8192)
def _in_name(function: str) -> str:
    """The `OrderPaid` of `publish_order_paid` and `onOrderPaidEvent`."""
    found = _IN_A_NAME.fullmatch(" ".join(words_of(function)))
    name = happening(found[2]).title().replace(" ", "") if found else ""
    return name if _is_an_event(name) else ""


def _is_a_class(evaluator: Evaluator, call: Call) -> bool:
    """In C# and Go a method is capitalised too. A domain event stays in its process."""
    if call.scope.module.family in ("csharp", "go") and not isinstance(call.callee, TypeName):
        return False
    paths = (p for v in evaluator.at_a_glance(call.callee) for p in types.paths_of(evaluator, v))
    return not any("DomainEvent" in path for path in paths)


def _written(expr: Expr) -> str:
    is_of_class = isinstance(expr, Member) and expr.name in ("class", "java", "name")
    return _written(expr.target) if isinstance(expr, Member) and is_of_class else name_of(expr)


def _classes(evaluator: Evaluator, expr: Expr) -> list[str]:
    """`Subjects.OrderPaid` is a name, and no class."""
    values = evaluator.at_a_glance(expr)
    found = [types.name(each) for each in values]
    if isinstance(expr, Name | TypeName) or name_of(expr) in ("class", "java", "name"):
        found += [_written(expr)] if not any(hasattr(each, "text") for each in values) else []
    elif isinstance(expr, Member) and name_of(expr.target)[:1].isupper():
        return []
    return [*filter(_is_an_event, found)]


def _handled_by(scope: Scope) -> Iterator[str]:
    owner_class = scope.enclosing_class
    if owner_class and any(
        IN_PROCESS.search(x.name) or x.name == _LOCAL for x in owner_class.bases
    ):
        return iter(())
    if scope.kind is Kind.CLASS:
        given = [
            each for base in scope.bases if _receives(base.short_name) for each in base.arguments
        ]
        return filter(_is_an_event, (each.short_name for each in given))
    is_fed = role_around(scope) is False
    said = [scope.name, *(each.name for each in scope.annotations)]
    listed = [
        each.type
        for each in scope.parameters
        if each.type and (is_fed or any(map(_receives, said)))
    ]
    classes = [each.short_name for kind in listed for each in (kind, *kind.arguments)]
    own = [_in_name(scope.name)] if is_fed and _receives(scope.name) else []
    return iter([*filter(_is_an_event, classes)] or [*filter(None, own)])


def _receives(name: str) -> bool:
    verb = words.verb_of(name)
    return bool(verb and not verb.is_sender) and not words.has_word(name, "from|read|register")
