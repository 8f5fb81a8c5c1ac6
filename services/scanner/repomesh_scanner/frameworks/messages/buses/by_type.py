"""Buses keyed by the type of the event: those of frameworks, and home-made ones.

No library vouches for most of these sites, so each rule asks for names that only messaging uses,
and leaves out the mediators and emitters that never leave the process.
"""

from typing import Unpack

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.evaluator.values import String
from repomesh_scanner.frameworks.conditions import file_mentions, nearby
from repomesh_scanner.frameworks.messages.buses.event_types import (
    READING,
    SUBSCRIBING,
    comes_from_elsewhere,
    constructed,
    events_of,
    is_a_construction,
    is_keyed_by_name,
    is_local,
    is_named_as_event,
    mapped,
    may_be_sent,
    names_a_type,
    picks_by_type_name,
    saga_events,
)
from repomesh_scanner.frameworks.messages.buses.factories import made_elsewhere
from repomesh_scanner.frameworks.messages.ends import (
    Details,
    Transport,
    library,
)
from repomesh_scanner.frameworks.rules import Rule, Site, annotations, bases, calls, definitions
from repomesh_scanner.frameworks.selectors import (
    OWNER,
    RECEIVER,
    SUBJECT,
    TARGET_NAME,
    Selector,
    arg,
    args,
    type_arg,
)

EVENT = Transport(Protocol.UNKNOWN, Form.EVENT)

# Sent to one handler, so that the sender is the dependent.
_ORDER = r"(?:Command|Request|Query)\Z"


def by_kind(
    families: str, site: Site, events: Selector, *, is_sender: bool, **only: Unpack[Details]
) -> tuple[Rule, Rule]:
    """Both sides tell a command from an event by its name, and so agree on who depends on whom."""
    names = events_of(events)
    facts = names.matching(rf"\A(?!.*{_ORDER}).*")
    orders = names.matching(rf".*{_ORDER}")
    of_event, of_order = (
        (EVENT.sends, EVENT.requests) if is_sender else (EVENT.receives, EVENT.handles)
    )
    details = only | Details(payload=events, quiet=True)
    return of_event(families, site, facts, **details), of_order(families, site, orders, **details)


LOCAL_RECEIVER = RECEIVER.where(is_local) | TARGET_NAME.matching(r"(?i)mediat|domainEvents?\Z")
_FRAMEWORKS = (
    r"MassTransit|NServiceBus|Rebus|Wolverine|EasyNetQ|Convey|Volo\.Abp\.EventBus"
    r"|SlimMessageBus|RawRabbit"
)
_JVM_FRAMEWORKS = r"io\.eventuate|org\.axonframework"
_BUS = (
    rf"{_FRAMEWORKS}|{_JVM_FRAMEWORKS}|Dapr|(?!System|org\.spring|com\.google).*(?i:bus|messag"
    r"|broker|rabbit|watermill|IntegrationEvent)"
)
_ON_A_BUS = TARGET_NAME.matching(r"(?i)bus|endpoint|session|context|publisher|producer|broker")
_MADE = {
    "only_at": is_a_construction,
    "in_files_with": "new",
    "in_text": r"new [A-Z]\w+(ed|edMessage|Event|Eto)\s*([({/]|$)",
}


