"""Messaging frameworks, most of which hide the broker that they run on."""

from collections.abc import Callable

from graphcore.facts.services import Form, Protocol
from graphcore.facts.text import Hole, HoleKind, Text, literal, text
from repomesh_scanner.evaluator import records, texts
from repomesh_scanner.evaluator.expressions import Scope
from repomesh_scanner.evaluator.values import Outside, Record, Value, string
from repomesh_scanner.frameworks.conditions import component_mentions, requires
from repomesh_scanner.frameworks.messages.amqp import AMQP
from repomesh_scanner.frameworks.messages.ends import ANY_BROKER, Transport, library
from repomesh_scanner.frameworks.rules import Rule, annotations, bases, calls
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    SUBJECT,
    SUBJECT_NAME,
    Match,
    Selector,
    arg,
    args,
    concat,
    type_arg,
)


def _faststream(broker: str, protocol: Protocol, form: Form) -> tuple[Rule, ...]:
    transport, client = Transport(protocol, form), library(rf"faststream\.({broker})")
    keywords = ("topic", "subject", "channel", "list", "stream")
    target = arg(1, *keywords[:3]) | arg(*keywords)
    return (
        transport.receives(
            "python",
            calls("subscriber", **client),
            args() | arg(*keywords),
            payload=SUBJECT.parameter(0),
        ),
        transport.sends(
            "python", calls("publisher", **client), arg(0) | arg(*keywords), payload=SUBJECT.result
        ),
        transport.sends(
            "python", calls("publish publish_batch", **client), target, payload=arg(0, "message")
        ),
    )


_RABBIT = library(r"faststream\.rabbit")
_RABBIT_QUEUE = arg(0, "queue")
_FASTSTREAM_RULES = (
    *_faststream("kafka|confluent", Protocol.KAFKA, Form.TOPIC),
    *_faststream("nats", Protocol.NATS, Form.SUBJECT),
    *_faststream("redis", Protocol.REDIS, Form.TOPIC),
    AMQP.receives(
        "python",
        calls("subscriber", **_RABBIT),
        _RABBIT_QUEUE.arg("routing_key") | _RABBIT_QUEUE,
        exchange=arg(1, "exchange"),
        payload=SUBJECT.parameter(0),
    ),
    AMQP.sends(
        "python",
        calls("publisher", **_RABBIT),
        arg("routing_key") | _RABBIT_QUEUE,
        exchange=arg(1, "exchange"),
        payload=SUBJECT.result,
    ),
    AMQP.sends(
        "python",
        calls("publish", **_RABBIT),
        arg("routing_key") | arg(1, "queue"),
        exchange=arg(2, "exchange"),
        payload=arg(0, "message"),
    ),
)


def _pattern(match: Match, value: Value) -> list[Value]:
    """Nest compares patterns that are objects by their entries, in any order."""
    if not isinstance(value, Record):
        return [value]
    entries = sorted(records.entries(match.evaluator, value), key=lambda entry: entry[0])
    keys = [key for key, _ in entries]

    def build(pieces: list[Text]) -> Text:
        return text(*(text(f"{' ' * bool(at)}{keys[at]}:", p) for at, p in enumerate(pieces)))

    return [*texts.combined([texts.strings(match.evaluator, v) for _, v in entries], build)]


_NEST = r"@nestjs/microservices"
_PROXY = library(_NEST, called="client|proxy|kafka|rmq")
_PATTERN = arg(0).each.then(_pattern)
_REPLIES = SUBJECT.where(
    lambda _, handler: getattr(getattr(handler, "scope", None), "returns", None)
)
_MESSAGE_PATTERN = annotations("MessagePattern", **library(_NEST))
_MOLECULER = library("moleculer", called="broker|ctx")
_NODE_RULES = (
    ANY_BROKER.requests(
        "javascript", calls("send", **_PROXY), _PATTERN, payload=arg(1), when=arg(1)
    ),
    ANY_BROKER.sends("javascript", calls("emit", **_PROXY), _PATTERN, payload=arg(1)),
    ANY_BROKER.handles("javascript", _MESSAGE_PATTERN, _PATTERN),
    # It gets emitted events too, and on Kafka and RabbitMQ is often written for nothing else.
    ANY_BROKER.receives("javascript", _MESSAGE_PATTERN, _PATTERN, unless=_REPLIES),
    ANY_BROKER.receives(
        "javascript", _MESSAGE_PATTERN, _PATTERN, when=component_mentions("KAFKA RMQ MQTT")
    ),
    ANY_BROKER.receives("javascript", annotations("EventPattern", **library(_NEST)), _PATTERN),
    ANY_BROKER.sends(
        "javascript", calls("emit broadcast", **_MOLECULER), arg(0), payload=arg(1), quiet=True
    ),
)


