"""The names that one file gives to calls and fields, and the side that the words there tell."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphcore.facts.services import Channel, Form, Presumption, Protocol
from graphcore.facts.text import literal
from repomesh_scanner.evaluator import names
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    NULL,
    Binding,
    Call,
    Expr,
    Kind,
    Literal,
    Member,
    Module,
    Name,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.values import Function, Known, Place
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.calls import (
    Act,
    arguments_of,
    is_quiet,
    receiver_of,
    role_around,
)
from repomesh_scanner.frameworks.messages.presumed.gate import is_on_rabbitmq
from repomesh_scanner.frameworks.messages.presumed.names import Named, looks_labelled, names_in
from repomesh_scanner.frameworks.rules import Presumed, symbol_at
from repomesh_scanner.frameworks.selectors import Match

_HOPS = 3
_STEPS = 1000
_FIRST_ARGUMENTS = 4
_DECLARING = r"declare|assert|ensure|bind|binding|admin|exists?"
_MAKING_A_TOPIC = re.compile(
    r"(?i)(new|create)_?(topic|stream)|(topic|stream)_?(config|builder|spec)"
)
_ASKING = r"request|rpc|call|ask|invoke"
_ANSWERING = r"respond|reply|rpc"


class _Site(NamedTuple):
    """A call or a field. It may have no names, or no side."""

    match: Match
    names: list[Named]
    is_sender: bool | None
    ground: Presumption


def ends_in(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[tuple[str, Presumed]]:
    sites = [*filter(None, (_at_call(evaluator, call, act) for call, act in acts.items()))]
    sites += _at_fields(evaluator, module)
    sites += _at_options(evaluator, module, acts)
    telling = [site for site in sites if site.ground is Presumption.CALL]
    for site in sites:
        if not site.names:
            blank = Presumed(None, site.is_sender, site.match.line, None, _lacks_its_name(site))
            yield module.path, blank
        elif sided := _with_side(site, telling, acts) if site.is_sender is None else site:
            yield from _stated(sided)


def _at_call(evaluator: Evaluator, call: Call, act: Act | None) -> _Site | None:
    given = [*(("", each) for each in call.arguments[:8]), *call.named.items()]
    is_labelled = any(words.names_a_channel(key) or looks_labelled(each) for key, each in given)
    is_namer = words.names_a_channel(call.name) or words.has_word(call.name, "bind")
    is_for_messages = act and words.is_about_messages(f"{call.name}.{receiver_of(call)}")
    if not (is_labelled or is_namer or is_for_messages or (act and act.is_telling)):
        return None
    if is_quiet(call):
        return None
    subject = call.annotates.value if call.annotates else None
    scope = subject if isinstance(subject, Scope) else call.scope
    match = Match(evaluator, scope, call.line, act.verb if act else call.name, call=call)
    if act and act.is_telling:
        found = _by_position(match, call, act, _given(match, call, _HOPS))
        return _Site(match, found, act.is_sender, Presumption.CALL)
    found = _given(match, call, _HOPS if act and is_labelled else 0)
    chosen = [each for each in found if each.is_labelled]
    if words.has_word(call.name, "bind") and words.is_carrier(call.name):
        chosen = found
    elif not chosen and (is_namer or is_for_messages):
        is_plain = words.has_word(call.name, "topics?|queues?|exchange")
        chosen = [each._replace(labels=(call.name,)) for each in found[:1] if is_plain]
        chosen = chosen or [each for each in found[:1] if each.is_compound]
    side = act.is_sender if act else None
    return _Site(match, chosen, side, Presumption.SURROUNDINGS) if chosen else None


def _given(match: Match, call: Call, hops: int) -> list[Named]:
    """The names among a call's arguments, in their order."""
    parameters = _parameters(match.evaluator, call)
    given: list[tuple[str, Expr]] = [
        (parameters[at] if at < len(parameters) else "", each)
        for at, each in enumerate(arguments_of(call))
        if at < _FIRST_ARGUMENTS or looks_labelled(each)
    ]
    given += (
        ("" if key == "value" and call.annotates else key, each)
        for key, each in call.named.items()
        if key in ("value", "name") or words.names_a_channel(key) or looks_labelled(each)
    )
    found: list[Named] = []
    wanted = 2 if _is_routed(match) else 1
    for label, expr in given:
        is_labelled = words.names_a_channel(label) or looks_labelled(expr)
        is_other = words.names_something_else(label) or (
            not is_labelled and words.names_something_else(name_of(expr))
        )
        # Beside an exchange, a key is a routing key.
        is_key = wanted == 1 and _is_routed(match) and "key" in (label, name_of(expr))
        if is_key or not is_other:
            reach = hops if is_labelled or wanted > 0 else 0
            more = names_in(match, expr, "routing key" if is_key else label, hops=reach)
            found += (each for each in more if each.is_labelled or not each.is_something_else)
            wanted -= bool(more)
    return found


