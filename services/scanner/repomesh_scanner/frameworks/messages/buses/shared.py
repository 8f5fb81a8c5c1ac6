"""Home-made buses and base classes, keyed by name, whose code is in another repository.

A wrapper in the same repository needs no rule: the evaluator follows its callers.
"""

import re
from collections.abc import Iterable

from graphcore.facts.text import literal, shown
from repomesh_scanner.evaluator import members, types
from repomesh_scanner.evaluator.expressions import name_of
from repomesh_scanner.evaluator.values import (
    OWN,
    UNTRACED,
    Class,
    Instance,
    Outside,
    String,
    Value,
    string,
)
from repomesh_scanner.frameworks.conditions import component_imports, nearby, unless_own_call
from repomesh_scanner.frameworks.messages.buses.by_type import EVENT
from repomesh_scanner.frameworks.messages.buses.event_types import IN_PROCESS
from repomesh_scanner.frameworks.messages.ends import ANY_BROKER
from repomesh_scanner.frameworks.rules import Rule, bases, calls
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    SITE,
    TARGET,
    Match,
    Selector,
    arg,
    args,
    type_arg,
)
from repomesh_scanner.regexes import regex

_NAME_FIELDS = (
    "subject topic channel queue routingKey routing_key eventName event_name queueName topicName"
)
_NAME = regex(r"[\w.:/*#>${}-]+")
CARRIER_WORDS = (
    r"(event|message)_?bus|broker|messaging|kafka|rabbit|amqp|nats|pubsub"
    r"|publisher|producer|consumer|subscriber"
)
# Libraries with such names whose messages stay in the process, or go to browsers and phones.
_NOT_BETWEEN_SERVICES = regex(
    r"@(nestjs|angular|rails)/|graphql|pubsub(-js)?[#.]|firebase|rxjs|django|channels\.|Illuminate"
    r"|github\.com/asaskevich/|(javax?|jakarta|reactor|org\.(reactivestreams|springframework))\."
)
_FAMILIES = "python javascript go jvm csharp ruby php"
_SENDING = "publish* Publish* produce Produce ProduceAsync send Send sendMessage send_message"
_RECEIVING = "subscribe* Subscribe* consume* Consume* listen Listen"
ON_RABBITMQ = component_imports(r".*(?i:rabbit|amqp|pika)").where(
    lambda match, _: not component_imports(r".*(?i:kafka|sarama)")(match)
)
_OPTIONS = "ExchangeName WithExchange TopicName WithTopic WithTopics WithSubject"


def given_names(match: Match) -> list[list[Value]]:
    """The arguments that are names and not messages: texts and shared constants."""

    def is_name(_: Match, value: Value) -> bool:
        if isinstance(value, String):
            return bool(value.setting or _NAME.fullmatch(shown(value.text)))
        return isinstance(value, Outside) and bool(value.imported) and not value.invocation

    keywords = arg("topic", "topics", "subject", "channel", "routing_key", "queue")
    selectors = (keywords, *map(arg, range(3)))
    return [*filter(None, (each.each.where(is_name)(match) for each in selectors))]


def routed_names(match: Match) -> list[Value]:
    """The queues and keys that a consumer on RabbitMQ is given, and not its exchange."""
    groups = given_names(match)
    written = [name_of(each) for each in match.call.arguments] if match.call else []
    exchanges = [
        value
        for position, name in enumerate(written)
        for value in (arg(position)(match) if re.search("(?i)exchange", name) else ())
    ]
    names = [
        value
        for group in groups[-2:]
        for value in group
        if value not in exchanges
        and not re.search("(?i)exchange", shown(getattr(value, "text", ())))
    ]
    return names or [value for group in groups[:1] for value in group]


def _name_at(position: int) -> Selector:
    return Selector(lambda m: [name for names in given_names(m)[position:][:1] for name in names])


def _own_name_field(match: Match) -> list[Value]:
    """Only what the subclass itself sets: its base is in a package that is not at hand."""
    wanted = (name for name in _NAME_FIELDS.split() if name in match.scope.bindings)
    is_shared = isinstance(getattr(match.site, "parent", None), Outside)
    return OWNER.member(next(wanted, ""))(match) if is_shared else []


def name_of_event(match: Match, event: Value) -> list[Value]:
    """The topic that an event's class declares for itself."""
    if not isinstance(event, Class | Instance):
        return []
    fields = (
        name for name in _EVENT_FIELDS if members.declared(match.evaluator, event.scope, name)
    )
    found = members.of(match.evaluator, Class(event.scope), next(fields, ""), None, None)
    return [
        string(name) for each in found if isinstance(each, String) and (name := literal(each.text))
    ]


