"""Which of a call's arguments name its channel."""

import re

from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    Call,
    Expr,
    This,
    name_of,
)
from repomesh_scanner.evaluator.values import Function
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.calls import (
    Act,
    arguments_of,
)
from repomesh_scanner.frameworks.messages.presumed.gate import is_on_rabbitmq
from repomesh_scanner.frameworks.messages.presumed.names import Named, looks_labelled, names_in
from repomesh_scanner.frameworks.selectors import Match

_STEPS = 1000
_FIRST_ARGUMENTS = 4


def given_names(match: Match, call: Call, hops: int) -> list[Named]:
    """The names among a call's arguments, in their order."""
    parameters = _parameters(match.evaluator, call)
    given: list[tuple[str, Expr]] = [
        (parameters[at] if at < len(parameters) else "", each)
        for at, each in enumerate(arguments_of(call))
        if at < _FIRST_ARGUMENTS or looks_labelled(each)
        if not (at == 1 and _is_a_construct(call))
    ]
    given += (
        ("" if key == "value" and call.annotates else key, each)
        for key, each in call.named.items()
        if key in ("value", "name") or words.names_a_channel(key) or looks_labelled(each)
    )
    found: list[Named] = []
    wanted = 2 if is_routed_here(match) else 1
    for label, expr in given:
        is_labelled = words.names_a_channel(label) or looks_labelled(expr)
        is_other = words.names_something_else(label) or (
            not is_labelled and words.names_something_else(name_of(expr))
        )
        # Beside an exchange, a key is a routing key.
        is_key = wanted == 1 and is_routed_here(match) and "key" in (label, name_of(expr))
        if is_key or not is_other:
            reach = hops if is_labelled or wanted > 0 else 0
            more = names_in(match, expr, "routing key" if is_key else label, hops=reach)
            found += (each for each in more if each.is_labelled or not each.is_something_else)
            wanted -= bool(more)
    return found


def _is_a_construct(call: Call) -> bool:
    """In `new Queue(this, "Orders", props)`, the text tells the parts of a stack apart."""
    parent = call.arguments[0]
    is_in_a_stack = isinstance(parent, This) or name_of(parent) in ("self", "scope", "stack")
    return is_in_a_stack and call.name[:1].isupper() and not words.verb_of(call.name)


def is_routed_here(match: Match) -> bool:
    return is_on_rabbitmq(match.evaluator.tree, match.scope.module.path)


def _parameters(evaluator: Evaluator, call: Call) -> list[str]:
    evaluator.steps_left = _STEPS
    callees = evaluator.at_a_glance(call.callee) if call.arguments else []
    listed = next((each.scope.parameters for each in callees if isinstance(each, Function)), [])
    return [each.name.lstrip("$") for each in listed if each.name not in ("self", "cls")]


def by_position(match: Match, call: Call, act: Act, found: list[Named]) -> list[Named]:
    """Where none is called a channel, the first ones are, unless they are a client's settings."""
    labelled = [each for each in found if each.is_labelled]
    if labelled and not is_routed_here(match):
        return labelled
    # Any other text may be a user's name or a password.
    safe = [each for each in found if each.is_labelled or each.reads_as_a_topic]
    if re.search(r"(?i)(er|config|options)\Z", match.name) and not call.annotates:
        # A client's constructor may be given the section of the settings that holds its topic.
        return [*safe, *filter(None, (each.below("topic") for each in found if each not in safe))]
    first = [*arguments_of(call)[:2], call.named.get("value")]
    is_routed = is_routed_here(match) and getattr(words.verb_of(match.name), "is_telling", False)
    # An exchange and a key are two names. A third text may be the password after a user's name.
    places = list(dict.fromkeys(each.written for each in found))[: 2 if is_routed else 1]
    return [
        each
        for each in found
        if each in safe
        or each.written in places
        or call.annotates
        or (is_routed and not each.usual)
        if each in safe or not each.is_a_setting or each.reads_an_event or each.written in first
        if act.is_carried or each.is_distinct or each.is_a_setting
    ]
