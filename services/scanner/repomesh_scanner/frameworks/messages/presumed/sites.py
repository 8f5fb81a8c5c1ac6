"""The names that one file gives to calls and fields, and the side that the words there tell."""

from collections.abc import Iterator, Mapping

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
    Module,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.values import Known, Place
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.arguments import (
    by_position,
    given_names,
    is_routed_here,
)
from repomesh_scanner.frameworks.messages.presumed.calls import (
    Act,
    is_for_messages,
    is_only_recorded,
    is_quiet,
    role_around,
)
from repomesh_scanner.frameworks.messages.presumed.names import Named, looks_labelled, names_in
from repomesh_scanner.frameworks.messages.presumed.sides import (
    Site,
    configured_side,
    lacks_its_name,
    with_sides,
)
from repomesh_scanner.frameworks.messages.presumed.tables import is_routed_to
from repomesh_scanner.frameworks.rules import Presumed, symbol_at
from repomesh_scanner.frameworks.selectors import Match

_HOPS = 3
_STEPS = 1000


def ends_in(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[tuple[str, Presumed]]:
    sites = [*filter(None, (_at_call(evaluator, call, acts) for call in acts))]
    sites += _at_fields(evaluator, module)
    sites += _at_options(evaluator, module, acts)
    telling = [site for site in sites if site.ground is Presumption.CALL]
    for site in sites:
        if not site.names:
            blank = Presumed(None, site.is_sender, site.match.line, None, lacks_its_name(site))
            yield module.path, blank
        for each in with_sides(site, telling, acts):
            yield from _stated(each)


def _at_call(evaluator: Evaluator, call: Call, acts: Mapping[Call, Act | None]) -> Site | None:
    act = acts[call]
    given = [*(("", each) for each in call.arguments[:8]), *call.named.items()]
    is_labelled = any(words.names_a_channel(key) or looks_labelled(each) for key, each in given)
    is_namer = words.names_a_channel(call.name) or _binds(call)
    has_messages = is_for_messages(call, act)
    if not (is_labelled or is_namer or has_messages or (act and act.is_telling)):
        return None
    # A verb that is no act is of something in the process.
    is_rejected = not act and words.verb_of(call.name) and not words.names_a_channel(call.name)
    if is_quiet(call) or is_rejected or is_only_recorded(call, acts):
        return None
    subject = call.annotates.value if call.annotates else None
    scope = subject if isinstance(subject, Scope) else call.scope
    match = Match(evaluator, scope, call.line, act.verb if act else call.name, call=call)
    if act and act.is_telling:
        found = by_position(match, call, act, given_names(match, call, _HOPS))
        return Site(match, found, act.is_sender, Presumption.CALL)
    found = given_names(match, call, _HOPS if act and is_labelled else 0)
    # With no verb, a queue's URL is as often that of its broker.
    chosen = [each for each in found if each.is_labelled and (act or not each.is_called("url"))]
    if _binds(call):
        chosen = [
            each for each in found if each.is_labelled or literal(each.text) or each.reads_an_event
        ]
    elif not chosen and (is_namer or has_messages):
        is_plain = words.has_word(call.name, "topics?|queues?|exchange")
        chosen = [each._replace(labels=(call.name,)) for each in found[:1] if is_plain]
        chosen = chosen or [each for each in found[:1] if each.is_compound]
    # Pages and caches have such verbs too, and keys such as `user.created`.
    is_told = is_namer or has_messages or any(each.is_called_a_channel for each in chosen)
    side = act.is_sender if act and is_told else None
    return Site(match, chosen, side, Presumption.SURROUNDINGS) if chosen else None


def _binds(call: Call) -> bool:
    return words.has_word(call.name, "bind") and words.is_carrier(call.name)


def _at_fields(evaluator: Evaluator, module: Module) -> Iterator[Site]:
    """`subject = "order.paid"` in a listener's class, which a base class or a framework reads."""
    for scope in module.scopes:
        listed = (each for same in scope.bindings.values() for each in same)
        for binding in (each for each in listed if words.is_a_channel_and_no_more(each.name)):
            if scope.kind is Kind.CLASS and role_around(scope) is not None:
                match = Match(evaluator, scope, binding.line, binding.name)
                if found := names_in(match, _value_of(evaluator, binding), binding.name):
                    yield Site(match, found, None, Presumption.SURROUNDINGS)


def _at_options(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[Site]:
    """`options.Topic = "orders"`, wherever the options then go."""
    for name in filter(words.names_a_channel, module.stores):
        for store in module.stores[name]:
            match = Match(evaluator, store.scope, store.line, name)
            if store.value and (found := names_in(match, store.value, name)):
                side = configured_side(store.target, store.scope, acts)
                ground = Presumption.SURROUNDINGS if side is None else Presumption.CALL
                yield Site(match, found, side, ground)


def _value_of(evaluator: Evaluator, binding: Binding) -> Expr:
    if isinstance(getter := binding.value, Scope):
        return getter.returns[0] if getter.returns else getter
    evaluator.steps_left = _STEPS
    with evaluator.within_hops(0):
        return Known(names.of_binding(evaluator, binding, None))


def _stated(site: Site) -> Iterator[tuple[str, Presumed]]:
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
            is_next = site.is_sender is None and is_routed_to(match)
            found = Presumed(end, site.is_sender, here.line, symbol, is_routed_to=is_next)
            yield here.scope.module.path, found


def _kinds(site: Site) -> list[tuple[bool, Presumption]]:
    """Whether it is of a request. Where the words leave that open, the other end may decide."""
    match = site.match
    if site.ground is Presumption.CALL and match.call:
        is_request = _asks(match, match.call) if site.is_sender else _answers(match, match.call)
        if is_request:
            return [(True, site.ground)]
    may_be = match.name.lower() == "send" if site.is_sender else site.is_sender is not None
    return [(False, site.ground), *[(True, Presumption.EITHER)] * may_be]


def _asks(match: Match, call: Call) -> bool:
    """`call` and `invoke` run anything, so something must take the reply."""
    if not words.has_word(match.name, "call|invoke"):
        return words.has_word(match.name, "request|rpc|ask")
    kept = [each.value for same in call.scope.bindings.values() for each in same]
    is_taken = call.within or call.then or call in (*kept, *call.scope.returns)
    given = (*map(name_of, call.arguments), *call.named)
    return bool(is_taken) or any(words.has_word(each, "response|reply") for each in given)


def _answers(match: Match, call: Call) -> bool:
    gives_back = call.annotates and any(each is not NULL for each in match.scope.returns)
    is_for_events = words.has_word(match.name, "event|listener|subscriber?|topic|consumer?")
    is_plain = words.has_word(match.name, "message") and not is_for_events
    return words.has_word(match.name, "respond|reply|rpc") or bool(gives_back and is_plain)


def _routed(site: Site) -> list[tuple[Named | None, Named | None]]:
    """Each name with its exchange. Many keys share one, so it says little on its own."""
    found, call = site.names, site.match.call
    exchanges = [each for each in found if each.is_called("exchange")]
    if not exchanges and call and len(call.arguments) > 2 and is_routed_here(site.match):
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
    pairs = ((each, exchange) for each in others for exchange in exchanges)
    # What two callers supply does not go together.
    return [*queues, *((a, b) for a, b in pairs if len({a.place, b.place} - {None}) < 2)]


def _takes_no_key(site: Site, call: Call) -> bool:
    given = (*call.arguments, *call.named.values())
    said = {each.text.lower() for each in given if isinstance(each, Literal)}
    is_short = site.ground is Presumption.CALL and len(given) < 3
    return is_short or bool(said & {"", "fanout"})
