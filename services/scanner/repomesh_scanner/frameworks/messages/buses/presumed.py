"""Buses that the evaluator cannot see through, known by the words at the call.

A registry of handlers, an outbox or a container often stands between `bus.publish("order.paid")`
and the broker's client. These rules hold only in a component that imports something named for a
broker, and yield to a library's rule: see `settled`.
"""

import re

from graphcore.facts import Provide, Use, service_facts
from graphcore.facts.services import Channel, Form, Protocol
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.expressions import Call, Member, name_of
from repomesh_scanner.evaluator.values import OWN, UNTRACED, Function, Outside, String, Value
from repomesh_scanner.frameworks.conditions import nearby
from repomesh_scanner.frameworks.messages.buses.by_type import (
    EVENT,
    IN_PROCESS,
    is_named_as_event,
)
from repomesh_scanner.frameworks.messages.buses.shared import (
    CARRIER_WORDS,
    ON_RABBITMQ,
    given_names,
    name_of_event,
)
from repomesh_scanner.frameworks.messages.ends import Transport
from repomesh_scanner.frameworks.rules import Finding, Presumed, calls
from repomesh_scanner.frameworks.selectors import (
    NAME,
    TARGET,
    TARGET_NAME,
    Match,
    Selector,
    args,
    option,
    type_arg,
)
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.programs.entries import home_of

_PRESUMED = Transport(Protocol.UNKNOWN, Form.TOPIC, is_presumed=True)
_BROKERS = r"kafka|rabbit|amqp|pika|\bnats|\bstan\b|pubsub|\bsqs|\bsns|service.?bus|mqtt|pulsar"
_NEEDS = f".*(?i:{_BROKERS})"
_BUS = re.compile(rf"(?i){CARRIER_WORDS}|{_BROKERS}|bus\Z|mq|outbox")
_FOR_MESSAGES = re.compile(
    r"(?i)(publish|produce|subscribe|consume)\w*(message|event|topic|queue|exchange)"
    r"|add\w*(consumer|producer)"
)
_FAMILIES = "python javascript go jvm csharp ruby php"
_SENDING = calls(
    "publish* Publish* produce Produce ProduceAsync sendMessage send_message SendMessage "
    "AddKafkaProducer",
    needs=_NEEDS,
    is_traced=False,
)
_RECEIVING = calls(
    "subscribe* Subscribe* consume* Consume* addConsumer AddKafkaConsumer",
    needs=_NEEDS,
    is_traced=False,
)


def _is_a_bus(match: Match, _: Value) -> bool:
    callee = match.call and match.call.callee
    holder = callee.target if isinstance(callee, Member) else None
    # `Broker.getInstance().publish(...)`
    if isinstance(holder, Call) and isinstance(holder.callee, Member) and not holder.arguments:
        holder = holder.callee.target
    # `@SubscribeMessage` and `@SubscribeMapping` are of a browser's socket.
    is_for_messages = _FOR_MESSAGES.match(match.name) and not match.subject
    return bool(_BUS.search(name_of(holder)) or is_for_messages)


def _takes_no_name(callee: Value) -> bool:
    """The first text of `publish(key, value)` is no topic: its producer was made for one."""
    listed = callee.scope.parameters if isinstance(callee, Function) else []
    names = [each.name.lstrip("$") for each in listed if each.name not in ("self", "ctx")]
    return bool(names and re.fullmatch(r"(?i)key|id|m(sg|essage)|value|body|data", names[0]))


def _is_opaque(match: Match, _: Value) -> bool:
    """A library's object is left to its rule, and a shared package's to those of `shared`."""
    if match.call and any(map(_takes_no_name, match.evaluator.at_a_glance(match.call.callee))):
        return False
    if _FOR_MESSAGES.match(match.name):
        return True
    paths = [types.paths_of(match.evaluator, each) for each in nearby(TARGET.briefly)(match)]
    firsts = [each[0] for each in paths if each]
    return all(each.startswith((OWN, UNTRACED)) and not IN_PROCESS.search(each) for each in firsts)


def _name(match: Match) -> list[Value]:
    """Of several names, the others are an exchange and a queue, or else a key and a group."""
    names = given_names(match)
    is_routed = ON_RABBITMQ(match)
    return names[-1 if is_routed else 0] if names else []


def _is_an_event(match: Match, value: Value) -> bool:
    """A class named as an event is, or an instance of one. `Subjects.OrderPaid` is a name."""
    owner = value.parent if isinstance(value, Outside) and not value.invocation else None
    is_member = isinstance(owner, Outside) and owner.name[:1].isupper()
    return is_named_as_event(match, value) and not is_member and not name_of_event(match, value)


_ON_A_BUS = NAME.where(_is_a_bus)
_ON_AN_OPAQUE_BUS = _ON_A_BUS.where(_is_opaque)
_NAME = nearby(
    Selector(_name)
    | option("routingKey", "topic", "subject", "exchangeName", "exchange", "queue").where(
        lambda _, value: isinstance(value, String)
    )
)
_EVENT = nearby((type_arg(0) | args(0, 2)).briefly).where(_is_an_event)
_TOPIC = nearby(args(0, 2).briefly).where(lambda _, value: isinstance(value, String))

# An emitter's own events, such as `error`, are single words.
_COMPOUND = _TOPIC.matching(r".*(?:\w[.:_-]\w|[a-z][A-Z]).*")
_ON_AN_EMITTING_BUS = TARGET_NAME.matching(r"(?i)(bus|broker|consumer)\Z").where(_is_opaque)

_RULES = tuple(
    each
    for site, by_name, by_class in (
        (_SENDING, _PRESUMED.sends, EVENT.sends),
        (_RECEIVING, _PRESUMED.receives, EVENT.receives),
    )
    for each in (
        by_name(
            _FAMILIES,
            site,
            _NAME,
            quiet=True,
            when=_ON_AN_OPAQUE_BUS,
            unless=_EVENT.where(lambda match, _: not _TOPIC(match)),
        ),
        by_class(
            "python javascript csharp",
            site,
            _EVENT.type_name,
            payload=_EVENT,
            when=_ON_A_BUS,
            unless=_TOPIC,
        ),
    )
)
RULES = (
    *_RULES,
    *(
        end(
            "python javascript go",
            calls(names, needs=_NEEDS, is_traced=False),
            _COMPOUND,
            when=_ON_AN_EMITTING_BUS,
        )
        for end, names in (
            (_PRESUMED.sends, "emit Emit"),
            (_PRESUMED.receives, "on On listen register registerHandler register_handler"),
        )
    ),
)


def settled(tree: Tree, findings: list[tuple[str, Finding]]) -> list[tuple[str, Finding]]:
    """Each presumed end as a fact, unless another rule found one on its line or of its name."""

    def marks(path: str, line: int, end: Channel, is_sender: bool) -> set[object]:
        names = filter(None, (end.name, end.exchange))
        return {(path, line), *((home_of(tree, path), name, is_sender) for name in names)}

    known: set[object] = set()
    for path, fact in findings:
        if isinstance(fact, Provide | Use) and isinstance(end := fact.traits, Channel):
            known |= marks(path, fact.line, end, isinstance(fact, Use) == end.request)
    result = [each for each in findings if not isinstance(each[1], Presumed)]
    for path, each in findings:
        if isinstance(each, Presumed) and known.isdisjoint(
            marks(path, each.line, each.end, each.is_sender)
        ):
            state = service_facts.sends if each.is_sender else service_facts.receives
            result.append((path, state(each.end, each.line, each.symbol)))
    return result
