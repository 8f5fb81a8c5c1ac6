"""Messaging frameworks of the JVM, which hide the broker that they run on."""

from collections.abc import Callable

from graphcore.facts.text import Hole, HoleKind, Text, literal, text
from repomesh_scanner.evaluator.expressions import Scope, name_of
from repomesh_scanner.evaluator.values import Outside, Value, string
from repomesh_scanner.frameworks.conditions import configures, requires
from repomesh_scanner.frameworks.messages.ends import ANY_BROKER, library
from repomesh_scanner.frameworks.rules import annotations, bases, calls
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    SUBJECT,
    SUBJECT_NAME,
    Match,
    Selector,
    arg,
    concat,
    type_arg,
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
        # Kotlin infers the type of `fun bean() = Consumer<Order> { ... }`.
        inferred = map(name_of, value.returns if isinstance(value, Scope) else ())
        return written.short_name in names if written else any(map(names.__contains__, inferred))

    return SUBJECT_NAME.where(test)


_STREAM = r"org\.springframework\.cloud\.stream"
_DESTINATION = _configured("spring.cloud.stream.bindings.{}.destination")


def _channel(binding: Selector) -> Selector:
    return binding.each.then(_standard_binding).changed(_DESTINATION)


def _bean_name(class_name: Text) -> Text:
    name = literal(class_name) or ""
    return text(name[:1].lower(), name[1:])


def _kotlin_lambda(*, has_result: bool) -> Selector:
    """The name of a bean whose type is `(In) -> Out`, if it takes a message or gives one."""

    def test(match: Match, _: Value) -> bool:
        bean = match.subject and match.subject.value
        written = bean.result_type.spelled if isinstance(bean, Scope) and bean.result_type else ""
        taken, arrow, result = written.rpartition("->")
        return bool(arrow) and (result.strip() != "Unit" if has_result else taken.strip() != "()")

    return SUBJECT_NAME.where(test)


_BINDING = _channel(arg(0, "value", "target") | SUBJECT_NAME)
_FUNCTION_BEAN = annotations("Bean", needs=r"java\.util\.function", in_importers=True)
_KOTLIN_BEAN = annotations("Bean", needs=r"org\.springframework", in_paths=r"\.kt\Z")
_TWO_INPUTS = ("BiConsumer", "BiFunction")
_ON_STREAM = requires(r"spring-cloud-(starter-|azure-)?stream") | configures(r"-(in|out)-0\b")
_MICROPROFILE = library(r"org\.eclipse\.microprofile\.reactive\.messaging|io\.smallrye\.reactive")
_ADDRESSES = ("topic", "address", "exchange.name", "queue.name", "destination")
_INCOMING = arg(0, "value").changed(
    _configured(*(f"mp.messaging.incoming.{{}}.{k}" for k in ("topics", *_ADDRESSES)))
)
_OUTGOING = arg(0, "value").changed(
    _configured(*(f"mp.messaging.outgoing.{{}}.{k}" for k in _ADDRESSES))
)
_EMITTER = _typed("Emitter", "MutinyEmitter")
_VERTX = library(r"io\.vertx", "[eE]ventBus", r"eventBus|\beb")
_CAMEL = r"org\.apache\.camel"
_ENDPOINT = arg(0).matching(
    r"\A(?:kafka|s?jms2?|activemq|amqp|nats|paho|(?:spring-)?rabbitmq"
    r"|aws2-s[qn]s):(?://)?(?:queue:|topic:)?([^?]+)"
)
RULES = (
    ANY_BROKER.receives(
        "jvm",
        _FUNCTION_BEAN,
        (
            concat(_typed("Consumer", "Function", *_TWO_INPUTS), "-in-0")
            & concat(_typed(*_TWO_INPUTS), "-in-1")
        ).changed(_DESTINATION),
        when=_ON_STREAM,
    ),
    *(
        end(
            "jvm",
            _KOTLIN_BEAN,
            concat(_kotlin_lambda(has_result=side == "out"), f"-{side}-0").changed(_DESTINATION),
            when=_ON_STREAM,
        )
        for end, side in ((ANY_BROKER.receives, "in"), (ANY_BROKER.sends, "out"))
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
    ANY_BROKER.sends("jvm", calls("publish", **_VERTX), arg(0), payload=arg(1), quiet=True),
    ANY_BROKER.requests(
        "jvm", calls("send request rxRequest", **_VERTX), arg(0), payload=arg(1), quiet=True
    ),
    # Only the sender says whether one consumer of an address gets a message, or all do.
    *(
        end("jvm", calls("consumer", **_VERTX), arg(0), handler=arg(1), quiet=True)
        for end in (ANY_BROKER.receives, ANY_BROKER.handles)
    ),
    ANY_BROKER.sends(
        "jvm",
        annotations("Externalized", **library(r"org\.springframework\.modulith")),
        arg(0, "value", "target").matching(r"\A[^:]+"),
        payload=SUBJECT,
    ),
    ANY_BROKER.receives("jvm", calls("from", needs=_CAMEL), _ENDPOINT),
    ANY_BROKER.sends("jvm", calls("to toD sendBody", needs=_CAMEL), _ENDPOINT),
)