def _configured(*keys: str) -> Callable[[Text], Text]:
    """A binding's name, unless the first of these settings that is set says where it leads."""

    def destination(binding: Text) -> Text:
        if (name := literal(binding)) is not None:
            for key in reversed(keys):
                binding = (Hole(HoleKind.CONFIG, key.format(name), binding),)
        return binding

    return destination


def _standard_binding(_: Match, value: Value) -> list[Value]:
    is_standard = isinstance(value, Outside) and value.name in ("INPUT", "OUTPUT")
    return [string(getattr(value, "name", "").lower()) if is_standard else value]


def _typed(*names: str) -> Selector:
    """The name of the annotated member, if its type or its result's is one of these."""

    def test(match: Match, _: Value) -> bool:
        subject = match.subject
        value = subject and subject.value
        written = value.result_type if isinstance(value, Scope) else subject and subject.type
        return bool(written and written.short_name in names)

    return SUBJECT_NAME.where(test)


_STREAM = r"org\.springframework\.cloud\.stream"
_DESTINATION = _configured("spring.cloud.stream.bindings.{}.destination")


def _channel(binding: Selector) -> Selector:
    return binding.each.then(_standard_binding).changed(_DESTINATION)


def _bean_name(class_name: Text) -> Text:
    name = literal(class_name) or ""
    return text(name[:1].lower(), name[1:])


_BINDING = _channel(arg(0, "value", "target") | SUBJECT_NAME)
_FUNCTION_BEAN = annotations("Bean", needs=r"java\.util\.function", in_importers=True)
_ON_STREAM = requires(r"spring-cloud-(starter-|azure-)?stream")
_MICROPROFILE = library(r"org\.eclipse\.microprofile\.reactive\.messaging|io\.smallrye\.reactive")
_ADDRESSES = ("topic", "address", "exchange.name", "queue.name", "destination")
_INCOMING = arg(0, "value").changed(
    _configured(*(f"mp.messaging.incoming.{{}}.{k}" for k in ("topics", *_ADDRESSES)))
)
_OUTGOING = arg(0, "value").changed(
    _configured(*(f"mp.messaging.outgoing.{{}}.{k}" for k in _ADDRESSES))
)
_EMITTER = _typed("Emitter", "MutinyEmitter")
_CAMEL = r"org\.apache\.camel"
_ENDPOINT = arg(0).matching(
    r"\A(?:kafka|s?jms2?|activemq|amqp|nats|paho|(?:spring-)?rabbitmq"
    r"|aws2-s[qn]s):(?://)?(?:queue:|topic:)?([^?]+)"
)
_JVM_RULES = (
    ANY_BROKER.receives(
        "jvm",
        _FUNCTION_BEAN,
        concat(_typed("Consumer", "Function", "BiFunction"), "-in-0").changed(_DESTINATION),
        when=_ON_STREAM,
    ),
    ANY_BROKER.sends(
        "jvm",
        _FUNCTION_BEAN,
        concat(_typed("Supplier", "Function", "BiFunction"), "-out-0").changed(_DESTINATION),
        when=_ON_STREAM,
    ),
    ANY_BROKER.sends(
        "jvm",
        calls("send", **library(_STREAM, "StreamBridge|StreamOperations")),
        arg(0).changed(_DESTINATION),
        payload=arg(-1),
    ),
    ANY_BROKER.receives(
        "jvm",
        annotations("StreamListener", **library(_STREAM)),
        _BINDING,
        when=arg(0, "value", "target"),
    ),
    ANY_BROKER.receives(
        "jvm",
        annotations("ServiceActivator Transformer", needs=_STREAM),
        _channel(arg("inputChannel").of(r"\.INPUT\Z")),
    ),
    ANY_BROKER.sends(
        "jvm",
        annotations("InboundChannelAdapter Transformer Qualifier", needs=_STREAM),
        _channel(arg("outputChannel", "channel", "value", 0).of(r"\.OUTPUT\Z")),
    ),
    ANY_BROKER.receives(
        "jvm",
        bases("Consumer Function", needs=r"java\.util\.function", in_importers=True),
        concat(OWNER.type_name.changed(_bean_name), "-in-0").changed(_DESTINATION),
        when=OWNER.annotation("Component Service").where(lambda match, _: _ON_STREAM(match)),
        payload=type_arg(0),
    ),
    ANY_BROKER.receives("jvm", annotations("Input", **library(_STREAM)), _BINDING),
    ANY_BROKER.sends("jvm", annotations("Output", **library(_STREAM)), _BINDING),
    ANY_BROKER.sends(
        "jvm", calls("output", **library(_STREAM, "Source|Processor")), NAME.changed(_DESTINATION)
    ),
    ANY_BROKER.sends("jvm", annotations("SendTo", needs=_STREAM), _BINDING),
    ANY_BROKER.sends(
        "jvm",
        annotations("SendTo"),
        arg(0, "value"),
        when=SUBJECT.annotation("KafkaListener JmsListener RabbitListener"),
    ),
    ANY_BROKER.receives("jvm", annotations("Incoming", **_MICROPROFILE), _INCOMING),
    ANY_BROKER.sends("jvm", annotations("Outgoing", **_MICROPROFILE), _OUTGOING),
    ANY_BROKER.receives(
        "jvm",
        annotations("Channel", **_MICROPROFILE),
        _INCOMING,
        unless=_EMITTER,
        payload=SUBJECT.type_arg(),
    ),
    ANY_BROKER.sends(
        "jvm",
        annotations("Channel", **_MICROPROFILE),
        _OUTGOING,
        when=_EMITTER,
        payload=SUBJECT.type_arg(),
    ),
    ANY_BROKER.receives("jvm", calls("from", needs=_CAMEL), _ENDPOINT),
    ANY_BROKER.sends("jvm", calls("to toD sendBody", needs=_CAMEL), _ENDPOINT),
)