def _is_routed(match: Match) -> bool:
    return is_on_rabbitmq(match.evaluator.tree, match.scope.module.path)


def _parameters(evaluator: Evaluator, call: Call) -> list[str]:
    evaluator.steps_left = _STEPS
    callees = evaluator.at_a_glance(call.callee) if call.arguments else []
    listed = next((each.scope.parameters for each in callees if isinstance(each, Function)), [])
    return [each.name.lstrip("$") for each in listed if each.name not in ("self", "cls")]


def _by_position(match: Match, call: Call, act: Act, found: list[Named]) -> list[Named]:
    """Where none is called a channel, the first ones are, unless they are a client's settings."""
    labelled = [each for each in found if each.is_labelled]
    if labelled and not _is_routed(match):
        return labelled
    # Any other text may be a user's name or a password.
    safe = [each for each in found if each.is_labelled or each.reads_as_a_topic]
    if re.search(r"(?i)(er|config|options)\Z", match.name) and not call.annotates:
        # A client's constructor may be given the section of the settings that holds its topic.
        return [*safe, *filter(None, (each.below("topic") for each in found if each not in safe))]
    is_routed = _is_routed(match) and getattr(words.verb_of(match.name), "is_telling", False)
    return [
        each
        for each in found
        if each in safe or is_routed or each.written is found[0].written or call.annotates
        if act.is_carried or each.is_distinct or each.is_a_setting
    ]


def _lacks_its_name(site: _Site) -> bool:
    """Whether it is given a name that is not known. `consume(handler)` is given none."""
    call = site.match.call
    if not call:
        return False
    return any(map(words.names_a_channel, call.named)) or any(
        looks_labelled(each) or (not site.is_sender and at == 0 and _may_be_text(site, each))
        for at, each in enumerate(call.arguments)
    )


def _may_be_text(site: _Site, expr: Expr) -> bool:
    is_listening = words.has_word(site.match.name, "subscribe|consume")
    return is_listening and isinstance(expr, Name | Member) and not words.verb_of(expr.name)


def _at_fields(evaluator: Evaluator, module: Module) -> Iterator[_Site]:
    """`subject = "order.paid"` in a listener's class, which a base class or a framework reads."""
    for scope in module.scopes:
        listed = (each for same in scope.bindings.values() for each in same)
        for binding in (each for each in listed if words.names_a_channel(each.name)):
            if scope.kind is Kind.CLASS and role_around(scope) is not None:
                match = Match(evaluator, scope, binding.line, binding.name)
                if found := names_in(match, _value_of(evaluator, binding), binding.name):
                    yield _Site(match, found, None, Presumption.SURROUNDINGS)