_EVENT_FIELDS = ("topic", "TOPIC", "subject", "routing_key", "routingKey")
_EVENTS = arg(0).each
_OWN_CLASSES = "python javascript"
# A shared package with a function for each event, such as `events.PublishOrderPaid(order)`.
_EVENTS_PACKAGE = rf".*/(events?|bus|{CARRIER_WORDS})"
_PER_EVENT = {"needs": f"{_EVENTS_PACKAGE}$", "of": f"^{_EVENTS_PACKAGE}#"}
_EVENT_IN_NAME = NAME.matching(r"\A(?:Publish|Subscribe(?:To)?|On)([A-Z][a-z]+[A-Z]\w+)")


def rules(others: Iterable[Rule]) -> tuple[Rule, ...]:
    """A library that one of the other rules knows is left to that rule."""
    known = {(family, rule.site.needs) for rule in others for family in rule.families}

    def carries_messages(match: Match, bus: Value) -> bool:
        family, paths = match.scope.module.family, types.paths_of(match.evaluator, bus)
        if not paths or paths[0].startswith((OWN, UNTRACED)):
            return False
        # Under wildcard imports a type has a path in each, and only its own name is certain.
        name = types.name(bus) if family in ("jvm", "csharp") else paths[0]
        if (
            not re.search(CARRIER_WORDS, name.lower())
            or IN_PROCESS.search(name)
            or _NOT_BETWEEN_SERVICES.match(paths[0])
        ):
            return False
        libraries = [needs for each, needs in known if each == family and needs]
        return not any(re.match(n, path, re.IGNORECASE) for n in libraries for path in paths)

    bus, first, second = unless_own_call(nearby(TARGET)), _name_at(0), _name_at(1)
    on_a_bus = bus.where(carries_messages)
    on_rabbitmq = bus.of("(?i)rabbit|amqp") | bus.where(lambda match, _: ON_RABBITMQ(match))
    is_routed = on_rabbitmq.where(lambda match, _: second(match))
    field, classes = Selector(_own_name_field), "python javascript jvm"
    needs = f".*(?i:{CARRIER_WORDS})"
    sending, receiving = (
        calls(_SENDING, needs=needs, is_traced=False),
        calls(_RECEIVING, needs=needs, is_traced=False),
    )
    return (
        ANY_BROKER.sends(
            _OWN_CLASSES,
            calls("publish", needs=needs, is_traced=False),
            _EVENTS.then(name_of_event),
            payload=_EVENTS,
        ),
        ANY_BROKER.receives(
            _OWN_CLASSES,
            calls("subscribe Subscription", needs=needs, is_traced=False),
            _EVENTS.where(lambda _, value: isinstance(value, Class)).then(name_of_event),
            payload=_EVENTS,
            handler=arg(1),
        ),
        ANY_BROKER.sends(
            classes, bases("*Publisher *Producer"), field, payload=type_arg(0), quiet=True
        ),
        ANY_BROKER.receives(
            classes,
            bases("*Listener *Consumer *Subscriber"),
            field,
            payload=type_arg(0),
            quiet=True,
        ),
        ANY_BROKER.sends(
            _FAMILIES, sending, first, payload=arg(-1), when=on_a_bus, unless=is_routed
        ),
        ANY_BROKER.sends(
            _FAMILIES,
            sending,
            second,
            exchange=first,
            payload=args().where(lambda _, v: not isinstance(v, String)),
            when=is_routed.where(carries_messages),
        ),
        ANY_BROKER.receives(
            _FAMILIES,
            receiving,
            Selector(lambda match: routed_names(match) if is_routed(match) else first(match)),
            handler=arg(-1),
            when=on_a_bus,
        ),
        EVENT.sends("go", calls("Publish*ed Publish*Event", **_PER_EVENT), _EVENT_IN_NAME),
        EVENT.receives(
            "go", calls("Subscribe*ed Subscribe*Event On*ed", **_PER_EVENT), _EVENT_IN_NAME
        ),
        ANY_BROKER.sends(
            "go",
            calls(_OPTIONS, r"(?i)(publisher|producer)#"),
            args(),
            when=SITE.where(carries_messages),
            quiet=True,
        ),
        ANY_BROKER.receives(
            "go",
            calls(_OPTIONS, r"(?i)(consumer|subscriber)#"),
            args(),
            when=SITE.where(carries_messages),
            quiet=True,
        ),
    )