_GO_EVENT = nearby(args(0, 2).briefly).where(is_named_as_event)
_GO_TOPIC = args(0, 2).briefly.where(lambda _, value: isinstance(value, String))
_MADE_LATER = arg(-1).functions.result
_ASKED = events_of(type_arg(0).where(lambda match, _: type_arg(1)(match)))
_CONSTRUCTED = Selector(constructed)
_SENT = type_arg(0) | args(0, 2).where(may_be_sent)
RULES = (
    *by_kind(
        "csharp jvm",
        calls("Publish* publish publishAll publishEvent", needs=_BUS),
        _SENT,
        is_sender=True,
        unless=LOCAL_RECEIVER
        | RECEIVER.of(r"[Kk]afka|Dapr|CAP\.ICap|\b(NATS|nats|MQTT|mqtt|redis)")
        | arg(0).where(is_keyed_by_name),
    ),
    *by_kind(
        "csharp",
        calls("Send SendAsync", needs=_FRAMEWORKS),
        _SENT,
        is_sender=True,
        when=_ON_A_BUS,
        unless=LOCAL_RECEIVER,
    ),
    EVENT.sends(
        "csharp",
        calls("Publish PublishAsync", needs=_BUS),
        arg(0).each.then(lambda _, value: made_elsewhere(value)),
        when=_ON_A_BUS,
        unless=LOCAL_RECEIVER | type_arg(0),
        quiet=True,
    ),
    # An outbox or an aggregate hides an event's type from the call that publishes it.
    *(
        EVENT.sends(families, site, events_of(_CONSTRUCTED), payload=_CONSTRUCTED)
        for families, site in (
            ("csharp jvm", calls("*IntegrationEvent", only_at=is_a_construction)),
            ("csharp", calls("*Event *Eto *ed *edMessage", needs=_BUS, **_MADE)),
            ("jvm", calls("*Event *ed", needs=_JVM_FRAMEWORKS, **_MADE)),
        )
    ),
    EVENT.sends(
        "csharp", calls("Map Adapt", needs=_BUS, only_at=names_a_type), events_of(Selector(mapped))
    ),
    *by_kind(
        "csharp jvm",
        calls(SUBSCRIBING, needs=_BUS, only_at=names_a_type),
        type_arg(0),
        is_sender=False,
        unless=LOCAL_RECEIVER
        | arg(0)
        .where(lambda _, v: isinstance(v, String))
        .where(lambda m, _: RECEIVER.of("NATS")(m)),
    ),
    *by_kind(
        "csharp",
        bases(
            "IConsumer IHandleMessages IAmStartedByMessages IAmInitiatedBy IConsumeAsync",
            needs=_FRAMEWORKS,
        ),
        type_arg(0),
        is_sender=False,
    ),
    *by_kind(
        "csharp jvm",
        bases("*IntegrationEventHandler IDistributedEventHandler"),
        type_arg(0),
        is_sender=False,
    ),
    # Wolverine finds handlers by the names of their classes and methods.
    *by_kind(
        "csharp",
        definitions("Handle HandleAsync Consume ConsumeAsync", needs="Wolverine"),
        SUBJECT.parameter(0),
        is_sender=False,
        when=OWNER.type_name.matching(r"(Handler|Consumer)\Z"),
    ),
    EVENT.receives(
        "csharp jvm",
        bases("INotificationHandler IEventHandler EventHandler IMessageHandler", needs=_BUS),
        type_arg(0).where(comes_from_elsewhere).type_name,
        payload=type_arg(0),
    ),
    EVENT.receives(
        "csharp",
        bases("MassTransitStateMachine", needs="MassTransit"),
        events_of(Selector(saga_events)),
    ),
    *(
        end(
            "go",
            calls(names, needs=_BUS, is_traced=False),
            _GO_EVENT.type_name,
            payload=_GO_EVENT,
            unless=LOCAL_RECEIVER | _GO_TOPIC,
        )
        for end, names in (
            (EVENT.sends, "Publish PublishMessage PublishEvent AddProducer"),
            (EVENT.receives, "AddConsumer Subscribe"),
        )
    ),
    EVENT.receives(
        "go",
        calls("NewEventHandler NewGroupEventHandler", needs=r"github\.com/ThreeDotsLabs/watermill"),
        arg(-1).parameter(1).type_name,
    ),
    # A saga or a routing slip gives a function that makes the message.
    *by_kind(
        "csharp",
        calls("Send SendAsync Publish PublishAsync", needs="MassTransit", is_traced=False),
        _MADE_LATER.made_by("Init").type_arg(0) | _MADE_LATER,
        is_sender=True,
    ),
    EVENT.requests(
        "csharp", calls("Request RequestAsync", needs=_BUS, only_at=names_a_type), _ASKED
    ),
    EVENT.handles(
        "csharp", calls("Respond RespondAsync", needs=_BUS, only_at=names_a_type), _ASKED
    ),
    EVENT.handles(
        "csharp",
        bases("IConsumer", needs="MassTransit"),
        events_of(type_arg(0)),
        when=file_mentions("RespondAsync"),
        payload=type_arg(0),
    ),
    EVENT.requests(
        "csharp",
        calls("GetResponse", needs="MassTransit"),
        events_of(RECEIVER.type_arg(0)),
        payload=arg(0),
    ),
    EVENT.receives(
        "csharp",
        calls(READING, needs=_BUS, only_at=picks_by_type_name),
        events_of(type_arg(0)),
        payload=type_arg(0),
    ),
    EVENT.receives(
        "jvm",
        calls("onEvent", needs=_JVM_FRAMEWORKS),
        events_of(arg(0)),
        payload=arg(0),
        handler=arg(1),
    ),
    EVENT.receives(
        "jvm",
        annotations("EventHandler SagaEventHandler", **library(r"org\.axonframework")),
        events_of(SUBJECT.parameter(0)),
    ),
    EVENT.sends(
        "jvm",
        calls("apply", r"AggregateLifecycle", needs=r"org\.axonframework"),
        events_of(arg(0)),
        payload=arg(0),
    ),
    EVENT.handles(
        "jvm",
        calls("onMessage", needs=_JVM_FRAMEWORKS),
        events_of(arg(0)),
        payload=arg(0),
        handler=arg(1),
    ),
    EVENT.handles(
        "jvm",
        annotations("CommandHandler QueryHandler", **library(r"org\.axonframework")),
        events_of(SUBJECT.parameter(0)),
    ),
    EVENT.requests(
        "jvm",
        calls(
            "send sendAndWait query forCommand",
            **library(_JVM_FRAMEWORKS, r"\w+Gateway|Command\w+Builder"),
        ),
        events_of(arg(0)),
        payload=arg(0),
    ),
)