def _at_options(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[_Site]:
    """`options.Topic = "orders"`, wherever the options then go."""
    for name in filter(words.names_a_channel, module.stores):
        for store in module.stores[name]:
            match = Match(evaluator, store.scope, store.line, name)
            if store.value and (found := names_in(match, store.value, name)):
                side = _configured(store.target, store.scope, acts)
                ground = Presumption.SURROUNDINGS if side is None else Presumption.CALL
                yield _Site(match, found, side, ground)


def _configured(target: Expr | None, scope: Scope, acts: Mapping[Call, Act | None]) -> bool | None:
    """The side of the call that hands these options to the function that sets them."""
    act = acts.get(scope.passed_to) if scope.passed_to else None
    is_own = isinstance(target, Name) and any(x.name == target.name for x in scope.parameters)
    return act.is_sender if act and act.is_telling and is_own else None


def _value_of(evaluator: Evaluator, binding: Binding) -> Expr:
    if isinstance(getter := binding.value, Scope):
        return getter.returns[0] if getter.returns else getter
    evaluator.steps_left = _STEPS
    with evaluator.within_hops(0):
        return Known(names.of_binding(evaluator, binding, None))


def _with_side(site: _Site, telling: list[_Site], acts: Mapping[Call, Act | None]) -> _Site | None:
    """The nearest words decide: the name's labels, the calls around it, its function, its file."""
    call, scope = site.match.call, site.match.scope
    configured = _configured(getattr(call and call.callee, "target", None), scope, acts)
    if configured is not None:
        return site._replace(is_sender=configured, ground=Presumption.CALL)
    sides = [words.direction_of(label) for each in site.names for label in each.labels]
    if call:
        around = (call.then, call.within, call.within and call.within.within)
        sides += (
            act.is_sender for each in around if each and (act := acts.get(each)) and act.is_telling
        )
        sides.append(words.role_of(receiver_of(call)))
    is_declared = bool(call and _declares(call))
    unnamed = [
        each for each in telling if not each.names and (not is_declared or _lacks_its_name(each))
    ]
    if call and words.has_word(call.name, "bind"):
        # Producers bind queues too, but not in a function that consumes.
        is_consumed = any(not each.is_sender for each in telling if each.match.scope is scope)
        sides = [False] if is_consumed else []
        unnamed = [each for each in unnamed if not each.is_sender]
    sides.append(_only_side([each for each in unnamed if each.match.scope is scope]))
    if not is_declared:
        sides.append(role_around(scope))
    sides.append(_only_side(unnamed) if _only_side(telling) is not None else None)
    side = next((each for each in sides if each is not None), None)
    if is_declared and side is None:
        return None
    ground = Presumption.ROLE if side is None else Presumption.SURROUNDINGS
    return site._replace(is_sender=side, ground=ground)


def _declares(call: Call) -> bool:
    said = f"{receiver_of(call)} {call.name}"
    return words.has_word(said, _DECLARING) or bool(_MAKING_A_TOPIC.search(said))


def _only_side(sites: list[_Site]) -> bool | None:
    sides = {each.is_sender for each in sites}
    return sides.pop() if len(sides) == 1 else None


def _stated(site: _Site) -> Iterator[tuple[str, Presumed]]:
    match = site.match
    for name, exchange in _routed(site):
        first = name or exchange
        assert first
        place = first.place if first.place and not first.place.is_weak else None
        here = place or Place(match.scope, match.line)
        is_plain = first.is_labelled or literal(first.text)
        for is_request, ground in _kinds(site):
            end = Channel(
                Protocol.UNKNOWN,
                Form.TOPIC,
                name.text if name else (),
                exchange and exchange.text,
                request=is_request,
                presumed=ground
                if is_plain or ground is not Presumption.CALL
                else Presumption.SURROUNDINGS,
            )
            symbol = symbol_at(match, here.scope, here.line)
            yield here.scope.module.path, Presumed(end, site.is_sender, here.line, symbol)


def _kinds(site: _Site) -> list[tuple[bool, Presumption]]:
    """Whether it is of a request. Where the words leave that open, the other end may decide."""
    match, call = site.match, site.match.call
    if site.ground is not Presumption.CALL or not call:
        return [(False, site.ground)]
    answers = (
        call.annotates
        and any(each is not NULL for each in match.scope.returns)
        and not words.has_word(match.name, "event|listener|subscriber?|topic|consumer?")
    )
    if words.has_word(match.name, _ASKING if site.is_sender else _ANSWERING):
        return [(True, site.ground)]
    if answers and words.has_word(match.name, "message") and not site.is_sender:
        return [(True, site.ground)]
    may_ask = not site.is_sender or match.name.lower() == "send"
    return [(False, site.ground), *[(True, Presumption.EITHER)] * may_ask]


def _routed(site: _Site) -> list[tuple[Named | None, Named | None]]:
    """Each name with its exchange. Many keys share one, so it says little on its own."""
    found, call = site.names, site.match.call
    exchanges = [each for each in found if each.is_called("exchange")]
    if not exchanges and call and len(call.arguments) > 2 and _is_routed(site.match):
        first, *rest = found
        is_one = any(each.written is not first.written for each in rest)
        if is_one and site.is_sender and not first.is_called("queue|routing"):
            exchanges = [each for each in found if each.written is first.written]
    others = [each for each in found if each not in exchanges]
    if not exchanges:
        return [(each, None) for each in others]
    if not others:
        return [(None, each) for each in exchanges if call and _takes_no_key(site, call)]
    queues = [(each, None) for each in others if each.is_called("queue")]
    return [*queues, *((each, exchange) for each in others for exchange in exchanges)]


def _takes_no_key(site: _Site, call: Call) -> bool:
    given = (*call.arguments, *call.named.values())
    said = {each.text.lower() for each in given if isinstance(each, Literal)}
    is_short = site.ground is Presumption.CALL and len(given) < 3
    return is_short or bool(said & {"", "fanout"})