_DAPR = r"(?i:dapr|@dapr/|io\.dapr|github\.com/dapr/)"
_WATERMILL = library(r"github\.com/ThreeDotsLabs/watermill")
_CAP = r"DotNetCore\.CAP"
_MICRO = library(r"go-micro\.dev|github\.com/(micro|asim)/go-micro")
_OTHER_RULES = (
    ANY_BROKER.sends(
        "python jvm csharp",
        calls("publish_event publishEvent PublishEventAsync", **library(_DAPR, called="dapr")),
        arg(1, "topic_name", "topicName"),
        payload=arg(2, "data"),
        quiet=True,
    ),
    ANY_BROKER.sends("go", calls("PublishEvent", **library(_DAPR)), arg(2), payload=arg(3)),
    ANY_BROKER.sends("javascript", calls("publish", **library(_DAPR)), arg(1), payload=arg(2)),
    ANY_BROKER.receives(
        "python javascript", calls("subscribe", **library(_DAPR)), arg(1, "topic"), handler=arg(2)
    ),
    ANY_BROKER.receives("go", calls("Subscription", **library(_DAPR)), arg("Topic")),
    ANY_BROKER.receives(
        "csharp",
        calls("Topic WithTopic", needs=_DAPR),
        arg(1, "name"),
        payload=SUBJECT.parameter(0),
    ),
    ANY_BROKER.receives("jvm", annotations("Topic", **library(_DAPR)), arg("name")),
    ANY_BROKER.sends(
        "csharp",
        calls("Publish PublishAsync", **library(_CAP, "ICapPublisher")),
        arg(0, "name"),
        payload=arg(1),
    ),
    ANY_BROKER.receives("csharp", annotations("CapSubscribe", needs=_CAP), arg(0)),
    ANY_BROKER.sends("go", calls("Publish", **_WATERMILL), arg(0), payload=arg(1), quiet=True),
    ANY_BROKER.receives(
        "go",
        calls("Subscribe AddHandler AddNoPublisherHandler AddConsumerHandler", **_WATERMILL),
        arg(1),
        handler=arg(-1),
    ),
    ANY_BROKER.sends("go", calls("AddHandler", **_WATERMILL), arg(3)),
    ANY_BROKER.sends(
        "go", calls("Publish NewEvent NewPublisher NewMessage", **_MICRO), arg(0), quiet=True
    ),
    ANY_BROKER.receives(
        "go", calls("Subscribe RegisterSubscriber", **_MICRO), arg(0), handler=arg(-1)
    ),
)

RULES = (*_FASTSTREAM_RULES, *_NODE_RULES, *_JVM_RULES, *_OTHER_RULES)
